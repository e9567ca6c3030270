// Runs the solver's substeps, and reads its results back into the pairs and the bodies.
#include "core/dynamics/crowd.h"

#include "core/dynamics/joint_solver.h"
#include "core/dynamics/pair_events.h"

#include <string.h>

// A small crowd gets more bounce passes, so that a hit can run through a row of resting balls.
enum { LEAST_PASSES = 2, MOST_PASSES = 48, PASS_ROWS = 1024 };

enum { BODY_WORK = 10, SEPARATION_SWEEPS = 12 };

static int bounce_passes(const Simulation *simulation) {
    if (!simulation->can_bounce) {
        return 0;
    }
    return (int)clamp((double)PASS_ROWS / (double)(simulation->row_count + 1), LEAST_PASSES,
                      MOST_PASSES);
}

static void run_substeps(Simulation *simulation) {
    const SolverKernel *kernel = simulation->kernel;
    SolverData *solver = &simulation->solver;
    int passes = bounce_passes(simulation);
    // Flat rows need be measured only at the end of the epoch. Those that may be reused have no
    // joints and no moving walls.
    bool is_linear = simulation->reuse.is_valid && !solver->has_round_rows;
    for (int substep = 0; substep < simulation->substeps; substep++) {
        solver->keeps_jacobians = is_linear && substep + 1 < simulation->substeps;
        hands_pull(simulation);
        solver->may_bounce |= simulation->hand_count > 0 || simulation->joints.list.count > 0 ||
                              solver->has_displacing_walls;
        kernel->bounce(solver, passes);
        kernel->apply_forces(solver);
        joints_solve(simulation);
        kernel->solve(solver);
        kernel->integrate(solver);
        joints_relax(simulation);
        kernel->relax(solver);
    }
    kernel->finish(solver);
    joints_finish(simulation);
    return_momentum(simulation);
    balance_energy(simulation);
    int64_t rows = (int64_t)simulation->row_count * simulation->substeps;
    simulation->work.solver_rows += (uint64_t)rows;
    simulation->budget.left -= ROW_WORK * rows + BODY_WORK * (int64_t)simulation->crowd.count;
}

static PairFrame frame_at_start(const Simulation *simulation, const SolidPair *pair) {
    return pair_frame(simulation, rigid_at(simulation, pair->a), rigid_at(simulation, pair->b),
                      simulation->epoch_start);
}

// The solver keeps no places, so that of a hit is found from the motion at the start of the epoch.
static PairFrame frame_of_hit(const Simulation *simulation, const SolidPair *pair,
                              const RowResult *result) {
    double time = lesser(simulation->epoch_start + result->hit_time, simulation->epoch_end);
    return pair_frame(simulation, rigid_at(simulation, pair->a), rigid_at(simulation, pair->b),
                      time);
}

// A hit at a place that has been touching since before the step is only of use to an observer.
static inline bool wants_hits(const SolidPair *pair, bool lists_all) {
    return !pair->is_open | (pair->begin != NO_INDEX) | lists_all;
}

static void report_hit(Simulation *simulation, SolidPair *pair, SolidHit *hit,
                       const RowResult *result, HitPlace place) {
    hit->speed = result->hit_speed;
    hit->slide = fabsf(result->hit_slide);
    hit->impulse = result->hit_impulse;
    pair_hit(simulation, pair, hit, place, true);
}

static void report_disc_hit(Simulation *simulation, SolidPair *pair, const RowResult *result) {
    PairFrame frame = frame_of_hit(simulation, pair, result);
    Vector normal = vector_unit(frame.offset, (Vector){1, 0});
    SolidHit hit = hit_at(simulation, &frame, vector_scale(normal, frame.a->radius),
                          vector_scale(normal, -frame.b->radius), normal, 0);
    report_hit(simulation, pair, &hit, result, HIT_AGAIN);
}

// The manifold as it is in a later frame than the one in which it was found, but for any rotation.
static Manifold manifold_in(const Simulation *simulation, const SolidPair *pair,
                            const PairFrame *frame, const PackedManifold *packed) {
    Vector found_at = {-pair->row.offset[0], -pair->row.offset[1]};
    return manifold_unpack(packed, frame->offset,
                           offset_between(simulation, found_at, frame->offset));
}

// The point is put on the reference body's surface.
static void report_manifold_hit(Simulation *simulation, SolidPair *pair,
                                const PackedManifold *manifold, const ManifoldMemory *memory,
                                const RowResult *result) {
    int point = result->hit_point > 0;
    bool is_faceted =
        rigid_at(simulation, pair->a)->is_faceted || rigid_at(simulation, pair->b)->is_faceted;
    bool was_touching = memory->touches >> point & 1;
    if (was_touching && (is_faceted || !wants_hits(pair, simulation->step.lists_all_hits))) {
        return;
    }
    PairFrame frame = frame_of_hit(simulation, pair, result);
    Manifold later = manifold_in(simulation, pair, &frame, manifold);
    PointMotion motion = contact_motion(simulation, &frame, &later, point);
    Vector across = vector_scale(later.normal, -motion.gap / 2);
    SolidHit hit = hit_at(simulation, &frame, vector_add(motion.arm_a, across),
                          vector_add(motion.arm_b, across), motion.normal, 0);
    report_hit(simulation, pair, &hit, result, was_touching ? HIT_AGAIN : HIT_ELSEWHERE);
}

// What the loop over all pairs reads of the simulation. No store can change a local copy, so the
// compiler keeps it in registers.
typedef struct {
    bool *are_loaded;
    const RowOutput *rows;
    ManifoldMemory *memories;
    float release;
    bool lists_all_hits;
} RowReader;

static inline void keep_crowded(bool *are_loaded, const SolidPair *pair, bool is_loaded) {
    are_loaded[pair->row.indexes[0]] |= is_loaded;
    are_loaded[pair->row.indexes[1]] |= is_loaded;
}

// Bodies on one spot would all part along one line, so each such pair takes a direction from its
// key.
static Vector separating_direction(const Simulation *simulation, const SolidPair *pair,
                                   int manifold) {
    if (pair->row.offset[0] != 0 || pair->row.offset[1] != 0) {
        return pair_direction(simulation, pair, manifold);
    }
    Rotation turn = rotation_from_degrees((double)(pair->key * UINT64_C(0x9E3779B97F4A7C15) >> 48));
    return (Vector){turn.cosine, turn.sine};
}

static void add_overlap(Simulation *simulation, const SolidPair *pair, int manifold, double gap) {
    if (gap < 0 && !joints_fix_distance(&simulation->joints, (SlotPair){pair->a, pair->b}) &&
        pair->row.indexes[0] < simulation->solver.bodies.free_count &&
        pair->row.indexes[1] < simulation->solver.bodies.free_count) {
        Vector direction = separating_direction(simulation, pair, manifold);
        const Floats *moves = simulation->solver.bodies.moves;
        Floats apart = moves[pair->row.indexes[1]] - moves[pair->row.indexes[0]];
        DeepOverlap overlap = {{pair->row.indexes[0], pair->row.indexes[1]},
                               {(float)direction.x, (float)direction.y},
                               (float)(gap - vector_dot(direction, (Vector){apart[0], apart[1]}))};
        allocated(simulation, ARRAY_PUSH(&simulation->overlaps, overlap));
        keep_crowded(simulation->are_loaded.items, pair, true);
    }
}

// Takes the forces from the row, and returns whether there is more to do.
static inline bool read_discs(const RowReader *reader, SolidPair *pair) {
    const RowOutput *row = &reader->rows[pair->disc_row];
    pair->row.warm = row->warm;
    pair->force = row->result.force;
    pair->touches = row->result.gap <= touching_gap(pair, pair->scale, reader->release);
    bool has_more = (pair->touches != pair->is_open) | pair->is_separating |
                    ((row->result.hit_speed > 0) & wants_hits(pair, reader->lists_all_hits));
    keep_crowded(reader->are_loaded, pair, row->warm.normal[0] > 0);
    return has_more;
}

static void follow_discs(Simulation *simulation, SolidPair *pair) {
    const RowResult *result = &simulation->solver.outputs[pair->disc_row].result;
    if (result->hit_speed > 0 && wants_hits(pair, simulation->step.lists_all_hits)) {
        report_disc_hit(simulation, pair, result);
        pair->touches = result->gap <= touching_gap(pair, pair->scale, release_of(simulation));
    }
    if (pair->is_separating) {
        add_overlap(simulation, pair, 0, result->gap);
    }
    if (pair->touches && !pair->is_open) {
        PairFrame frame = frame_at_start(simulation, pair);
        Manifold manifold = disc_manifold(&frame);
        pair_begin_at_rest(simulation, pair, &frame, &manifold);
    }
}

// A wall whose poses come seldom falls behind a body that rides on it, and then catches up.
static double lag_gap(const Simulation *simulation, const SolidPair *pair,
                      const PackedManifold *packed) {
    double lag = rigid_at(simulation, pair->a)->lag + rigid_at(simulation, pair->b)->lag;
    if (lag == 0) {
        return 0;
    }
    PairFrame frame = frame_at_start(simulation, pair);
    Manifold manifold = manifold_in(simulation, pair, &frame, packed);
    PointMotion motion = point_motion(simulation, &frame, &manifold, 0);
    const RigidBody *mover = pair_mover(frame.a, frame.b);
    double sign = mover == frame.a ? 1 : -1;
    Floats velocity = simulation->solver.bodies.velocities[mover->index];
    double wall_speed = motion.speed - sign * vector_dot(mover->velocity, motion.normal);
    double parting =
        -(wall_speed + sign * vector_dot((Vector){velocity[0], velocity[1]}, motion.normal));
    return parting < HOP_SECONDS * vector_length(mover->force) + fabs(wall_speed) / 8
               ? fabs(wall_speed) * lag
               : 0;
}

// A new place of an open contact has yet to be hit, if it is closing fast and carries no load.
static bool is_coming(const Simulation *simulation, const SolidPair *pair, const RowOutput *row,
                      int point, double closed) {
    if (!pair->is_open || row->result.hit_speed > 0 || row->warm.normal[point] > 0) {
        return false;
    }
    const RigidBody *mover =
        pair_mover(rigid_at(simulation, pair->a), rigid_at(simulation, pair->b));
    return closed > HOP_SECONDS * vector_length(mover->force) *
                        (simulation->epoch_end - simulation->epoch_start);
}

// Takes the forces from a row. Returns a bit for each point that touches, and the fourth for a hit.
static inline unsigned read_manifold(const RowOutput *row, ManifoldMemory *memory, float limit) {
    memory->warm = row->warm;
    return lanes_bits(lanes_load(&row->result) <= (Floats){limit, limit, -INFINITY, 0}) ^ 8;
}

// Returns whether a hit or a change of the touching points has to be followed.
static inline bool read_manifolds(const RowReader *reader, SolidPair *pair) {
    ManifoldMemory *memory = &reader->memories[pair->first_memory];
    const float limit = touching_gap(pair, pair->scale, reader->release);
    const RowOutput *row = &reader->rows[memory->row];
    float force = row->result.force;
    float load = row->warm.normal[0] + row->warm.normal[1];
    unsigned states = read_manifold(row, memory, limit);
    unsigned changes = states ^ memory->touches;
    for (int index = 1; RARELY(index < pair->count); index++) {
        row = &reader->rows[memory[index].row];
        force += row->result.force;
        load += row->warm.normal[0] + row->warm.normal[1];
        unsigned own = read_manifold(row, &memory[index], limit);
        changes |= own ^ memory[index].touches;
        states |= own;
    }
    pair->force = force;
    pair->touches = states & 3;
    changes |= (unsigned)(pair->touches ^ pair->is_open) | pair->is_separating;
    keep_crowded(reader->are_loaded, pair, load > 0);
    return changes;
}

static void follow_manifolds(Simulation *simulation, SolidPair *pair) {
    ManifoldMemory *memory = pair_memories(simulation, pair);
    const PackedManifold *manifold = &simulation->manifolds.items[pair->first_manifold];
    const PackedManifold *touching = NULL;
    for (int index = 0; index < pair->count; index++, memory++, manifold++) {
        const RowOutput *row = &simulation->solver.outputs[memory->row];
        if (row->result.hit_speed > 0) {
            report_manifold_hit(simulation, pair, manifold, memory, &row->result);
        }
        double overlap = pair->is_separating ? greater(-packed_gap(manifold), 0) : 0;
        double limit = touching_gap(pair, pair->scale, release_of(simulation));
        if (simulation->solver.has_displacing_walls && pair->is_open) {
            limit += lag_gap(simulation, pair, manifold);
        }
        const float gaps[] = {row->result.gap, row->result.other_gap};
        for (int point = 0; point < 2; point++) {
            bool is_near = gaps[point] - overlap <= limit;
            if (!is_near) {
                memory->touches &= (uint8_t) ~(1 << point);
            } else if (!is_coming(simulation, pair, row, point,
                                  manifold->gaps[point] - gaps[point])) {
                memory->touches |= (uint8_t)(1 << point);
            }
            touching = is_near ? manifold : touching;
        }
        if (pair->is_separating) {
            add_overlap(simulation, pair, index,
                        lesser(row->result.gap, row->result.other_gap) - overlap);
        }
    }
    pair->touches = touching;
    if (touching && !pair->is_open) {
        PairFrame frame = frame_at_start(simulation, pair);
        Manifold now = manifold_in(simulation, pair, &frame, touching);
        pair_begin_at_rest(simulation, pair, &frame, &now);
    }
}

// The few pairs that have more than forces to report are listed first, since a branch for each
// would be mispredicted.
static void read_pairs(Simulation *simulation, bool is_from_last_step) {
    uint32_t *listed = simulation->listed_pairs.items;
    const RowReader reader = {simulation->are_loaded.items, simulation->solver.outputs,
                              simulation->table->memories.items, release_of(simulation),
                              simulation->step.lists_all_hits};
    const uint32_t no_begin = is_from_last_step ? NO_INDEX : 0;
    const uint32_t total = (uint32_t)simulation->table->pairs.count;
    SolidPair *pairs = simulation->table->pairs.items;
    SolidPair *each = pairs;
    size_t count = 0;
    simulation->crowded_pair_count = total;
    memset(reader.are_loaded, 0, simulation->solver.bodies.count);
    for (uint32_t place = 0; place < total; place++, each++) {
        if (!each->is_crowded) {
            simulation->crowded_pair_count--;
            continue;
        }
        each->begin |= no_begin;
        listed[count] = place;
        count += each->is_discs ? read_discs(&reader, each) : read_manifolds(&reader, each);
    }
    simulation->overlaps.count = 0;
    for (size_t place = 0; place < count; place++) {
        SolidPair *pair = &pairs[listed[place]];
        (pair->is_discs ? follow_discs : follow_manifolds)(simulation, pair);
        pair_end_if_parted(simulation, pair);
    }
}

// Gauss-Seidel on the positions alone, so that undoing a deep overlap adds no speed.
static void separate(Simulation *simulation) {
    Floats *moves = simulation->solver.bodies.moves;
    const Floats *properties = simulation->solver.bodies.properties;
    bool has_moved = true;
    for (int sweep = 0; sweep < SEPARATION_SWEEPS && has_moved; sweep++) {
        has_moved = false;
        for (size_t place = 0; place < simulation->overlaps.count; place++) {
            const DeepOverlap *overlap = &simulation->overlaps.items[place];
            uint32_t a = overlap->indexes[0];
            uint32_t b = overlap->indexes[1];
            Floats direction = {overlap->direction[0], overlap->direction[1]};
            Floats apart = (moves[b] - moves[a]) * direction;
            float depth = -(overlap->gap + apart[0] + apart[1]);
            if (depth > (float)LEAST_HIT_RATE * lesser(properties[a][2], properties[b][2]) / 16) {
                float share = properties[a][0] / (properties[a][0] + properties[b][0]);
                simulation->reuse.is_valid = false;
                moves[a] -= direction * (depth * share);
                moves[b] += direction * (depth * (1 - share));
                has_moved = true;
            }
        }
        simulation->budget.left -= 2 * (int64_t)simulation->overlaps.count;
    }
}

static inline float larger_of_two(Floats values) {
    return greater_float(values[0], values[1]);
}

// No part of a velocity that is within these can break a limit.
static Floats safe_velocity(const Material *material) {
    float linear = (float)(0.7 * speed_limit_of(material));
    return (Floats){linear, linear, (float)(0.7 * LIMIT_NUMBER * RADIANS_PER_DEGREE), FLT_MAX};
}

static void limit_velocity(RigidBody *body) {
    body->velocity = limited(body->velocity, speed_limit_of(body->material));
    body->spin =
        clamp(body->spin, -LIMIT_NUMBER * RADIANS_PER_DEGREE, LIMIT_NUMBER * RADIANS_PER_DEGREE);
}

// `move` is x, y and (twice) the angle.
static inline void move_body(RigidBody *body, Floats velocity, Floats move, float span) {
    Floats before = {(float)body->velocity.x, (float)body->velocity.y};
    float change = larger_of_two(lanes_absolute(velocity - before));
    float surprise = fabsf(move[3] - (float)body->spin * span);
    body->agitation = greater_float(change, 0.75F * body->agitation);
    // Adding 0 removes the sign of a zero, which may depend on the SIMD width.
    velocity += 0;
    body->position = vector_add(body->position, (Vector){move[0], move[1]});
    body->angle += move[3] * (1 / RADIANS_PER_DEGREE);
    body->velocity = (Vector){velocity[0], velocity[1]};
    body->spin = velocity[2];
    float leeway = body->leeway - lesser_float(surprise, 2) * body->lever;
    body->has_left_proxy |= (float)vector_square(vector_subtract(body->position, body->expected)) >
                            leeway * fabsf(leeway);
}

// A result that is not finite can only come from absurd numbers, and stops the body where it was.
static void read_bodies(Simulation *simulation) {
    const double end = simulation->epoch_end;
    const float span = (float)(end - simulation->epoch_start);
    const SolverBodies bodies = simulation->solver.bodies;
    const Slots crowd = simulation->crowd;
    RigidBody *rigid = simulation->rigid.items;
    const Material *material = NULL;
    Floats safe = {0};
    const bool *are_loaded = simulation->are_loaded.items;
    bool is_finite = true;
    for (size_t index = 1; index <= crowd.count; index++) {
        RigidBody *body = &rigid[crowd.items[index - 1]];
        if (RARELY(body->material != material)) {
            safe = safe_velocity(material = body->material);
        }
        Floats velocity = bodies.velocities[index];
        Floats total = SHUFFLE(bodies.moves[index], velocity, 0, 1, 7, 7);
        Floats move = total - bodies.earlier[index];
        bodies.earlier[index] = total;
        if (RARELY(lanes_bits(lanes_absolute(velocity) + move * 0 <= safe) != ALL_LANES)) {
            Masks keeps = (Masks){0} - (lanes_bits((velocity + move) * 0 == 0) == ALL_LANES);
            move_body(body, lanes_keep(keeps, velocity), lanes_keep(keeps, move), span);
            limit_velocity(body);
            is_finite &= keeps[0] != 0;
        } else {
            move_body(body, velocity, move, span);
        }
        body->time = end;
        body->was_crowded |= are_loaded[index];
    }
    simulation->reuse.is_valid &= is_finite;
    // In a loop of their own, these long calculations overlap.
    for (size_t place = 0; place < crowd.count; place++) {
        RigidBody *body = &rigid[crowd.items[place]];
        if (!body->is_symmetric) {
            body->rotation = rotation_from_degrees(body->angle);
        }
    }
    for (size_t place = 0; place < crowd.count && !simulation->is_last_epoch; place++) {
        const RigidBody *body = &rigid[crowd.items[place]];
        simulation->agility = greater(
            simulation->agility,
            body->was_crowded && body->scale > 0 ? speed_of_outline(body) / body->scale : 0);
    }
}

static bool make_rows(Simulation *simulation) {
    SolverData *solver = &simulation->solver;
    if (!allocated(simulation, solver_pack(simulation) && joint_graph_build(simulation) &&
                                   hands_prepare(simulation))) {
        return false;
    }
    joints_prepare(simulation);
    solver->bodies.count = (solver->bodies.count + WIDEST_BATCH - 1) / WIDEST_BATCH * WIDEST_BATCH;
    if (!allocated(simulation,
                   ARRAY_RESERVE_SCRATCH(&simulation->are_loaded, solver->bodies.count))) {
        return false;
    }
    simulation->kernel->prepare(solver);
    reuse_start(simulation);
    return true;
}

void crowd_solve(Simulation *simulation, bool reuses_rows) {
    if (reuses_rows) {
        solver_repack(simulation);
    } else if (!make_rows(simulation)) {
        return;
    }
    run_substeps(simulation);
    read_pairs(simulation, reuses_rows && simulation->epoch == simulation->first_epoch);
    separate(simulation);
    read_bodies(simulation);
    reuse_check(simulation);
}
