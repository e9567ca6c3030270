// Continuous collision detection for the centres of a body's convex pieces. The straight path of
// each centre, in the frame of the other body, is tested against that body's edges. A closed
// outline therefore keeps what is inside it, however thin it is and however it moves.
#include "core/dynamics/wall_guard.h"

#include "core/dynamics/pair_geometry.h"
#include "core/dynamics/pair_search.h"
#include "core/manifold/edge_cursor.h"

// A piece that is thinner than this share of the thickest is not guarded, since an ordinary overlap
// would reach its centre.
#define THIN_PIECE 0.3

// An edge is lengthened by this share at each end, so that nothing slips between two of them.
#define OVERHANG 1e-6

// A path has no sections shorter than this many times the body's radius.
#define SHORTEST_SECTION 8.0

enum { MOST_SECTIONS = 16, WALLS_PER_SECTION = 60 };

enum { GUARD_WORK = 20, COPY_WORK = 8, MOST_EXCESS_WORK = 200000 };

// How much the guard does for one body. A body that needs more is carried along with the wall.
typedef struct {
    uint32_t copies; // of a wall on a torus
    int corrections;
} Effort;

// The guard always runs, so it must do little for each body once a step is far past its budget.
static Effort effort_of(const Simulation *simulation) {
    return simulation->budget.left < -MOST_EXCESS_WORK
               ? (Effort){.copies = 4, .corrections = 1}
               : (Effort){.copies = 2 * LIMIT_COPIES, .corrections = 4};
}

typedef struct {
    double fraction; // of the path, or INFINITY if there is no crossing
    SlotPair pair;
    Vector correction; // This moves the free body back, in the world's frame.
    bool is_unsure;    // The pair has more copies than were tested.
} Crossing;

static const Crossing no_crossing = {.fraction = INFINITY};

static bool may_have_crossed(Crossing crossing) {
    return crossing.fraction < INFINITY || crossing.is_unsure;
}

// One centre against one copy of B, in B's frame.
typedef struct {
    Edge path;
    double clearance; // It is put back this far from the edge, unless it started nearer,
    double least;     // but no nearer than this.
    double sinking;   // It may be this deep in B at an ordinary contact.
    double fraction;
    Vector correction;
} CenterPath;

static void test_edge(CenterPath *center, Edge before, Edge after, bool is_two_sided) {
    double from =
        vector_cross(vector_subtract(center->path.from, before.from), edge_direction(before));
    double to = vector_cross(vector_subtract(center->path.to, after.from), edge_direction(after));
    double side = is_two_sided && from < 0 ? -1 : 1;
    if (side * from < 0 || side * to >= 0) {
        return;
    }
    double fraction = from / (from - to);
    Edge edge = {edge_point((Edge){before.from, after.from}, fraction),
                 edge_point((Edge){before.to, after.to}, fraction)};
    Vector offset = vector_subtract(edge_point(center->path, fraction), edge.from);
    double along = vector_dot(offset, edge_direction(edge)) / vector_square(edge_direction(edge));
    if (fraction < center->fraction && along >= -OVERHANG && along <= 1 + OVERHANG) {
        double started = side * from / vector_length(edge_direction(before));
        double ended = side * to / vector_length(edge_direction(after));
        center->fraction = fraction;
        center->correction = vector_scale(
            edge_outward(after),
            side * (greater(lesser(started, center->clearance), center->least) - ended));
    }
}

// A disc is guarded by the diameter that lies across the path. That stops short of the rim, which
// the centre of a thin piece follows when the two roll on each other.
static void test_core(CenterPath *center, const Geometry *geometry, Edge before, Edge after) {
    if (geometry->point_count == 1) {
        double reach = greater(geometry->radius - center->sinking, geometry->radius / 2);
        Vector across = vector_scale(edge_outward(center->path), reach);
        before = (Edge){vector_add(before.from, across), vector_subtract(before.from, across)};
        after = (Edge){vector_add(after.from, across), vector_subtract(after.from, across)};
    }
    test_edge(center, before, after, true);
}

static void test_outline(Simulation *simulation, CenterPath *center, const RigidBody *b,
                         const double phases[2]) {
    EdgeTreeStorage storage;
    const Outline *outline = edge_tree_of(b->geometry, &storage);
    const Edge *moves = b->morph && b->morph->base ? b->morph->moves.items : NULL;
    if (b->geometry->point_count == 1 || b->geometry->point_count == 2) {
        test_core(center, b->geometry, edge_displaced(outline, moves, 0, phases[0]),
                  edge_displaced(outline, moves, 0, phases[1]));
        return;
    }
    EdgeCursor cursor;
    double flow = moves ? b->morph->longest_move : 0;
    cursor_start(&cursor, outline, bounds_grow(edge_bounds(center->path), flow));
    for (const EdgeNode *node = cursor_next(&cursor); node; node = cursor_next(&cursor)) {
        if (!line_meets_bounds(center->path, bounds_grow(node->bounds, flow))) {
            continue;
        }
        if (!node_is_leaf(node)) {
            cursor_descend(&cursor, node);
            continue;
        }
        for (uint32_t index = node->first; index < node->first + node->count; index++) {
            test_edge(center, edge_displaced(outline, moves, index, phases[0]),
                      edge_displaced(outline, moves, index, phases[1]),
                      !edge_tree_is_loop_edge(outline, index));
        }
    }
    simulation->budget.left -= 2 * cursor.visits;
}

// Where a body was when the pair was last guarded. Two free bodies have their hits at different
// times, so they are guarded over whole epochs.
static Transform start_of(const RigidBody *body, const RigidBody *other) {
    if (!body->is_free || body->is_asleep) {
        return body_transform_at(body, other->start_time);
    }
    return other->is_free && !other->is_asleep && body->has_first_start ? body->first_start
                                                                        : body->start;
}

// The poses of both bodies at the two ends of the path.
typedef struct {
    Transform a[2];
    Transform b[2];
    double phases[2];
} Sweep;

// Whether a path stays outside B's bounding circle. If B turns far, the straight path in its frame
// could still cut across it.
static bool passes_by(const RigidBody *b, const Sweep *sweep, const Vector places[2]) {
    Edge path = {vector_subtract(places[0], transform_apply(sweep->b[0], b->pivot)),
                 vector_subtract(places[1], transform_apply(sweep->b[1], b->pivot))};
    double reach = b->radius * (1 + OVERHANG) + (b->morph ? b->morph->longest_move : 0);
    return vector_square(edge_offset(path, (Vector){0, 0})) > reach * reach;
}

static void test_copy(Simulation *simulation, SlotPair pair, const Sweep *sweep, Vector shift,
                      Crossing *first) {
    RigidBody *a = rigid_at(simulation, pair.a);
    RigidBody *b = rigid_at(simulation, pair.b);
    Pieces pieces = pair_pieces(a, b);
    for (const Convex *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
        if (piece->inner_radius < THIN_PIECE * a->shape->core_radius) {
            continue;
        }
        Vector places[2];
        Vector ends[2];
        for (int end = 0; end < 2; end++) {
            places[end] = vector_subtract(transform_apply(sweep->a[end], piece->center), shift);
            ends[end] = transform_undo(sweep->b[end], places[end]);
        }
        const WallDistance *known = &a->walls[pair.b % 2];
        if ((known->version == b->version && !b->morph && wall_is_further(known, ends[0], 0) &&
             wall_is_further(known, ends[1], 0)) ||
            passes_by(b, sweep, places)) {
            continue;
        }
        double skin = pair_skin(a, b);
        double clearance = piece->inner_radius + b->geometry->radius + skin;
        CenterPath center = {.path = {ends[0], ends[1]},
                             .clearance = clearance,
                             .least = lesser(clearance / 2, skin + piece->inner_radius / 16),
                             .sinking = greater(DEEP * pair_scale(a, b) - piece->inner_radius, 0),
                             .fraction = INFINITY};
        test_outline(simulation, &center, b, sweep->phases);
        if (center.fraction < first->fraction ||
            (center.fraction == first->fraction && pair_key(pair) < pair_key(first->pair))) {
            Vector correction = rotation_apply(sweep->b[1].rotation, center.correction);
            *first =
                (Crossing){center.fraction, pair,
                           a->is_free ? correction : vector_negate(correction), first->is_unsure};
        }
    }
}

// Keeps the earlier of `first` and the pair's own first crossing.
static void test_pair(Simulation *simulation, SlotPair pair, Crossing *first) {
    RigidBody *a = rigid_at(simulation, pair.a);
    RigidBody *b = rigid_at(simulation, pair.b);
    const RigidBody *mover = pair_mover(a, b);
    if (mover->is_asleep || (a->is_free && b->is_free && !b->is_asleep && a->time != b->time)) {
        return;
    }
    Sweep sweep = {
        {start_of(a, b), body_transform_at(a, mover->time)},
        {start_of(b, a), body_transform_at(b, mover->time)},
        {morph_phase(simulation, b, mover->start_time), morph_phase(simulation, b, mover->time)}};
    simulation->budget.left -= GUARD_WORK;
    if (!torus_wraps(torus_of(simulation))) {
        test_copy(simulation, pair, &sweep, (Vector){0, 0}, first);
        return;
    }
    Bounds of_a = bounds_empty();
    Bounds of_b = bounds_empty();
    for (int end = 0; end < 2; end++) {
        of_a = bounds_merge(of_a, placed_bounds(&(Placed){a->geometry, sweep.a[end]}));
        of_b = bounds_merge(of_b, placed_bounds(&(Placed){b->geometry, sweep.b[end]}));
    }
    double flow = b->morph && b->morph->base ? b->morph->longest_move : 0;
    Tiling copies = tiling_near(torus_of(simulation), of_a, of_b, (Vector){flow, flow});
    Vector shift;
    uint32_t count = 0;
    for (; count < effort_of(simulation).copies && tiling_shift(&copies, count, &shift); count++) {
        test_copy(simulation, pair, &sweep, shift, first);
        simulation->budget.left -= COPY_WORK;
    }
    if (tiling_count(&copies) > count) {
        first->pair = first->fraction < INFINITY ? first->pair : pair;
        first->is_unsure = true;
    }
}

// Most of what lies near a body is solid to it and about as large, and so needs no guard.
static void drop_equals(Simulation *simulation, const RigidBody *body) {
    if (!body->is_free || body->size == 0 ||
        rule_of_groups(simulation, body->group, body->group)->response != RESPONSE_BOUNCE) {
        return;
    }
    SlotPairs *gathered = &simulation->gathered;
    size_t kept = 0;
    for (size_t place = 0; place < gathered->count; place++) {
        uint32_t slot = gathered->items[place].b;
        const RigidBody *other = &simulation->rigid.items[slot];
        gathered->items[kept].b = slot;
        kept +=
            !(bodies_have(simulation->bodies, slot, BODY_DYNAMIC) && other->group == body->group &&
              other->is_free && !pair_is_guarded(body, other) && !pair_is_guarded(other, body));
    }
    gathered->count = kept;
}

// Where there are many walls, the circle round a long path would hold hundreds, so the path is
// searched in sections. Those of a path that laps a torus would find the same walls again.
typedef struct {
    Edge path;
    int count;
} Sections;

static Sections sections_of(const Simulation *simulation, const RigidBody *body) {
    Edge path = {transform_apply(body->start, body->pivot), body->position};
    double length = vector_length(edge_direction(path));
    bool laps = length * greater(simulation->space->inverse.x, simulation->space->inverse.y) > 1;
    double wanted = laps ? 1 : length / (SHORTEST_SECTION * body->radius);
    double most =
        lesser((double)(simulation->bodies->count - simulation->dynamic_count) / WALLS_PER_SECTION,
               MOST_SECTIONS);
    return (Sections){path, wanted > 1 && most > 1 ? (int)lesser(wanted, most) : 1};
}

// Lists the guarded pairs along one section in `nearby`, each with the smaller body first.
static void find_guarded(Simulation *simulation, const RigidBody *body, Sections sections,
                         int index) {
    Edge path = {edge_point(sections.path, (double)index / sections.count),
                 edge_point(sections.path, (index + 1.0) / sections.count)};
    SearchRegion region = region_of_path(path, body->radius);
    gather_nearby(simulation, region.center, region.reach);
    drop_equals(simulation, body);
    keep_nearby(simulation, slot_of(simulation, body), &region);
    SlotPairs *nearby = &simulation->nearby;
    size_t kept = 0;
    for (size_t place = 0; place < nearby->count; place++) {
        SlotPair pair = pair_order(simulation, nearby->items[place]);
        if (!simulation->has_failed &&
            pair_is_guarded(rigid_at(simulation, pair.a), rigid_at(simulation, pair.b))) {
            nearby->items[kept++] = pair;
        }
    }
    nearby->count = kept;
}

// No query finds a container that has left its proxy, so the caller passes its slot, or NO_INDEX.
// The search stops at the first section that has a crossing.
static Crossing first_crossing(Simulation *simulation, const RigidBody *body, uint32_t container,
                               bool of_walls_only) {
    Crossing first = no_crossing;
    if (container != NO_INDEX && !of_walls_only) {
        test_pair(simulation, (SlotPair){slot_of(simulation, body), container}, &first);
    }
    Sections sections = sections_of(simulation, body);
    for (int index = 0; index < sections.count && first.fraction * sections.count >= index;
         index++) {
        find_guarded(simulation, body, sections, index);
        for (size_t place = 0; place < simulation->nearby.count; place++) {
            SlotPair pair = simulation->nearby.items[place];
            RigidBody *a = rigid_at(simulation, pair.a);
            RigidBody *b = rigid_at(simulation, pair.b);
            if (pair_mover(a, b) == body && !(of_walls_only && a->is_free && b->is_free)) {
                test_pair(simulation, pair, &first);
            }
        }
    }
    return first;
}

bool guard_is_crossed(Simulation *simulation, RigidBody *body, bool of_walls_only) {
    return may_have_crossed(first_crossing(simulation, body, NO_INDEX, of_walls_only));
}

// Gives the body the pose that it had at its start, relative to the other body of a pair. No edge
// of that one can then have been crossed.
static void carry_along(Simulation *simulation, RigidBody *body, SlotPair pair) {
    const RigidBody *other =
        rigid_at(simulation, pair.a == slot_of(simulation, body) ? pair.b : pair.a);
    Transform start = start_of(body, other);
    Transform before = start_of(other, body);
    Transform after = body_transform_at(other, body->time);
    Vector shift = offset_between(simulation, before.position, start.position);
    Vector pivot = vector_add(shift, rotation_apply(start.rotation, body->pivot));
    Vector moved = vector_subtract(after.position, before.position);
    Vector turned = rotation_apply(after.rotation, rotation_undo(before.rotation, pivot));
    body->position = vector_add(transform_apply(start, body->pivot),
                                vector_add(moved, vector_subtract(turned, pivot)));
    if (!body->is_symmetric && body->inverse_gyration > 0) {
        double turn = other->is_free ? other->angle - other->start_angle
                                     : body_angle_at(other, body->time) -
                                           body_angle_at(other, body->start_time);
        body->angle = body->start_angle + (other->is_symmetric ? 0 : turn);
        body->rotation = rotation_from_degrees(body->angle);
    }
}

// The body is moved straight back from each edge in turn, which keeps its travel along the wall. If
// that does not settle it, or its path is too long to test, it is carried along. A wall has the
// last word over a free body.
static void put_back(Simulation *simulation, RigidBody *body, uint32_t container) {
    simulation->work.guarded_bodies++;
    simulation->reuse.is_valid = false;
    bool is_carried = false;
    int corrections = effort_of(simulation).corrections;
    for (int round = 0; round <= 2 * corrections + 1; round++) {
        Crossing crossing = first_crossing(simulation, body, container, round > corrections);
        // Carrying the body again would change nothing, and the copies are costly to test.
        crossing.is_unsure &= !is_carried;
        if (!may_have_crossed(crossing)) {
            return;
        }
        is_carried = crossing.is_unsure || round % (corrections + 1) == corrections;
        if (is_carried) {
            carry_along(simulation, body, crossing.pair);
        } else {
            body->position = vector_add(body->position, crossing.correction);
        }
        body->has_left_proxy = body->is_buried = true;
    }
}

void guard_body(Simulation *simulation, RigidBody *body) {
    put_back(simulation, body, NO_INDEX);
}

static bool has_crossed(Simulation *simulation, SlotPair pair) {
    Crossing crossing = no_crossing;
    test_pair(simulation, pair, &crossing);
    return may_have_crossed(crossing);
}

// Crossings of walls are put right first, since that may move a container, and then crossings of
// free bodies. In the second round, `parent` holds the slot of the container that a body has left.
bool guard_listed(Simulation *simulation) {
    bool has_moved = false;
    for (int round = 0; round < 2; round++) {
        Slots *crossed = &simulation->stack;
        crossed->count = 0;
        for (size_t place = 0; place < simulation->guarded.count; place++) {
            SlotPair pair = simulation->guarded.items[place];
            RigidBody *a = rigid_at(simulation, pair.a);
            RigidBody *b = rigid_at(simulation, pair.b);
            RigidBody *mover = pair_mover(a, b);
            if ((a->is_free && b->is_free) == round && !mover->is_marked &&
                has_crossed(simulation, pair)) {
                mover->is_marked = true;
                mover->parent = round ? pair.b : NO_INDEX;
                ARRAY_APPEND(crossed, slot_of(simulation, mover));
            }
        }
        sort_slots(crossed);
        for (size_t place = 0; place < crossed->count; place++) {
            RigidBody *body = rigid_at(simulation, crossed->items[place]);
            body->is_marked = false;
            put_back(simulation, body, body->parent);
        }
        has_moved |= crossed->count > 0;
    }
    return has_moved;
}

void guard_forget_walls(Simulation *simulation) {
    SlotPairs *guarded = &simulation->guarded;
    size_t kept = 0;
    for (size_t place = 0; place < guarded->count; place++) {
        SlotPair pair = guarded->items[place];
        if (rigid_at(simulation, pair.a)->is_free && rigid_at(simulation, pair.b)->is_free) {
            guarded->items[kept++] = pair;
        }
    }
    guarded->count = kept;
}

static void list_nearby(Simulation *simulation, const RigidBody *body, bool only_smaller) {
    for (size_t place = 0; place < simulation->nearby.count; place++) {
        SlotPair pair = simulation->nearby.items[place];
        RigidBody *mover = pair_mover(rigid_at(simulation, pair.a), rigid_at(simulation, pair.b));
        // A container may have left a sleeper behind.
        if (mover->is_asleep && pair_uses_edges(mover, body)) {
            wake_after_search(simulation, mover, simulation->epoch_end);
        }
        if (!only_smaller || mover != body) {
            allocated(simulation, ARRAY_PUSH(&simulation->guarded, pair));
        }
    }
}

void guard_list_pairs(Simulation *simulation, RigidBody *body, bool only_smaller) {
    Sections sections = sections_of(simulation, body);
    for (int index = 0; index < sections.count; index++) {
        find_guarded(simulation, body, sections, index);
        list_nearby(simulation, body, only_smaller);
    }
}
