// Event-driven collision response. Predicted impacts wait in a binary heap, with lazy invalidation
// by version number.
#include "core/dynamics/impact_loop.h"

#include "core/shape/mass.h"

enum { IMPACTS_PER_BODY = 128, COSTLY_IMPACT = 32, SWEEPS_PER_STEP = 2048, SWEEPS_PER_PAIR = 16 };

static bool is_earlier(Impact a, Impact b) {
    return a.fraction != b.fraction ? a.fraction < b.fraction : a.pair_key < b.pair_key;
}

static bool impact_queue_add(ImpactQueue *queue, Impact impact) {
    if (!ARRAY_RESERVE(queue, queue->count + 1)) {
        return false;
    }
    size_t place = queue->count++;
    while (place > 0 && is_earlier(impact, queue->items[(place - 1) / 2])) {
        queue->items[place] = queue->items[(place - 1) / 2];
        place = (place - 1) / 2;
    }
    queue->items[place] = impact;
    return true;
}

static Impact impact_queue_take(ImpactQueue *queue) {
    assert(queue->count > 0);
    Impact *items = queue->items;
    Impact earliest = items[0];
    Impact last = items[--queue->count];
    size_t place = 0;
    for (size_t child = 1; child < queue->count; child = 2 * place + 1) {
        child += child + 1 < queue->count && is_earlier(items[child + 1], items[child]);
        if (!is_earlier(items[child], last)) {
            break;
        }
        items[place] = items[child];
        place = child;
    }
    items[place] = last;
    return earliest;
}

// NULL for a body that the world does not move.
static ImpactState *state_of(const StepContext *step, uint32_t slot) {
    if (!bodies_have(step->bodies, slot, BODY_DYNAMIC)) {
        return NULL;
    }
    return &step->impacts->states.items[step->bodies->records.items[slot].dynamic_index];
}

static bool is_movable(const StepContext *step, uint32_t slot) {
    const ImpactState *state = state_of(step, slot);
    return state && !state->is_halted;
}

bool impact_loop_start(const StepContext *step, Problem *problem) {
    ImpactLoop *impacts = step->impacts;
    if (!ARRAY_RESERVE(&impacts->states, step->dynamic_bodies->count)) {
        return FAIL_MEMORY(problem);
    }
    for (size_t index = 0; index < step->dynamic_bodies->count; index++) {
        impacts->states.items[index] = (ImpactState){.first_link = NO_INDEX};
    }
    impacts->pairs.count = 0;
    impacts->queue.count = 0;
    return true;
}

bool impact_loop_add(const StepContext *step, SlotPair pair, double restitution, Problem *problem) {
    SolidPair solid = {.pair = bodies_order(step->bodies, pair), .restitution = restitution};
    Contact *contact = contacts_find(step->contacts, pair);
    if (contact) {
        contact->examined = step->contacts->search;
        solid.is_open = true;
        solid.is_resting = contact->is_resting;
    }
    for (uint32_t side = 0; side < 2; side++) {
        ImpactState *state = state_of(step, side == 0 ? solid.pair.a : solid.pair.b);
        if (state) {
            solid.next_link[side] = state->first_link;
            state->first_link = 2 * (uint32_t)step->impacts->pairs.count + side;
        }
    }
    return ARRAY_PUSH(&step->impacts->pairs, solid) || FAIL_MEMORY(problem);
}

// Predicts a pair's next impact from the current segments of its bodies.
static bool predict_pair(const StepContext *step, uint32_t index, Problem *problem) {
    SolidPair *solid = &step->impacts->pairs.items[index];
    solid->version++;
    if (!is_movable(step, solid->pair.a) && !is_movable(step, solid->pair.b)) {
        return true;
    }
    step->impacts->sweeps_left -= step->impacts->sweeps_left > 0;
    TrajectorySegment a = trajectory_last_segment(step, solid->pair.a);
    TrajectorySegment b = trajectory_last_segment(step, solid->pair.b);
    double from = greater(a.from, b.from);
    Path path_a = trajectory_path(&a, from, 1);
    Path path_b = trajectory_path(&b, from, 1);
    TimeOfImpact impact = {0};
    bool hits = time_of_impact(&path_a, &path_b, &step->rules.torus, 0, &impact);
    solid->sweep_gave_up = !hits && impact.contact.approximate;
    if (!hits && !solid->sweep_gave_up) {
        return true;
    }
    solid->prediction = (TimeOfImpact){step_fraction(from, 1, impact.fraction), impact.contact};
    Impact entry = {solid->prediction.fraction, pair_key(solid->pair), index, solid->version};
    return impact_queue_add(&step->impacts->queue, entry) || FAIL_MEMORY(problem);
}

// Predicts again for every pair of a body, except the pair `done`.
static bool predict_body(const StepContext *step, uint32_t slot, uint32_t done, Problem *problem) {
    for (uint32_t link = state_of(step, slot)->first_link; link != NO_INDEX;
         link = step->impacts->pairs.items[link / 2].next_link[link % 2]) {
        if (link / 2 != done && !predict_pair(step, link / 2, problem)) {
            return false;
        }
    }
    return true;
}

static SolverBody make_solver_body(const StepContext *step, uint32_t slot, double fraction) {
    TrajectorySegment segment = trajectory_last_segment(step, slot);
    SolverBody body = {.segment = {fraction, 1, trajectory_path(&segment, fraction, fraction + 1),
                                   trajectory_velocity(&segment, fraction, step->seconds),
                                   segment.acceleration, NO_INDEX}};
    const ImpactState *state = state_of(step, slot);
    if (state && state->is_halted) {
        body.segment.velocity = (Velocity){{0, 0}, 0};
    } else if (state) {
        body.inverse_mass = 1;
        body.support = state->support;
        body.impact_count = state->impact_count;
    }
    return body;
}

static void set_mass_ratio(SolverBody *a, SolverBody *b) {
    if (a->inverse_mass == 0 || b->inverse_mass == 0) {
        return;
    }
    double area_a = geometry_area(a->segment.path.geometry);
    double area_b = geometry_area(b->segment.path.geometry);
    if (area_a + area_b > 0) {
        // Never quite 0, which would mean immovable.
        a->inverse_mass = greater(area_b / (area_a + area_b), 1e-12);
        b->inverse_mass = greater(area_a / (area_a + area_b), 1e-12);
    }
}

static double impact_fraction(double fraction) {
    return fraction > 0 ? fraction : SUDDEN;
}

// Whether an open pair separated between its last impact and this one.
static bool has_separated(const StepContext *step, const SolidPair *solid) {
    if (solid->is_resting || solid->prediction.fraction <= solid->last_impact) {
        return false;
    }
    double midway = (solid->last_impact + solid->prediction.fraction) / 2;
    TrajectorySegment a = trajectory_segment(step, solid->pair.a, midway);
    TrajectorySegment b = trajectory_segment(step, solid->pair.b, midway);
    return !pair_within(trajectory_placed(&a, greater(midway, a.from)),
                        trajectory_placed(&b, greater(midway, b.from)), &step->rules.torus,
                        step->rules.release);
}

static bool record_end(const StepContext *step, SolidPair *solid, double fraction,
                       Problem *problem) {
    return changes_record(step->changes, solid->pair, &solid->is_open, false, fraction, NULL,
                          problem);
}

static bool report_impact(const StepContext *step, SolidPair *solid, const Collision *collision,
                          Problem *problem) {
    if (solid->is_open && has_separated(step, solid) &&
        !record_end(step, solid, solid->last_impact, problem)) {
        return false;
    }
    solid->last_impact = solid->prediction.fraction;
    const TrajectorySegment *a = &collision->a.segment;
    const TrajectorySegment *b = &collision->b.segment;
    ContactSnapshot first = {body_snapshot(trajectory_placed(a, a->from), a->velocity),
                             body_snapshot(trajectory_placed(b, b->from), b->velocity),
                             collision->touch, 0};
    return changes_record(step->changes, solid->pair, &solid->is_open, true,
                          impact_fraction(solid->last_impact), &first, problem);
}

// A halted body keeps its velocity for the next step, but does not move for the rest of this one.
static bool start_segment(const StepContext *step, uint32_t slot, SolverBody *body, bool must_halt,
                          Problem *problem) {
    ImpactState *state = state_of(step, slot);
    state->support = body->support;
    state->impact_count = body->impact_count + 1;
    if (must_halt || state->impact_count >= IMPACTS_PER_BODY) {
        state->is_halted = true;
        body->segment.path =
            (Path){.geometry = body->segment.path.geometry, .start = body->segment.path.start};
        body->segment.acceleration = (Vector){0, 0};
        step->impacts->has_ever_halted = true;
    }
    return trajectory_add_segment(step, slot, body->segment, problem);
}

// The penetration depth of an outline in anything but a disc is slow to find, and pushing by it may
// not separate the pair. A step therefore allows only a few such impacts.
static bool is_costly(const Collision *collision) {
    const Geometry *a = collision->a.segment.path.geometry;
    const Geometry *b = collision->b.segment.path.geometry;
    bool is_deep = collision->touch.gap < -RESTING_GAP_RATIO * lesser(a->size, b->size);
    return is_deep && (a->form == FORM_OUTLINE || b->form == FORM_OUTLINE) &&
           a->form != FORM_DISC && b->form != FORM_DISC;
}

static bool solve_impact(const StepContext *step, uint32_t index, Problem *problem) {
    SolidPair *solid = &step->impacts->pairs.items[index];
    SlotPair pair = solid->pair;
    Collision collision = {make_solver_body(step, pair.a, solid->prediction.fraction),
                           make_solver_body(step, pair.b, solid->prediction.fraction),
                           solid->prediction.contact,
                           solid->restitution,
                           step->gravity,
                           step->seconds,
                           solid->is_resting};
    if (!solid->sweep_gave_up) {
        if (!report_impact(step, solid, &collision, problem)) {
            return false;
        }
        set_mass_ratio(&collision.a, &collision.b);
        impulse_resolve(&collision);
        solid->is_resting = collision.is_resting;
    }
    if (is_costly(&collision)) {
        collision.a.impact_count += COSTLY_IMPACT;
        collision.b.impact_count += COSTLY_IMPACT;
    }
    bool must_halt = solid->sweep_gave_up || step->impacts->sweeps_left == 0;
    bool moves_a = collision.a.inverse_mass > 0;
    bool moves_b = collision.b.inverse_mass > 0;
    return (!moves_a || start_segment(step, pair.a, &collision.a, must_halt, problem)) &&
           (!moves_b || start_segment(step, pair.b, &collision.b, must_halt, problem)) &&
           (!moves_a || predict_body(step, pair.a, NO_INDEX, problem)) &&
           (!moves_b || predict_body(step, pair.b, moves_a ? index : NO_INDEX, problem));
}

// A kinematic body whose poses arrive less often than steps moves in jumps, so a gap keeps opening
// under what rests on it. This returns the extra gap that still counts as resting.
static double kinematic_allowance(const StepContext *step, uint32_t slot,
                                  const TrajectorySegment *segment, Vector arm, Vector normal) {
    if (state_of(step, slot)) {
        return 0;
    }
    double seconds = bodies_pose_interval(step->bodies, slot) / 1000;
    double speed = fabs(vector_dot(velocity_at(segment->velocity, arm), normal));
    return 2 * speed * greater(seconds, step->seconds);
}

static bool still_rests(const StepContext *step, const SolidPair *solid, const TrajectorySegment *a,
                        const TrajectorySegment *b) {
    Placed end_a = trajectory_placed(a, 1);
    Placed end_b = trajectory_placed(b, 1);
    ContactPoint touch = pair_measure(end_a, end_b, &step->rules.torus);
    return touch.gap <= impulse_resting_gap(end_a, end_b) +
                            kinematic_allowance(step, solid->pair.a, a, touch.arm_a, touch.normal) +
                            kinematic_allowance(step, solid->pair.b, b, touch.arm_b, touch.normal);
}

static bool end_if_apart(const StepContext *step, SolidPair *solid, Problem *problem) {
    TrajectorySegment a = trajectory_last_segment(step, solid->pair.a);
    TrajectorySegment b = trajectory_last_segment(step, solid->pair.b);
    if (solid->is_resting && still_rests(step, solid, &a, &b)) {
        return true;
    }
    double from = greater(a.from, b.from);
    Path path_a = trajectory_path(&a, from, 1);
    Path path_b = trajectory_path(&b, from, 1);

    ContactChange change = contact_follow(&step->rules, &path_a, &path_b, true);
    if (!change.ends) {
        return true;
    }
    // If the last segments never touch, the contact ended at the last impact.
    double fraction = change.end_fraction == SUDDEN ? impact_fraction(solid->last_impact)
                                                    : step_fraction(from, 1, change.end_fraction);
    return record_end(step, solid, fraction, problem);
}

bool impact_loop_run(const StepContext *step, Problem *problem) {
    ImpactLoop *impacts = step->impacts;
    impacts->sweeps_left = SWEEPS_PER_STEP + SWEEPS_PER_PAIR * impacts->pairs.count;
    for (uint32_t index = 0; index < impacts->pairs.count; index++) {
        if (!predict_pair(step, index, problem)) {
            return false;
        }
    }
    while (impacts->queue.count > 0) {
        Impact next = impact_queue_take(&impacts->queue);
        bool is_current = next.version == impacts->pairs.items[next.index].version;
        if (is_current && !solve_impact(step, next.index, problem)) {
            return false;
        }
    }
    for (size_t index = 0; index < impacts->pairs.count; index++) {
        SolidPair *solid = &impacts->pairs.items[index];
        if (solid->is_open && !end_if_apart(step, solid, problem)) {
            return false;
        }
    }
    return true;
}

void impact_loop_finish(const StepContext *step) {
    for (size_t index = 0; index < step->impacts->pairs.count; index++) {
        const SolidPair *solid = &step->impacts->pairs.items[index];
        if (solid->is_open) {
            contacts_find(step->contacts, solid->pair)->is_resting = solid->is_resting;
        }
    }
    step->impacts->pairs.count = 0;
}

void impact_loop_free(ImpactLoop *impacts) {
    ARRAY_FREE(&impacts->pairs);
    ARRAY_FREE(&impacts->states);
    ARRAY_FREE(&impacts->queue);
}
