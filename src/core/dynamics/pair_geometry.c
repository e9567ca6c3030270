// Sets up the manifold queries of rigid bodies, and bounds their relative motion.
#include "core/dynamics/pair_geometry.h"

#include "core/manifold/convex_manifold.h"
#include "core/manifold/edge_cursor.h"

// A hop of less than this share of the scale is low.
#define LOW_HOP 0.1

// Once the budget is spent, manifolds are sought along this many radii of the moving body's path,
// and within a margin of this share of that distance.
#define SHORT_LOOK_AHEAD 2.0
#define SHORT_MARGIN 0.5

enum { QUERY_WORK = 60, CANDIDATE_WORK = 4 };

const PairRule *pair_rule_find(Simulation *simulation, uint32_t group_a, uint32_t group_b) {
    const Materials *materials = simulation->materials;
    Rule rule = rules_find(simulation->filter, group_a, group_b);
    const Friction *friction = materials_friction(materials, group_a, group_b);
    double belt_speed =
        materials_of(materials, group_a)->belt_speed + materials_of(materials, group_b)->belt_speed;
    PairRule *cached = &simulation->rules[(group_a * 9 + group_b) % CACHED_RULES];
    *cached = (PairRule){hash_key(group_a, group_b) + 1,
                         rule.response,
                         {(float)rule.restitution, friction ? (float)friction->sliding : 0,
                          friction ? (float)friction->rolling : 0, (float)belt_speed}};
    simulation->can_bounce |= rule.restitution > 0;
    return cached;
}

static bool is_free(const Simulation *simulation, uint32_t slot) {
    if (!bodies_have(simulation->bodies, slot, BODY_DYNAMIC)) {
        return false;
    }
    const RigidBody *body = rigid_at(simulation, slot);
    return !body->is_motor || body->hand;
}

bool pair_is_solid(Simulation *simulation, SlotPair pair) {
    const Geometry *a = simulation->bodies->records.items[pair.a].geometry;
    const Geometry *b = simulation->bodies->records.items[pair.b].geometry;
    return pair_rule(simulation, pair)->response == RESPONSE_BOUNCE &&
           (is_free(simulation, pair.a) || is_free(simulation, pair.b)) && a->form != FORM_EMPTY &&
           b->form != FORM_EMPTY && a->size + b->size > 0;
}

// A wall counts for more, since its outline can be used as it is.
static double bulk_of(const RigidBody *body) {
    return body->morph ? INFINITY : body->size * (body->is_free ? 1.0 : 2.0);
}

static void need_shape(Simulation *simulation, RigidBody *body) {
    if (!body->shape) {
        body->shape = solid_shape_of(body->geometry);
        allocated(simulation, body->shape);
    }
}

SlotPair pair_order(Simulation *simulation, SlotPair pair) {
    double first = bulk_of(store_meet(simulation, pair.a));
    double second = bulk_of(store_meet(simulation, pair.b));
    if (first > second || (first == second && pair.a > pair.b)) {
        pair = (SlotPair){pair.b, pair.a};
    }
    RigidBody *a = rigid_at(simulation, pair.a);
    RigidBody *b = rigid_at(simulation, pair.b);
    need_shape(simulation, a);
    if (!b->shape && !pair_uses_edges(a, b)) {
        need_shape(simulation, b);
    }
    return pair;
}

// Only a body with holes asks about the other's parts.
static double smallest_part_of(RigidBody *body, const RigidBody *asker) {
    if (!asker->shape || asker->shape->hole_size == 0) {
        return INFINITY;
    }
    if (isnan(body->smallest_part)) {
        body->smallest_part = (float)geometry_smallest_part(body->geometry);
    }
    return body->smallest_part;
}

Pieces pair_pieces(RigidBody *a, RigidBody *b) {
    return solid_shape_pieces(a->shape, smallest_part_of(b, a));
}

double pair_skin(const RigidBody *a, const RigidBody *b) {
    return greater(LEAST_THICKNESS * pair_scale(a, b) - a->shape->core_radius - b->geometry->radius,
                   0);
}

// The velocity of A's centroid in the frame that turns with B.
static Vector relative_velocity(const PairFrame *frame, Vector centroid) {
    const RigidBody *a = frame->a;
    const RigidBody *b = frame->b;
    Twist of_a = {body_velocity_at(a, frame->time), body_visible_spin(a)};
    Twist of_b = {body_velocity_at(b, frame->time), body_visible_spin(b)};
    return vector_subtract(twist_at(of_a, centroid),
                           twist_at(of_b, vector_subtract(centroid, frame->offset)));
}

// How far A may stray from a straight line in B's frame, through acceleration and rotation.
static double straying(const RigidBody *a, const RigidBody *b, double travel, double span) {
    Vector acceleration = vector_absolute(vector_subtract(a->acceleration, b->acceleration));
    double turn = fabs(body_visible_spin(b)) * span;
    double own_turn = a->is_symmetric ? 0 : fabs(a->spin - body_visible_spin(b)) * span;
    return (acceleration.x + acceleration.y) * span * span / 2 + lesser(turn, 2) * travel +
           lesser(own_turn, 2) * a->radius;
}

double pair_travel(const Simulation *simulation, const RigidBody *a, const RigidBody *b,
                   double time, double span) {
    Vector velocity = vector_subtract(body_velocity_at(a, time), body_velocity_at(b, time));
    double speed = vector_length(velocity);
    if (body_visible_spin(b) != 0) {
        Vector offset =
            offset_between(simulation, body_position_at(a, time), body_position_at(b, time));
        speed +=
            fabs(b->spin) * (torus_wraps(torus_of(simulation)) ? b->radius : vector_length(offset));
    }
    return speed * span + straying(a, b, speed * span, span);
}

static double outline_distance(Simulation *simulation, RigidBody *a, const RigidBody *b,
                               Vector place) {
    WallDistance *known = &a->walls[slot_of(simulation, b) % 2];
    if (known->version == b->version) {
        double square = vector_square(vector_subtract(place, known->place));
        if (known->distance > 0 && 4 * square < known->distance * known->distance) {
            return known->distance * (1 - FLT_EPSILON) - sqrt(square);
        }
    }
    EdgeTreeStorage storage;
    const Outline *outline = edge_tree_of(b->geometry, &storage);
    double distance = edge_tree_closest(outline, place, &simulation->budget).distance;
    *known = (WallDistance){place, (float)(distance - b->geometry->radius), b->version};
    return distance - b->geometry->radius;
}

static double local_distance(Simulation *simulation, RigidBody *a, const RigidBody *b,
                             Vector place) {
    Vector outside = bounds_offset(b->geometry->bounds, place);
    double to_bounds = vector_is_zero(outside) ? 0 : vector_length(outside);
    if (pair_uses_edges(a, b) && to_bounds < b->geometry->size / 8) {
        return outline_distance(simulation, a, b, place);
    }
    a->walls[slot_of(simulation, b) % 2] = (WallDistance){place, (float)to_bounds, b->version};
    return to_bounds;
}

double pair_core_distance(Simulation *simulation, RigidBody *a, RigidBody *b, Vector local,
                          double time) {
    Transform frame = body_transform_at(b, time);
    Vector core = a->is_symmetric ? body_position_at(a, time)
                                  : transform_apply(body_transform_at(a, time), local);
    const Torus *torus = torus_of(simulation);
    if (!torus_wraps(torus)) {
        return local_distance(simulation, a, b, transform_undo(frame, core));
    }
    // The copies that are left out are further away than `reach`.
    double reach = 0.25 / greater(simulation->space->inverse.x, simulation->space->inverse.y);
    Tiling copies =
        tiling_near(torus, (Bounds){core, core}, placed_bounds(&(Placed){b->geometry, frame}),
                    (Vector){reach, reach});
    double least = reach;
    Vector shift;
    for (uint32_t index = 0; index < 2 * LIMIT_COPIES && tiling_shift(&copies, index, &shift);
         index++) {
        Vector place = transform_undo(frame, vector_subtract(core, shift));
        least = lesser(least, local_distance(simulation, a, b, place));
    }
    return least;
}

// This reads neither geometry, which in a large world would miss the cache.
Manifold disc_manifold(const PairFrame *frame) {
    const Convex disc = {.points = &(Vector){0, 0}, .count = 1, .radius = frame->a->disc_radius};
    Manifold manifold;
    circle_manifold(&disc, frame->offset, frame->b->disc_radius, &manifold);
    return manifold;
}

// How far ahead manifolds are sought. A long path passes many edges, and many copies on a torus, so
// it is cut short once the budget is spent. The guard still covers all of it. Two discs cost little
// on any path.
static double look_ahead(const Simulation *simulation, const PairFrame *frame) {
    RigidBody *a = frame->a;
    RigidBody *b = frame->b;
    if (!work_budget_is_spent(&simulation->budget) ||
        (a->is_symmetric && b->is_symmetric &&
         !may_meet_two_copies(simulation, a, b, frame->time))) {
        return INFINITY;
    }
    return SHORT_LOOK_AHEAD * greater(pair_mover(a, b)->radius, frame->scale);
}

// Concave bodies that overlap deeply could interlock, so their convex hulls are parted instead.
void pair_manifolds(Simulation *simulation, const PairFrame *frame, double span, double margin,
                    Manifolds *found) {
    RigidBody *a = frame->a;
    RigidBody *b = frame->b;
    if (span == 0 && pair_is_discs(simulation, a, b, frame->time)) {
        found->items[0] = disc_manifold(frame);
        found->count = found->items->gaps[0] <= margin;
        found->is_deep = false;
        return;
    }
    double ahead = look_ahead(simulation, frame);
    bool uses_edges = pair_uses_edges(a, b);
    ManifoldQuery query = {.a = {a->geometry, a->shape,
                                 body_frame(a, (Vector){0, 0}, body_rotation_at(a, frame->time)),
                                 smallest_part_of(a, b), NULL, 0, 0},
                           .b = {b->geometry, uses_edges ? NULL : b->shape,
                                 body_frame(b, frame->offset, body_rotation_at(b, frame->time)),
                                 smallest_part_of(b, a), NULL, 0, 0},
                           .torus = torus_of(simulation),
                           .scale = frame->scale,
                           .skin = pair_skin(a, b),
                           .budget = &simulation->budget};
    if (b->morph) {
        query.b.moves = b->morph->moves.items;
        query.b.phase = morph_phase(simulation, b, frame->time);
        query.b.longest_move = b->morph->base ? b->morph->longest_move : 0;
        query.flow_share = b->morph->base ? span / step_length(simulation) : 0;
    }
    Vector centroid = transform_apply(query.a.transform, a->shape->mass.centroid);
    query.travel = vector_scale(relative_velocity(frame, centroid), span);
    query.margin = margin + straying(a, b, fabs(query.travel.x) + fabs(query.travel.y), span);
    query.travel = limited(query.travel, ahead);
    query.margin = lesser(query.margin, SHORT_MARGIN * ahead);
    simulation->work.manifolds++;
    query.stops_if_deep =
        !pair_is_guarded(a, b) && a->shape->pieces.count + b->shape->pieces.count > 2;
    manifolds_find(&query, found);
    if (query.stops_if_deep && found->is_deep) {
        manifolds_find_of_hulls(&query, found);
    }
}

double manifold_sweep_speed(const Simulation *simulation, const RigidBody *b,
                            const Manifold *manifold) {
    return b->morph && b->morph->base
               ? -vector_dot(manifold->flow, manifold_direction(manifold)) / step_length(simulation)
               : 0;
}

double manifold_flow_speed(const Simulation *simulation, const PairFrame *frame,
                           const Manifold *manifold) {
    if (!frame->b->morph) {
        return 0;
    }
    double advance = -vector_dot(manifold->flow, manifold_direction(manifold));
    return morph_speed(frame->b->morph, advance, frame->a->geometry) *
           simulation->step.pose_speed_factor;
}

// The gap is that of the anchor in the frame of the reference body, so its second derivative has
// centripetal and Coriolis terms.
static void add_gap_motion(const PairFrame *frame, const Manifold *manifold, int point,
                           PointMotion *motion) {
    const RigidBody *incident = manifold->a_is_reference ? frame->b : frame->a;
    const RigidBody *reference = manifold->a_is_reference ? frame->a : frame->b;
    Vector from_b =
        vector_subtract(manifold->anchors[point], vector_add(frame->offset, manifold->shift));
    Vector arm = manifold->a_is_reference ? from_b : manifold->anchors[point];
    Vector reach = manifold->a_is_reference ? manifold->anchors[point] : from_b;
    double spin = body_visible_spin(incident);
    double frame_spin = body_visible_spin(reference);
    Vector velocity = vector_subtract(
        twist_at((Twist){body_velocity_at(incident, frame->time), spin}, arm),
        twist_at((Twist){body_velocity_at(reference, frame->time), frame_spin}, reach));
    Vector acceleration = vector_subtract(
        vector_add_scaled(incident->acceleration, arm, -spin * spin),
        vector_add_scaled(reference->acceleration, reach, -frame_spin * frame_spin));
    acceleration = vector_add_scaled(acceleration, vector_left(velocity), -2 * frame_spin);
    double passing = vector_cross(manifold->normal, velocity);
    motion->closing = -vector_dot(velocity, manifold->normal);
    motion->bending = point == 0 ? -manifold_curvature(manifold) * passing * passing : 0;
    motion->pressing = motion->bending - vector_dot(acceleration, manifold->normal);
}

// Besides gravity, a concave or a turning wall can keep pressing on a body. That stops only a hop
// that would also be low, or a fast ball could not bounce about in a ring.
static double least_hop(const PairFrame *frame, const PointMotion *motion) {
    const RigidBody *wall = frame->a->is_free ? frame->b : frame->a;
    double weight =
        vector_dot(vector_subtract(frame->a->acceleration, frame->b->acceleration), motion->normal);
    double pressing = !wall->is_free && body_visible_spin(wall) != 0 ? motion->pressing
                                                                     : weight + motion->bending;
    double low = pressing > weight && pressing > 0
                     ? lesser(HOP_SECONDS * pressing, sqrt(2 * pressing * LOW_HOP * frame->scale))
                     : 0;
    return greater(HOP_SECONDS * lesser(weight, pressing), low);
}

PointMotion point_motion(const Simulation *simulation, const PairFrame *frame,
                         const Manifold *manifold, int point) {
    PointMotion motion = {.normal = manifold_direction(manifold),
                          .arm_a = manifold_point(manifold, point),
                          .gap = manifold->gaps[point]};
    motion.arm_b = vector_subtract(motion.arm_a, vector_add(frame->offset, manifold->shift));
    add_gap_motion(frame, manifold, point, &motion);
    motion.least_hop = least_hop(frame, &motion);
    Vector approach =
        vector_subtract(twist_at(body_surface_twist(frame->a, frame->time), motion.arm_a),
                        twist_at(body_surface_twist(frame->b, frame->time), motion.arm_b));
    motion.closing += manifold_sweep_speed(simulation, frame->b, manifold);
    motion.speed =
        vector_dot(approach, motion.normal) + manifold_flow_speed(simulation, frame, manifold);
    motion.slip = vector_cross(motion.normal, approach) + frame->a->material->belt_speed +
                  frame->b->material->belt_speed;
    return motion;
}

// The circle round a long wall holds much that is far from it.
static bool is_clear_of_box(const Simulation *simulation, const Proxy *proxy, Circle circle) {
    if (proxy->radius <= 4 * circle.radius || torus_wraps(torus_of(simulation))) {
        return false;
    }
    Vector offset = {proxy->x - circle.x, proxy->y - circle.y};
    Vector local = vector_absolute(rotation_undo(rotation_from_degrees(proxy->angle), offset));
    return greater(local.x - proxy->half_width, local.y - proxy->half_height) >
           circle.radius + proxy_padding(proxy, simulation->space) + proxy->slop +
               proxy->radius * PROXY_RELATIVE_MARGIN * (1 + fabsf(proxy->angle) / 1000);
}

static Circle search_circle(const Simulation *simulation, uint32_t slot, Vector center,
                            double reach) {
    Circle circle = {(float)center.x, (float)center.y, (float)reach * (1 + PROXY_RELATIVE_MARGIN),
                     slot};
    circle.radius += rounding_at(circle.x, circle.y) + simulation->space->padding;
    return circle;
}

void gather_nearby(Simulation *simulation, Vector center, double reach) {
    simulation->has_failed =
        simulation->has_failed ||
        !broad_phase_near(simulation->broad, simulation->bodies, simulation->space,
                          search_circle(simulation, 0, center, reach), &simulation->gathered,
                          simulation->problem) ||
        !allocated(simulation, ARRAY_RESERVE(&simulation->nearby, simulation->gathered.count));
    simulation->budget.left -= QUERY_WORK;
}

// The grids give more than was asked for, and what they add depends on their history. So the
// proxies decide. No branch depends on them.
static void keep_overlapping(Simulation *simulation, Circle circle) {
    const Proxy *proxies = simulation->bodies->proxies.items;
    const Space space = *simulation->space;
    const SlotPairs gathered = simulation->gathered;
    SlotPair *end = simulation->nearby.items;
    for (size_t place = 0; place < gathered.count; place++) {
        uint32_t other = gathered.items[place].b;
        const Proxy *proxy = &proxies[other];
        Vector offset = {proxy->x - circle.x, proxy->y - circle.y};
        offset = RARELY(space.size.x + space.size.y > 0) ? space_shortest(&space, offset) : offset;
        double distance = circle.radius + proxy->radius + proxy_padding(proxy, &space);
        *end = (SlotPair){circle.slot, other};
        end += (other != circle.slot) & (vector_square(offset) <= distance * distance);
    }
    simulation->nearby.count = (size_t)(end - simulation->nearby.items);
}

// The circle round a long path holds much that is far from it. What the path may pass twice on a
// torus is kept.
static void keep_along_path(Simulation *simulation, const SearchRegion *region) {
    const Space *space = simulation->space;
    const Edge path = {vector_negate(region->half), region->half};
    double most_reach = 0.5 / greater(space->inverse.x, space->inverse.y) - vector_length(path.to);
    SlotPairs *nearby = &simulation->nearby;
    size_t kept = 0;
    for (size_t place = 0; place < nearby->count; place++) {
        SlotPair pair = nearby->items[kept] = nearby->items[place];
        const Proxy *proxy = &simulation->bodies->proxies.items[pair.b];
        Vector offset =
            space_shortest(space, vector_subtract((Vector){proxy->x, proxy->y}, region->center));
        double reach = region->radius + proxy->radius + proxy_padding(proxy, space) +
                       region->spread * bodies_have(simulation->bodies, pair.b, BODY_DYNAMIC);
        kept += reach >= most_reach || vector_square(edge_offset(path, offset)) <= reach * reach;
    }
    simulation->budget.left -= CANDIDATE_WORK * (int64_t)(nearby->count - kept);
    nearby->count = kept;
}

void keep_nearby(Simulation *simulation, uint32_t slot, const SearchRegion *region) {
    SlotPairs *nearby = &simulation->nearby;
    const Bodies *bodies = simulation->bodies;
    nearby->count = 0;
    if (simulation->has_failed) {
        return;
    }
    Circle circle = search_circle(simulation, slot, region->center, region->reach);
    keep_overlapping(simulation, circle);
    if (region->reach > FAST_PATH * region->radius) {
        keep_along_path(simulation, region);
    }
    size_t kept = 0;
    for (size_t place = 0; place < nearby->count; place++) {
        SlotPair pair = nearby->items[place];
        if (is_clear_of_box(simulation, &bodies->proxies.items[pair.b], circle) ||
            !bodies_have(bodies, pair.b, BODY_PRESENT)) {
            continue;
        }
        simulation->budget.left -= CANDIDATE_WORK;
        bool are_discs = bodies_have(bodies, pair.b, BODY_DYNAMIC) &&
                         rigid_at(simulation, slot)->is_disc &&
                         rigid_at(simulation, pair.b)->is_disc;
        if (are_discs ? pair_rule(simulation, pair)->response == RESPONSE_BOUNCE
                      : pair_is_solid(simulation, pair)) {
            nearby->items[kept++] = pair;
        } else if (pair_rule(simulation, pair)->response != RESPONSE_IGNORE) {
            allocated(simulation, ARRAY_PUSH(&simulation->others, pair));
        }
    }
    nearby->count = kept;
}
