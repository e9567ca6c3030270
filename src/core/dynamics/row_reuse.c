// A crowd that hardly moves keeps its pairs, its manifolds and the solver's rows from one epoch to
// the next, as a Verlet list keeps its neighbours. The solver measures every gap from how far the
// bodies have moved since its rows were made, so they stay right until a pair could be missing.
#include "core/dynamics/crowd.h"

#include "core/dynamics/pair_search.h"

// Rows would not last if a body moved by this share of its scale in an epoch.
#define FAST_MOVE 0.8

// No margin is meant to last for more epochs than this.
#define MOST_EPOCHS 16

// A manifold has two of the corners that stand for a curve. After a turn of this many radians,
// others would sink in.
#define LONGEST_ROLL 0.1F

// A smaller crowd costs too little to gain from this.
enum { LEAST_CROWD = 16 };

static bool is_undisturbed(const Simulation *simulation) {
    return simulation->dirty_by_messages == 0 && !is_paused(simulation) &&
           simulation->awake.count == simulation->crowd.count && simulation->hand_count == 0 &&
           simulation->joints.list.count == 0 && !simulation->solver.has_displacing_walls;
}

// The fastest body will soon force a new search, so a margin that lasted longer than its would only
// add idle rows.
void reuse_plan(Simulation *simulation) {
    double span = simulation->epoch_end - simulation->epoch_start;
    double move = simulation->agility * span;
    simulation->reuse.horizon =
        simulation->reuse.is_undisturbed && move < FAST_MOVE
            ? span * MOVER_MARGIN / greater(move, MOVER_MARGIN / MOST_EPOCHS)
            : 0;
}

void reuse_start(Simulation *simulation) {
    RowReuse *reuse = &simulation->reuse;
    reuse->is_valid = simulation->crowd.count >= LEAST_CROWD && is_undisturbed(simulation);
    reuse->body_count = simulation->bodies->count;
    reuse->guarded_count = simulation->guarded.count;
    reuse->others.count = 0;
    const SlotPairs *others = &simulation->others;
    for (size_t place = 0; place < others->count && reuse->is_valid; place++) {
        reuse->is_valid = allocated(simulation, ARRAY_PUSH(&reuse->others, others->items[place]));
    }
}

// The pairs were listed for one epoch's travel and both bodies' margins. So they last for another
// epoch, unless a body has used up those margins.
void reuse_check(Simulation *simulation) {
    RowReuse *reuse = &simulation->reuse;
    const Floats *moves = simulation->solver.bodies.earlier + 1;
    float excess = -INFINITY;
    float least_margin = INFINITY;
    float roll = 0;
    reuse->is_undisturbed = reuse->is_valid;
    for (size_t place = 0; place < simulation->crowd.count && reuse->is_valid; place++) {
        const RigidBody *body = rigid_at(simulation, simulation->crowd.items[place]);
        Floats squares = moves[place] * moves[place];
        float turn = fabsf(moves[place][3]);
        float way = sqrtf(squares[0] + squares[1]) + turn * body->lever;
        excess = greater_float(excess, way - body->margin);
        least_margin = lesser_float(least_margin, body->margin);
        roll = body->is_faceted && !body->is_disc ? greater_float(roll, turn) : roll;
    }
    reuse->is_valid &= excess < least_margin && roll <= LONGEST_ROLL;
}

bool reuse_is_possible(const Simulation *simulation) {
    const RowReuse *reuse = &simulation->reuse;
    return reuse->is_valid && is_undisturbed(simulation) &&
           reuse->body_count == simulation->bodies->count &&
           substep_length(simulation) == simulation->solver.substep;
}

bool reuse_pairs(Simulation *simulation) {
    assert(simulation->guarded.count >= simulation->reuse.guarded_count);
    simulation->guarded.count = simulation->reuse.guarded_count;
    if (simulation->epoch != simulation->first_epoch) {
        return true;
    }
    const SlotPairs *others = &simulation->reuse.others;
    for (size_t place = 0; place < others->count; place++) {
        allocated(simulation, ARRAY_PUSH(&simulation->others, others->items[place]));
    }
    simulation->unique_others = 0;
    return !simulation->has_failed;
}
