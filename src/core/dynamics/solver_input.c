// Packs the crowded bodies and their pairs for the contact solver.
//
// Greedy graph colouring: each row takes the lowest colour that neither of its free bodies has yet.
// Rows of discs, other rows of free bodies, and rows with a wall are coloured separately.
#include "core/dynamics/crowd.h"

#include "core/base/exponential.h"
#include "core/dynamics/pair_geometry.h"

#include <string.h>

// A row with a wider gap than this share of its scale is likely to stay idle.
#define IDLE_GAP 0.02F

// A hanging body meets the full rolling resistance at this many radians a second.
#define SWING_RATE 2.0F

// A body's mask has a bit for each of the first colours. Past those, a row takes the colour after
// the last that either body has.
enum { MASKED_COLOURS = 63 };

// The colours of one kind of row.
typedef struct {
    Colour *items;
    uint32_t count;
} ColourList;

static size_t rounded_up(size_t count, size_t width) {
    assert((width & (width - 1)) == 0);
    return (count + width - 1) & -width;
}

// What a body's drags make of a substep. Most bodies have the same as the one before.
typedef struct {
    double drag;
    double spin_drag;
    Floats factors; // twice that of the force, and then the decays of velocity and of spin
} Decays;

static Decays decays_of(const RigidBody *body, float substep) {
    float gain = substep * (float)exponential_mean_decay(body->drag * substep);
    return (Decays){body->drag,
                    body->material->damping.spin,
                    {gain, gain, (float)exponential(-body->drag * substep),
                     (float)exponential(-body->material->damping.spin * substep)}};
}

static void add_free_bodies(Simulation *simulation) {
    const SolverBodies bodies = simulation->solver.bodies;
    const Slots crowd = simulation->crowd;
    const float substep = simulation->solver.substep;
    const uint32_t epoch = simulation->epoch;
    RigidBody *rigid = simulation->rigid.items;
    Decays decays = {0, 0, {substep, substep, 1, 1}};
    for (uint32_t index = 1; index <= crowd.count; index++) {
        RigidBody *body = &rigid[crowd.items[index - 1]];
        if (RARELY(body->drag != decays.drag || body->material->damping.spin != decays.spin_drag)) {
            decays = decays_of(body, substep);
        }
        body->index = index;
        body->epoch = epoch;
        bodies.velocities[index] = (Floats){(float)body->velocity.x, (float)body->velocity.y,
                                            (float)body->spin, bodies.velocities[index][3]};
        Floats force = {(float)body->force.x, (float)body->force.y, 1, 1};
        bodies.forces[index] = force * decays.factors;
        force *= force;
        bodies.properties[index] =
            (Floats){(float)body->inverse_mass, (float)body->inverse_gyration,
                     body->is_disc ? body->radius : body->scale, sqrtf(force[0] + force[1])};
    }
}

void solver_repack(Simulation *simulation) {
    simulation->solver.elapsed = 0;
    add_free_bodies(simulation);
    raise_masses(simulation);
}

static bool pack_bodies(Simulation *simulation) {
    size_t used = simulation->crowd.count + 1;
    size_t free_count = rounded_up(used, WIDEST_BATCH);
    size_t room =
        1 + free_count +
        rounded_up(simulation->guarded.count + simulation->joints.list.count, WIDEST_BATCH);
    if (!ARRAY_RESERVE(&simulation->solver_bodies, 7 * room) ||
        !ARRAY_RESERVE(&simulation->body_colours, used)) {
        return false;
    }
    Floats *first = simulation->solver_bodies.items;
    SolverBodies *bodies = &simulation->solver.bodies;
    *bodies = (SolverBodies){first,
                             first + room,
                             first + 2 * room,
                             first + 3 * room,
                             first + 4 * room,
                             first + 5 * room,
                             first + 6 * room,
                             free_count,
                             free_count};
    memset(first, 0, 4 * room * sizeof *first);
    memset(bodies->forces + used, 0, (free_count - used) * sizeof *first);
    memset(simulation->body_colours.items, 0, used * sizeof(BodyColours));
    bodies->forces[0] = (Floats){0};
    bodies->properties[0] = (Floats){1};
    add_free_bodies(simulation);
    return true;
}

static RowKind kind_of(const Simulation *simulation, const SolidPair *pair) {
    size_t free_count = simulation->solver.bodies.free_count;
    return pair->row.indexes[0] < free_count && pair->row.indexes[1] < free_count ? FREE_ROWS
                                                                                  : WALL_ROWS;
}

static inline uint32_t take_colour(BodyColours *a, BodyColours *b, RowKind kind, ColourList *list) {
    uint64_t unused = ~(a->masks[kind] | b->masks[kind]) | UINT64_C(1) << MASKED_COLOURS;
    uint32_t colour = (uint32_t)__builtin_ctzll(unused);
    a->masks[kind] |= UINT64_C(1) << colour;
    b->masks[kind] |= UINT64_C(1) << colour;
    if (RARELY(colour == MASKED_COLOURS)) {
        colour += a->further > b->further ? a->further : b->further;
        a->further = b->further = colour - MASKED_COLOURS + 1;
    }
    while (RARELY(colour >= list->count)) {
        list->items[list->count++].size = 0;
    }
    list->items[colour].size++;
    return colour;
}

static inline void colour_manifolds(Simulation *simulation, SolidPair *pair, ColourList *lists) {
    uint32_t a = pair->row.indexes[0] = solver_index(simulation, rigid_at(simulation, pair->a));
    uint32_t b = pair->row.indexes[1] = solver_index(simulation, rigid_at(simulation, pair->b));
    RowKind kind = kind_of(simulation, pair);
    if (kind == WALL_ROWS) {
        a = b = a < b ? a : b;
    }
    BodyColours *colours = simulation->body_colours.items;
    ManifoldMemory *memories = pair_memories(simulation, pair);
    for (int index = 0; index < pair->count; index++) {
        memories[index].row = take_colour(&colours[a], &colours[b], kind, &lists[kind]);
    }
}

// No kind can have more colours than there are rows.
static bool reserve_colours(Simulation *simulation, ColourList lists[ROW_KINDS]) {
    size_t most = simulation->table->pairs.count + simulation->table->memories.count + 1;
    if (!ARRAY_RESERVE_SCRATCH(&simulation->colours, ROW_KINDS * most)) {
        return false;
    }
    for (size_t kind = 0; kind < ROW_KINDS; kind++) {
        lists[kind] = (ColourList){simulation->colours.items + kind * most, 0};
    }
    return true;
}

// Each row's colour is kept where its place will be.
static void colour_pairs(Simulation *simulation, ColourList lists[ROW_KINDS]) {
    BodyColours *colours = simulation->body_colours.items;
    const RigidBody *rigid = simulation->rigid.items;
    ColourList of_discs = lists[DISC_ROWS];
    for (SolidPair *pair = simulation->table->pairs.items, *end = table_end(simulation->table);
         pair != end; pair++) {
        if (!pair->is_crowded) {
            continue;
        }
        if (pair->is_discs) {
            uint32_t a = pair->row.indexes[0] = rigid[pair->a].index;
            uint32_t b = pair->row.indexes[1] = rigid[pair->b].index;
            pair->disc_row = take_colour(&colours[a], &colours[b], DISC_ROWS, &of_discs);
        } else {
            colour_manifolds(simulation, pair, lists);
        }
    }
    lists[DISC_ROWS] = of_discs;
}

// Gives each colour its place, and returns where they end.
static size_t lay_out(ColourList list, size_t first, size_t width) {
    for (Colour *colour = list.items; colour < list.items + list.count; colour++) {
        colour->next[0] = (uint32_t)first;
        colour->next[1] = (uint32_t)(first + colour->size - 1);
        first += rounded_up(colour->size, width);
    }
    return first;
}

// Fills the lanes that will get no row, marks each colour's last batch, and returns how many rows
// the kind costs. The later colours have few rows, so their padding counts too.
static size_t pad_rows(Simulation *simulation, const ColourList lists[ROW_KINDS], RowKind kind) {
    static const RowInput paddings[ROW_KINDS] = {[DISC_ROWS] = {.offset = {1, 0}}};
    const uint32_t width = (uint32_t)simulation->kernel->width;
    size_t total = 0;
    for (uint32_t index = 0; index < lists[kind].count; index++) {
        Colour colour = lists[kind].items[index];
        for (size_t place = colour.size; place < rounded_up(colour.size, width); place++) {
            simulation->row_inputs.items[colour.next[0] + place] = &paddings[kind];
        }
        if (colour.size > 0) {
            simulation->ends_colour.items[colour.next[1] / width] = true;
        }
        total += index < MASKED_COLOURS ? colour.size : rounded_up(colour.size, WIDEST_BATCH);
    }
    return total;
}

static bool make_rows(Simulation *simulation, const ColourList lists[ROW_KINDS]) {
    SolverData *solver = &simulation->solver;
    const SolverKernel *kernel = simulation->kernel;
    size_t width = kernel->width;
    solver->disc_end = lay_out(lists[DISC_ROWS], 0, width);
    solver->free_end = lay_out(lists[FREE_ROWS], solver->disc_end, width);
    solver->wall_end = lay_out(lists[WALL_ROWS], solver->free_end, width);
    size_t bytes = solver->disc_end * kernel->disc_lane_bytes +
                   (solver->wall_end - solver->disc_end) * kernel->manifold_lane_bytes;
    size_t batch_count = solver->wall_end / width;
    if (!ARRAY_RESERVE_SCRATCH(&simulation->row_inputs, solver->wall_end + 1) ||
        !ARRAY_RESERVE_SCRATCH(&simulation->row_outputs, solver->wall_end + 1) ||
        !ARRAY_RESERVE_SCRATCH(&simulation->manifold_rows, simulation->table->memories.count) ||
        !ARRAY_RESERVE_SCRATCH(&simulation->ends_colour, batch_count + 1) ||
        !ARRAY_RESERVE_SCRATCH(&simulation->batches, bytes + BATCH_ALIGNMENT)) {
        return false;
    }
    solver->inputs = simulation->row_inputs.items;
    solver->outputs = simulation->row_outputs.items;
    solver->manifolds = simulation->manifolds.items;
    solver->batches =
        simulation->batches.items + -(uintptr_t)simulation->batches.items % BATCH_ALIGNMENT;
    solver->ends_colour = memset(simulation->ends_colour.items, 0, batch_count);
    simulation->row_count =
        pad_rows(simulation, lists, DISC_ROWS) +
        2 * (pad_rows(simulation, lists, FREE_ROWS) + pad_rows(simulation, lists, WALL_ROWS));
    return true;
}

// Turns a row's colour into its place. Idle rows go together at the back, since the kernel skips
// most of the work for a batch that has no impulse.
static inline uint32_t place_row(const RowInput **inputs, Colour *colour, bool is_idle,
                                 const RowInput *row) {
    uint32_t place = colour->next[is_idle];
    colour->next[is_idle] = place + 1 - 2U * is_idle;
    inputs[place] = row;
    return place;
}

static inline bool is_idle(const SolidPair *pair, float gap) {
    return gap > IDLE_GAP * pair->scale;
}

// A sharp corner does not roll, and resistance there would let a box stand on it. But a concave
// body may hang from one, and would swing for ever. So that meets a resistance that fades with its
// spin.
static inline float rolling_share_of(const RigidBody *a, const RigidBody *b) {
    if (a->can_roll | b->can_roll) {
        return 1;
    }
    bool may_hang = a->is_concave | b->is_concave;
    return may_hang ? lesser_float((float)fabs(a->spin - b->spin) / SWING_RATE, 1) : 0;
}

static inline void pack_manifolds(Simulation *simulation, const SolidPair *pair,
                                  const ColourList lists[ROW_KINDS]) {
    RigidBody *a = rigid_at(simulation, pair->a);
    RigidBody *b = rigid_at(simulation, pair->b);
    RowKind kind = kind_of(simulation, pair);
    ManifoldMemory *memory = pair_memories(simulation, pair);
    RowInput *row = &simulation->manifold_rows.items[pair->first_memory];
    bool is_faceted = (a->is_faceted | b->is_faceted) && !a->is_disc;
    float rolling_share = rolling_share_of(a, b);
    for (uint32_t index = pair->first_manifold, end = index + pair->count; index < end;
         index++, memory++, row++) {
        // Most pairs have one manifold, which need not be read.
        float gap = pair->count == 1 ? pair->gap : packed_gap(&simulation->manifolds.items[index]);
        memory->row = place_row(simulation->row_inputs.items, &lists[kind].items[memory->row],
                                is_idle(pair, gap), row);
        bool is_swapped = memory->sign < 0;
        row->manifold = index;
        row->overlap = pair->is_separating ? greater_float(-gap, 0) : 0;
        row->indexes[0] = pair->row.indexes[is_swapped];
        row->indexes[1] = pair->row.indexes[!is_swapped];
        row->material = pair->row.material;
        row->warm = memory->warm;
        row->material.rolling *= rolling_share;
        // The corners that stand for a curve must not make a rolling body hop.
        if (is_faceted && memory->touches) {
            row->material.restitution = 0;
        }
    }
}

bool solver_pack(Simulation *simulation) {
    SolverData *solver = &simulation->solver;
    *solver = (SolverData){.substep = substep_length(simulation),
                           .rate = 1 / substep_length(simulation),
                           .stiffening = (float)simulation->stiffening,
                           .may_bounce = true};
    ColourList lists[ROW_KINDS];
    if (!pack_bodies(simulation) || !reserve_colours(simulation, lists)) {
        return false;
    }
    colour_pairs(simulation, lists);
    if (!make_rows(simulation, lists)) {
        return false;
    }
    Colour *of_discs = lists[DISC_ROWS].items;
    const RowInput **inputs = simulation->row_inputs.items;
    for (SolidPair *pair = simulation->table->pairs.items, *end = table_end(simulation->table);
         pair != end; pair++) {
        if (!pair->is_crowded) {
            continue;
        }
        if (pair->is_discs) {
            pair->disc_row =
                place_row(inputs, &of_discs[pair->disc_row], is_idle(pair, pair->gap), &pair->row);
        } else {
            pack_manifolds(simulation, pair, lists);
        }
    }
    return scale_masses(simulation);
}
