// Time dilation. The pairs that a body may meet in an epoch grow with the square of its speed, and
// every pair with a wall must be guarded. So a step whose fast bodies would bring more pairs than
// it can afford plays less of the world's time. No velocity changes, so no energy is lost.
//
// The work is found by Monte Carlo estimation over the pairs, before the broad phase runs.
#include "core/dynamics/pair_search.h"

#include "core/base/random.h"
#include "core/base/sort.h"
#include "core/dynamics/pair_geometry.h"
#include "core/dynamics/trajectory.h"

// Averaged over all directions, two free bodies are listed as near if this share of their relative
// speed would close their gap.
#define MEAN_CLOSING 0.7

// This is about what a pair costs in all the phases of an epoch together. A pair of free bodies
// costs the first as a candidate, and the second too if they may touch.
enum { CANDIDATE_WORK = 4, NEAR_WORK = 120 };

// A wall costs the first as a candidate, and may add one of the others.
enum { WALL_WORK = 20, PATH_WORK = 300, GUARDED_WORK = 40 };

// The fast bodies' pairs may take so much work in an epoch, and more for each awake body.
enum { AFFORDABLE_WORK = 240000, AFFORDABLE_BODY_WORK = 700 };

// It takes about DECISIVE_SAMPLES samples to show that a step is too costly.
enum { DECISIVE_SAMPLES = 8, MOST_SAMPLES = 8192, MOST_COSTS = 1024 };

// A sampled pair costs this work in any epoch that is longer than `span` seconds.
typedef struct {
    float span;
    float work;
} SampledCost;

typedef struct {
    double span; // of the coming epoch
    Random random;
    size_t drawn; // pairs
    size_t count;
    SampledCost costs[MOST_COSTS];
} Estimate;

static void add_cost(Estimate *estimate, double gap, double speed, float work) {
    if (gap < speed * estimate->span) {
        assert(estimate->count < MOST_COSTS);
        estimate->costs[estimate->count++] = (SampledCost){(float)(gap / speed), work};
    }
}

// How fast the body's leeway grows with the epoch.
static double leeway_rate(const RigidBody *body, double span) {
    return body->agitation + vector_length(body->force) * span / 2;
}

// How fast the radius of the body's proxy grows with the epoch.
static double proxy_rate(const RigidBody *body, double span) {
    return vector_length(body->velocity) / 2 + leeway_rate(body, span);
}

// A pair may be drawn with either body first, so it counts only when the faster one is. Two bodies
// whose velocities have just changed may soon approach each other by as much.
static void add_free_pair(Estimate *estimate, const RigidBody *a, const RigidBody *b, double gap) {
    double span = estimate->span;
    double own = proxy_rate(a, span);
    double other = proxy_rate(b, span);
    if (own > other || (own == other && a < b)) {
        double closing = MEAN_CLOSING * vector_length(vector_subtract(a->velocity, b->velocity)) +
                         (vector_length(a->force) + vector_length(b->force)) * span / 2;
        add_cost(estimate, gap, own + other, CANDIDATE_WORK);
        add_cost(estimate, gap, greater(closing, lesser(a->agitation, b->agitation)), NEAR_WORK);
    }
}

// A wall beside the path gets manifolds. Any other within the leeway is only guarded.
static void add_wall(Estimate *estimate, const RigidBody *body, Vector offset, double radii,
                     double gap) {
    double spread = leeway_rate(body, estimate->span);
    Edge path = {{0, 0}, vector_scale(body->velocity, estimate->span)};
    double detour = lesser(spread * estimate->span, FURTHEST_DETOUR * radii);
    add_cost(estimate, gap, proxy_rate(body, estimate->span), WALL_WORK);
    if (edge_distance(path, offset) - radii < detour) {
        add_cost(estimate, gap, vector_length(body->velocity) + spread, PATH_WORK);
    } else {
        add_cost(estimate, gap, spread, GUARDED_WORK);
    }
}

// The gap is measured to B's bounding box. A wall that is near already does not count, since no
// dilation would spare its work. Any other gap counts as at least FAST_PATH radii, so that dilation
// never brings the bodies to a standstill.
static void add_pair(Simulation *simulation, Estimate *estimate, SlotPair pair) {
    const RigidBody *a = rigid_at(simulation, pair.a);
    Placed b = trajectory_end(simulation, pair.b);
    Vector center = bounds_center(b.geometry->bounds);
    Vector offset = offset_between(simulation, a->position, transform_apply(b.transform, center));
    Vector local = vector_subtract(center, rotation_undo(b.transform.rotation, offset));
    double gap = vector_length(bounds_offset(b.geometry->bounds, local)) - (1 + MARGIN) * a->radius;
    bool is_free = is_awake_and_free(simulation, pair.b);
    if (!(gap > 0 || is_free) || !pair_is_solid(simulation, pair)) {
        return;
    }
    gap = greater(gap, FAST_PATH * (a->radius > 0 ? a->radius : b.geometry->bounding_radius));
    if (is_free) {
        add_free_pair(estimate, a, rigid_at(simulation, pair.b), gap);
    } else {
        add_wall(estimate, a, offset, a->radius + b.geometry->bounding_radius, gap);
    }
}

// Pairs a fast body with any other, until so many have been drawn or the estimate is full.
static void sample_pairs(Simulation *simulation, Estimate *estimate, size_t total) {
    const Bodies *bodies = simulation->bodies;
    const Slots *fast = &simulation->stack;
    for (; estimate->drawn < total && estimate->count + 2 <= MOST_COSTS; estimate->drawn++) {
        uint32_t a = fast->items[random_below(&estimate->random, (uint32_t)fast->count)];
        uint32_t b = random_below(&estimate->random, (uint32_t)bodies->records.count);
        if (a != b && bodies_have(bodies, b, BODY_PRESENT)) {
            add_pair(simulation, estimate, (SlotPair){a, b});
        }
    }
}

static bool is_sooner(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const SampledCost *)a)->span < ((const SampledCost *)b)->span;
}

// The longest epoch in which the mean pair has no more than this work.
static double longest_span(Estimate *estimate, double per_pair) {
    sort_items(estimate->costs, estimate->count, sizeof(SampledCost), is_sooner, NULL);
    double affordable = per_pair * (double)estimate->drawn;
    double work = 0;
    for (size_t place = 0; place < estimate->count; place++) {
        work += estimate->costs[place].work;
        if (work > affordable) {
            return estimate->costs[place].span;
        }
    }
    return estimate->span;
}

static size_t list_fast_bodies(Simulation *simulation) {
    simulation->stack.count = 0;
    for (size_t place = 0; place < simulation->awake.count; place++) {
        uint32_t slot = simulation->awake.items[place].slot;
        const RigidBody *body = rigid_at(simulation, slot);
        if (is_fast(body) && body->is_free && body->is_solid) {
            ARRAY_APPEND(&simulation->stack, slot);
        }
    }
    return simulation->stack.count;
}

double dilation_share(Simulation *simulation) {
    double affordable = AFFORDABLE_WORK + AFFORDABLE_BODY_WORK * (double)simulation->awake.count;
    double pairs = (double)list_fast_bodies(simulation) * (double)simulation->bodies->records.count;
    double excess = pairs * (CANDIDATE_WORK + NEAR_WORK) / affordable;
    if (excess <= 1 || is_paused(simulation)) {
        return 1;
    }
    Estimate estimate;
    estimate.span = lesser(simulation->step.seconds - simulation->epoch_end,
                           simulation->time_share * EPOCH_SUBSTEPS / SUBSTEP_RATE);
    estimate.random = (Random){0};
    estimate.drawn = estimate.count = 0;
    size_t total = (size_t)lesser(2 * DECISIVE_SAMPLES * excess, MOST_SAMPLES);
    // In most steps, a quarter of the samples is enough to show that no dilation is needed.
    sample_pairs(simulation, &estimate, total / 4);
    if (estimate.count <= DECISIVE_SAMPLES / 2 ||
        longest_span(&estimate, affordable / 2 / pairs) == estimate.span) {
        return 1;
    }
    sample_pairs(simulation, &estimate, total);
    double span = longest_span(&estimate, affordable / pairs);
    return clamp(span / estimate.span, SHORTEST_STEP / simulation->step.seconds, 1);
}
