// Greedy graph colouring: each row takes the lowest colour that neither of its free bodies has yet.
// Rows of discs, other rows of free bodies, and rows with a wall are coloured separately.
#include "core/dynamics/solver_input.h"

#include "core/base/exponential.h"
#include "core/dynamics/mass_scaling.h"
#include "core/dynamics/pair_geometry.h"

#include <string.h>

typedef enum { DISC_ROWS, FREE_ROWS, WALL_ROWS, ROW_KINDS } RowKind;

// A warm start may move a body this many times the scale in a substep.
#define LONGEST_WARM_PUSH 1e4

// A row that finds no colour gets a batch to itself.
enum { COLOURS = 32, LAST_COLOUR = COLOURS - 1 };

typedef struct {
    uint32_t sizes[ROW_KINDS][COLOURS];
    uint32_t next[ROW_KINDS][COLOURS];
} Colouring;

static size_t rounded_up(size_t count, size_t width) {
    return (count + width - 1) / width * width;
}

static void add_wall(Simulation *simulation, RigidBody *wall) {
    SolverData *solver = &simulation->solver;
    SolverBodies *bodies = &solver->bodies;
    size_t index = bodies->count++;
    Vector velocity = vector_subtract(wall->velocity, wall->pseudo_velocity.linear);
    wall->index = (uint32_t)index;
    bodies->velocities[index] = (Floats){(float)velocity.x, (float)velocity.y,
                                         (float)(wall->spin - wall->pseudo_velocity.angular)};
    bodies->pseudo_velocities[index] =
        (Floats){(float)wall->pseudo_velocity.linear.x, (float)wall->pseudo_velocity.linear.y,
                 (float)wall->pseudo_velocity.angular};
    bodies->properties[index] = (Floats){0};
    solver->has_displacing_walls |= wall->is_displacing;
}

uint32_t solver_index(Simulation *simulation, RigidBody *body) {
    if (body->index == 0) {
        assert(!body->is_free);
        add_wall(simulation, body);
    }
    return body->index;
}

// The decays of the last body's drags, which most bodies share.
typedef struct {
    double drag;
    double spin_drag;
    float decay;
    float spin_decay;
    float mean_decay;
} Decays;

static void add_free_body(Simulation *simulation, RigidBody *body, uint32_t index, Decays *decays) {
    SolverBodies *bodies = &simulation->solver.bodies;
    float substep = simulation->solver.substep;
    if (body->drag != decays->drag || body->material->damping.spin != decays->spin_drag) {
        *decays = (Decays){body->drag, body->material->damping.spin,
                           (float)exponential(-body->drag * substep),
                           (float)exponential(-body->material->damping.spin * substep),
                           (float)exponential_mean_decay(body->drag * substep)};
    }
    float x = (float)body->force.x;
    float y = (float)body->force.y;
    body->index = index;
    body->epoch = simulation->epoch;
    bodies->velocities[index] = (Floats){(float)body->velocity.x, (float)body->velocity.y,
                                         (float)body->spin, bodies->velocities[index][3]};
    bodies->properties[index] =
        (Floats){(float)body->inverse_mass, (float)body->inverse_gyration,
                 body->is_disc ? body->radius : body->scale, sqrtf(x * x + y * y)};
    bodies->forces[index] =
        (Floats){x * substep * decays->mean_decay, y * substep * decays->mean_decay, decays->decay,
                 decays->spin_decay};
}

static void add_free_bodies(Simulation *simulation) {
    Decays decays = {0, 0, 1, 1, 1};
    for (size_t place = 0; place < simulation->crowd.count; place++) {
        add_free_body(simulation, rigid_at(simulation, simulation->crowd.items[place]),
                      (uint32_t)place + 1, &decays);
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
    size_t room = free_count + rounded_up(simulation->guarded.count + simulation->joints.list.count,
                                          WIDEST_BATCH);
    if (!ARRAY_RESERVE(&simulation->solver_bodies, 6 * room) ||
        !ARRAY_RESERVE(&simulation->colours, room)) {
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
                             free_count,
                             free_count};
    memset(first, 0, 4 * room * sizeof *first);
    memset(bodies->forces + used, 0, (free_count - used) * sizeof *first);
    memset(simulation->colours.items, 0, room * sizeof *simulation->colours.items);
    bodies->forces[0] = (Floats){0};
    bodies->properties[0] = (Floats){1};
    add_free_bodies(simulation);
    return true;
}

static RowKind kind_of(const Simulation *simulation, const SolidPair *pair) {
    size_t free_count = simulation->solver.bodies.free_count;
    return pair->is_discs                                                   ? DISC_ROWS
           : pair->indexes[0] < free_count && pair->indexes[1] < free_count ? FREE_ROWS
                                                                            : WALL_ROWS;
}

static void colour_pair(Simulation *simulation, SolidPair *pair, Colouring *colouring) {
    pair->indexes[0] = solver_index(simulation, rigid_at(simulation, pair->a));
    pair->indexes[1] = solver_index(simulation, rigid_at(simulation, pair->b));
    RowKind kind = kind_of(simulation, pair);
    uint32_t *of_a = &simulation->colours.items[pair->indexes[0]].used[kind];
    uint32_t *of_b = &simulation->colours.items[pair->indexes[1]].used[kind];
    if (kind == WALL_ROWS) {
        of_a = of_b = pair->indexes[0] < pair->indexes[1] ? of_a : of_b;
    }
    ManifoldMemory *memories = &simulation->table->memories.items[pair->first_memory];
    for (int index = 0; index < pair->count; index++) {
        uint32_t colour = (uint32_t)__builtin_ctz(~(*of_a | *of_b) | 1U << LAST_COLOUR);
        *of_a |= 1U << colour;
        *of_b |= 1U << colour;
        colouring->sizes[kind][colour]++;
        memories[index].row = colour;
    }
}

// Gives each colour its place, and returns where they end.
static size_t lay_out(Colouring *colouring, RowKind kind, size_t first, size_t width) {
    for (int colour = 0; colour < COLOURS; colour++) {
        size_t size = colouring->sizes[kind][colour];
        colouring->next[kind][colour] = (uint32_t)first;
        first += colour == LAST_COLOUR ? size * width : rounded_up(size, width);
    }
    return first;
}

static void pad_rows(SolverData *solver, RowKind kind, size_t from, size_t to) {
    for (size_t row = from; row < to; row++) {
        if (kind == DISC_ROWS) {
            solver->disc_rows[row] = (DiscRow){.offset = {1, 0}};
        } else {
            solver->manifold_rows[row] = (ManifoldRow){.face_normal = {1, 0},
                                                       .low = -1,
                                                       .high = 1,
                                                       .height = 1,
                                                       .second_gap = NO_SECOND_POINT};
        }
    }
}

static bool make_rows(Simulation *simulation, Colouring *colouring) {
    SolverData *solver = &simulation->solver;
    const SolverKernel *kernel = simulation->kernel;
    size_t width = kernel->width;
    solver->disc_count = lay_out(colouring, DISC_ROWS, 0, width);
    solver->free_count = lay_out(colouring, FREE_ROWS, 0, width);
    solver->manifold_count = lay_out(colouring, WALL_ROWS, solver->free_count, width);
    size_t bytes = solver->disc_count * kernel->disc_lane_bytes +
                   solver->manifold_count * kernel->manifold_lane_bytes;
    if (!ARRAY_RESERVE(&simulation->disc_rows, solver->disc_count) ||
        !ARRAY_RESERVE(&simulation->manifold_rows, solver->manifold_count) ||
        !ARRAY_RESERVE(&simulation->batches, bytes + BATCH_ALIGNMENT)) {
        return false;
    }
    solver->disc_rows = simulation->disc_rows.items;
    solver->manifold_rows = simulation->manifold_rows.items;
    solver->batches =
        simulation->batches.items + -(uintptr_t)simulation->batches.items % BATCH_ALIGNMENT;
    for (RowKind kind = 0; kind < ROW_KINDS; kind++) {
        for (int colour = 0; colour < COLOURS; colour++) {
            size_t first = colouring->next[kind][colour];
            size_t size = colouring->sizes[kind][colour];
            pad_rows(solver, kind, colour == LAST_COLOUR ? first : first + size,
                     first + (colour == LAST_COLOUR ? size * width : rounded_up(size, width)));
        }
    }
    return true;
}

static void pack_discs(const SolidPair *pair, const ManifoldMemory *memory, DiscRow *row) {
    *row = (DiscRow){.offset = {pair->offset[0], pair->offset[1]},
                     .a = (int32_t)pair->indexes[0],
                     .b = (int32_t)pair->indexes[1],
                     .material = pair->material,
                     .warm = memory->warm};
    row->warm.normal[1] = pair->is_separating ? -pair->gap : 0;
}

static void pack_manifold(const Simulation *simulation, const SolidPair *pair,
                          const PairFrame *frame, const Manifold *manifold,
                          const ManifoldMemory *memory, ManifoldRow *row) {
    bool is_swapped = manifold->a_is_reference;
    Vector to_b = vector_add(frame->offset, manifold->shift);
    Vector incident = is_swapped ? to_b : (Vector){0, 0};
    Vector offset = is_swapped ? to_b : vector_negate(to_b);
    Vector first = vector_subtract(manifold->anchors[0], incident);
    Vector second = vector_subtract(manifold->anchors[1], incident);
    double overlap = pair->is_separating ? greater(-manifold_gap(manifold), 0) : 0;
    *row = (ManifoldRow){
        .offset = {(float)offset.x, (float)offset.y},
        .incident = (int32_t)pair->indexes[is_swapped],
        .reference = (int32_t)pair->indexes[!is_swapped],
        .material = pair->material,
        .warm = memory->warm,
        .anchors = {{(float)first.x, (float)first.y}, {(float)second.x, (float)second.y}},
        .face_normal = {(float)manifold->face_normal.x, (float)manifold->face_normal.y},
        .low = (float)manifold->low,
        .high = (float)manifold->high,
        .height = (float)manifold->height,
        .standoff = (float)(manifold->distance - manifold->gaps[0] - overlap),
        .second_gap = manifold->count == 2 ? (float)(manifold->gaps[1] + overlap) : NO_SECOND_POINT,
        .radius = (float)manifold->radius,
        .scale = (float)frame->scale,
        .side = manifold->distance < 0 && manifold->low == manifold->high ? -1 : 1};
    row->warm.rolling = is_swapped ? -row->warm.rolling : row->warm.rolling;
    // A force that was found for a far greater mass, as when a point is freed, would overflow.
    double substep = simulation->solver.substep;
    double push = (row->warm.normal[0] + row->warm.normal[1]) * substep * substep *
                  (frame->a->inverse_mass + frame->b->inverse_mass);
    if (!(push < LONGEST_WARM_PUSH * frame->scale)) {
        row->warm = (WarmStart){{0, 0}, 0, 0};
    }
    if (frame->b->morph) {
        row->flow_speed = (float)manifold_flow_speed(simulation, frame, manifold);
        row->sweep_speed = (float)manifold_sweep_speed(simulation, frame->b, manifold);
    }
    // A sharp corner does not roll, and resistance there would let a box stand on it.
    if (!frame->a->can_roll && !frame->b->can_roll) {
        row->material.rolling = 0;
    }
    // The corners that stand for a curve must not make a rolling body hop. Nor does a body that is
    // in a hand bounce off a wall.
    bool is_faceted = (frame->a->is_faceted || frame->b->is_faceted) && !frame->a->is_disc;
    if ((is_faceted && (memory->touches[0] || memory->touches[1])) ||
        (pair_mover(frame->a, frame->b)->hand && !(frame->a->is_free && frame->b->is_free))) {
        row->material.restitution = 0;
    }
}

static void pack_pair(Simulation *simulation, const SolidPair *pair, Colouring *colouring) {
    SolverData *solver = &simulation->solver;
    RowKind kind = kind_of(simulation, pair);
    ManifoldMemory *memories = &simulation->table->memories.items[pair->first_memory];
    for (int index = 0; index < pair->count; index++) {
        uint32_t *next = &colouring->next[kind][memories[index].row];
        uint32_t stride =
            memories[index].row == LAST_COLOUR ? (uint32_t)simulation->kernel->width : 1;
        memories[index].row = *next;
        *next += stride;
    }
    if (pair->is_discs) {
        pack_discs(pair, memories, &solver->disc_rows[memories->row]);
        return;
    }
    PairFrame frame = pair_frame(simulation, rigid_at(simulation, pair->a),
                                 rigid_at(simulation, pair->b), simulation->epoch_start);
    for (int index = 0; index < pair->count; index++) {
        pack_manifold(simulation, pair, &frame,
                      &simulation->manifolds.items[pair->first_manifold + index], &memories[index],
                      &solver->manifold_rows[memories[index].row]);
    }
}

bool solver_pack(Simulation *simulation) {
    PairTable *table = simulation->table;
    SolverData *solver = &simulation->solver;
    *solver = (SolverData){.substep = substep_length(simulation),
                           .stiffening = (float)simulation->stiffening};
    if (!pack_bodies(simulation)) {
        return false;
    }
    Colouring colouring;
    memset(colouring.sizes, 0, sizeof colouring.sizes);
    for (size_t place = 0; place < table->pairs.count; place++) {
        if (table->pairs.items[place].is_crowded) {
            colour_pair(simulation, &table->pairs.items[place], &colouring);
        }
    }
    if (!make_rows(simulation, &colouring)) {
        return false;
    }
    for (size_t place = 0; place < table->pairs.count; place++) {
        if (table->pairs.items[place].is_crowded) {
            pack_pair(simulation, &table->pairs.items[place], &colouring);
        }
    }
    simulation->row_count = 0;
    for (int colour = 0; colour < COLOURS; colour++) {
        simulation->row_count +=
            colouring.sizes[DISC_ROWS][colour] +
            2 * (colouring.sizes[FREE_ROWS][colour] + colouring.sizes[WALL_ROWS][colour]);
    }
    return scale_masses(simulation);
}
