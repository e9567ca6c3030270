#include "core/narrow_phase/conservative_advancement.h"

#include "core/narrow_phase/dispatch.h"
#include "core/narrow_phase/edge_tree.h"
#include "core/narrow_phase/motion_bounds.h"

// A touch is refined until the gap is this much of the tolerance.
#define FINENESS (1.0 / 256)

enum {
    LOOK_WORK = 3,
    MOMENT_WORK = 8,
    BOX_STEPS = 8, // toward a box, before it is opened instead
    MANY_CORNERS = 32,
    CROWDED_PAIRS = 4096 // of edges, past which a turning pair is first tried as a disc
};

// The corners of one body against the edges of the other.
typedef struct {
    ImpactSearch *advance;
    RelativeMotion flight;
    const Outline *corners;
    const Outline *edges;
    double reach; // both radii and the distance
} Advancement;

// A circle fixed to the mover, round the corners of a node or, without one, a single corner.
typedef struct {
    const EdgeNode *node;
    Vector center;
    double radius;
} VertexCluster;

// Two convex things, one fixed to each body: a corner and an edge or, without those, whole hulls
// that do not turn against each other.
typedef struct {
    const Vector *corner;
    const Edge *edge;
} Encounter;

static double horizon_of(const Advancement *chase) {
    return lesser(chase->advance->until, chase->advance->impact);
}

static bool can_afford(const Advancement *chase, const RelativeState *moment, int work) {
    if (work_budget_spend(&chase->advance->budget, work)) {
        return true;
    }
    chase->advance->abandoned = lesser(chase->advance->abandoned, moment->time);
    return false;
}

static RelativeState moment_at(const Advancement *chase, double time) {
    chase->advance->budget.left -= MOMENT_WORK;
    return relative_motion_at(&chase->flight, time);
}

// Both are convex, so the line through the nearest point keeps all of one from all of the other.
static Clearance clearance_at(const Advancement *chase, const RelativeState *moment,
                              Encounter encounter) {
    if (!encounter.corner) {
        Placed holder = {chase->flight.holder->geometry, {{0, 0}, {1, 0}}};
        Placed mover = {chase->flight.mover->geometry, moment->transform};
        Separation hulls = dispatch_measure(&holder, &mover, &chase->advance->budget);
        return relative_motion_clearance(&chase->flight, moment, (Vector){0, 0}, hulls.normal,
                                         hulls.gap - chase->advance->distance, horizon_of(chase));
    }
    Vector corner = *encounter.corner;
    Separation approach =
        edge_separation(*encounter.edge, transform_apply(moment->transform, corner), 0);
    return relative_motion_clearance(&chase->flight, moment, corner, approach.normal,
                                     approach.gap - chase->reach, horizon_of(chase));
}

// From within the tolerance, goes on for as long as the two keep closing in.
static double close_in(const Advancement *chase, RelativeState moment, Encounter encounter,
                       Clearance now) {
    double fine = chase->advance->tolerance * FINENESS;
    while (now.gap > fine && now.rate < 0 && moment.time < horizon_of(chase) &&
           can_afford(chase, &moment, LOOK_WORK)) {
        double step = clearance_time(now, fine / 2);
        if (step == INFINITY) {
            step = now.rate / now.pull; // to where it turns back
        }
        RelativeState later = moment_at(chase, lesser(moment.time + step, horizon_of(chase)));
        Clearance then = clearance_at(chase, &later, encounter);
        // A step past the nearest approach, or into a mere slide, would report the touch too late.
        bool has_gained = then.rate < now.rate / 4 ? then.gap < now.gap : then.gap <= now.gap / 2;
        if (then.rate > 0 || !has_gained) {
            break;
        }
        moment = later;
        now = then;
    }
    return moment.time;
}

static void chase_encounter(const Advancement *chase, RelativeState moment, Encounter encounter) {
    ImpactSearch *advance = chase->advance;
    while (can_afford(chase, &moment, LOOK_WORK)) {
        Clearance now = clearance_at(chase, &moment, encounter);
        bool touches = now.gap <= advance->tolerance * (1 + FINENESS);
        double time = touches ? moment.time : moment.time + clearance_time(now, advance->tolerance);
        if (time > horizon_of(chase)) {
            return;
        }
        if (time == moment.time) {
            time = close_in(chase, moment, encounter, now);
            // What is still closing at the end of a stretch is taken up again by the next.
            if (time < advance->until || time == 1) {
                advance->impact = lesser(advance->impact, time);
            }
            return;
        }
        moment = moment_at(chase, time);
    }
}

// From the target's box or, if it has just one, its edge. The point may be left unset.
static Separation target_approach(const Advancement *chase, const EdgeNode *target, Vector point) {
    if (target->count == 1) {
        return edge_separation(chase->edges->edges[target->first], point, 0);
    }
    Vector offset = bounds_offset(target->bounds, point);
    return (Separation){.normal = vector_unit(offset, offset), .gap = vector_length(offset)};
}

// Moves the moment on to about when the swarm nears the target. False if that is past the horizon.
static bool nears_target(const Advancement *chase, RelativeState *moment,
                         const VertexCluster *swarm, const EdgeNode *target) {
    double reach = chase->reach + swarm->radius + 2 * chase->advance->tolerance;
    Vector extent = bounds_extent(target->bounds);
    double near = (swarm->radius + extent.x + extent.y) / 16;
    for (int step = 0; step < BOX_STEPS; step++) {
        chase->advance->budget.left -= LOOK_WORK;
        Separation approach =
            target_approach(chase, target, transform_apply(moment->transform, swarm->center));
        if (approach.gap <= reach) {
            break;
        }
        Clearance clearance =
            relative_motion_clearance(&chase->flight, moment, swarm->center, approach.normal,
                                      approach.gap, horizon_of(chase));
        double time = moment->time + clearance_time(clearance, reach);
        if (time > horizon_of(chase)) {
            return false;
        }
        if (approach.gap - reach <= near) {
            break;
        }
        *moment = moment_at(chase, time);
    }
    return true;
}

static VertexCluster swarm_of(const EdgeNode *node) {
    return (VertexCluster){node, bounds_center(node->bounds),
                           vector_length(bounds_half(node->bounds))};
}

static void chase_swarm(const Advancement *chase, const RelativeState *moment,
                        const VertexCluster *swarm, const EdgeNode *target);

static void chase_corner(const Advancement *chase, RelativeState moment, Vector corner,
                         const EdgeNode *target) {
    VertexCluster swarm = {NULL, corner, 0};
    if (moment.time <= horizon_of(chase) && nears_target(chase, &moment, &swarm, target)) {
        chase_swarm(chase, &moment, &swarm, target);
    }
}

static void chase_corners(const Advancement *chase, const RelativeState *moment,
                          const EdgeNode *leaf, const EdgeNode *target) {
    for (uint32_t index = leaf->first; index < leaf->first + leaf->count; index++) {
        Edge edge = chase->corners->edges[index];
        chase_corner(chase, *moment, edge.from, target);
        // A string's last corner starts no edge.
        if (!edge_tree_is_loop_edge(chase->corners, index) && !vector_equal(edge.from, edge.to) &&
            (index + 1 == chase->corners->edge_count ||
             !vector_equal(edge.to, chase->corners->edges[index + 1].from))) {
            chase_corner(chase, *moment, edge.to, target);
        }
    }
}

// The half that comes near sooner goes first, since a touch there may spare the other.
static void chase_halves(const Advancement *chase, const RelativeState *moment,
                         const VertexCluster swarms[2], const EdgeNode *const targets[2]) {
    RelativeState moments[2] = {*moment, *moment};
    bool nears[2];
    for (int half = 0; half < 2; half++) {
        nears[half] = nears_target(chase, &moments[half], &swarms[half], targets[half]);
    }
    int sooner = moments[1].time < moments[0].time;
    for (int turn = 0; turn < 2; turn++) {
        int half = sooner ^ turn;
        if (nears[half]) {
            chase_swarm(chase, &moments[half], &swarms[half], targets[half]);
        }
    }
}

// The box round a few long edges, such as a container's, may hold every corner of the swarm.
static void chase_edges_singly(const Advancement *chase, const RelativeState *moment,
                               const VertexCluster *swarm, const EdgeNode *leaf) {
    for (uint32_t index = leaf->first; index < leaf->first + leaf->count; index++) {
        EdgeNode single = {edge_bounds(chase->edges->edges[index]), index, 1, 0};
        RelativeState later = *moment;
        if (nears_target(chase, &later, swarm, &single)) {
            chase_swarm(chase, &later, swarm, &single);
        }
    }
}

static void chase_swarm(const Advancement *chase, const RelativeState *moment,
                        const VertexCluster *swarm, const EdgeNode *target) {
    if (moment->time >= chase->advance->impact || !can_afford(chase, moment, 1)) {
        return;
    }
    const EdgeNode *node = swarm->node;
    bool is_larger = swarm->radius * swarm->radius >= vector_square(bounds_half(target->bounds));
    if (!node_is_leaf(target) && !(node && is_larger)) {
        chase_halves(chase, moment, (VertexCluster[]){*swarm, *swarm},
                     (const EdgeNode *[]){target + 1, target + target->second_child});
    } else if (node && node->count >= MANY_CORNERS && !is_larger && target->count > 1) {
        chase_edges_singly(chase, moment, swarm, target);
    } else if (node && !node_is_leaf(node)) {
        chase_halves(chase, moment,
                     (VertexCluster[]){swarm_of(node + 1), swarm_of(node + node->second_child)},
                     (const EdgeNode *[]){target, target});
    } else if (node) {
        chase_corners(chase, moment, node, target);
    } else {
        for (uint32_t edge = target->first; edge < target->first + target->count; edge++) {
            if (moment->time < chase->advance->impact) {
                chase_encounter(chase, *moment,
                                (Encounter){&swarm->center, &chase->edges->edges[edge]});
            }
        }
    }
}

static Advancement chase_of(ImpactSearch *advance, const Path *holder, const Outline *edges,
                            const Path *mover) {
    return (Advancement){
        advance, relative_motion_between(holder, mover, advance->from, advance->until), NULL, edges,
        holder->geometry->radius + mover->geometry->radius + advance->distance};
}

static void chase_all(ImpactSearch *advance, const Path *holder, const Outline *edges,
                      const Path *mover, const Outline *corners, double from) {
    Advancement chase = chase_of(advance, holder, edges, mover);
    chase.corners = corners;
    RelativeState moment = moment_at(&chase, from);
    VertexCluster swarm = swarm_of(corners->nodes);
    if (from <= horizon_of(&chase) && nears_target(&chase, &moment, &swarm, edges->nodes)) {
        chase_swarm(&chase, &moment, &swarm, edges->nodes);
    }
}

// Until when the disc that the hub turns within is clear of the other's edges. Without this, every
// corner of a hub that spins in a tight ring would be followed past every edge of the ring.
static double hub_clear_until(ImpactSearch *advance, const Path *ring, const Outline *edges,
                              const Path *hub, const Outline *corners) {
    double square = 0;
    for (uint32_t index = 0; index < corners->edge_count; index++) {
        Edge edge = corners->edges[index];
        square = greater(square, greater(vector_square(edge.from), vector_square(edge.to)));
    }
    ImpactSearch trial = *advance;
    trial.budget.left -= corners->edge_count;
    Advancement chase = chase_of(&trial, ring, edges, hub);
    chase.reach += sqrt(square) + 2 * advance->tolerance;
    chase_corner(&chase, moment_at(&chase, advance->from), (Vector){0, 0}, edges->nodes);
    advance->budget = trial.budget;
    return lesser(trial.impact, trial.abandoned);
}

static void advance_corners(ImpactSearch *advance, const Path *a, const Path *b) {
    bool swaps = geometry_is_disc(a->geometry) == geometry_is_disc(b->geometry)
                     ? a->geometry->size < b->geometry->size
                     : geometry_is_disc(a->geometry);
    const Path *large = swaps ? b : a;
    const Path *small = swaps ? a : b;
    EdgeTreeStorage rooms[2];
    const Outline *of_large = edge_tree_of(large->geometry, &rooms[0]);
    const Outline *of_small = edge_tree_of(small->geometry, &rooms[1]);
    bool is_disc = geometry_is_disc(small->geometry);
    double from = advance->from;
    if (!is_disc && (a->rotation != 0 || b->rotation != 0) &&
        (uint64_t)of_large->edge_count * of_small->edge_count > CROWDED_PAIRS) {
        from = hub_clear_until(advance, large, of_large, small, of_small);
    }
    if (from > advance->until) {
        return;
    }
    chase_all(advance, large, of_large, small, of_small, from);
    // A disc's centre has now been tried against every edge, ends included.
    if (!is_disc) {
        chase_all(advance, small, of_small, large, of_large, from);
    }
}

void advance_pair(ImpactSearch *advance, const Path *a, const Path *b) {
    if (a->rotation == b->rotation && a->geometry->point_count > 1 &&
        b->geometry->point_count > 1) {
        Advancement chase = chase_of(advance, a, NULL, b);
        chase_encounter(&chase, moment_at(&chase, advance->from), (Encounter){NULL, NULL});
    } else {
        advance_corners(advance, a, b);
    }
}
