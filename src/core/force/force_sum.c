// A few outlines are each measured against whole batches of targets. All other sources are summed
// as discs, and their true shapes are measured for as many near pairs as the limits allow.
#include "core/force/force_sum.h"

// What one rule may do: so much in all, and so much more for each target.
typedef struct {
    size_t in_all;
    size_t for_each;
} Allowance;

static const Allowance OUTLINE_PAIRS = {100000, 64};
static const Allowance DISC_PAIRS = {250000, 180};
static const Allowance EXACT_PAIRS = {10000, 16};

// Putting an outline in a table pays if it has no more than so many edges for each target.
enum { EDGES_FOR_A_TARGET = 16 };

static size_t for_one_target(const Summation *sum, Allowance allowance) {
    return allowance.for_each + allowance.in_all / sum->targets.list.count;
}

// By Newton's method, because the platforms' cbrt functions differ in the last bits.
static double cube_root(double value) {
    int exponent;
    frexp(value, &exponent);
    double root = ldexp(1, exponent / 3);
    for (int round = 0; round < 8; round++) {
        root = (2 * root + value / (root * root)) / 3;
    }
    return value > 0 ? root : 0;
}

// The distance at which the pull of an orbit stops growing, however small the bodies are. A
// circular orbit of this radius turns by a radian in each step. Steps cannot follow a tighter one,
// and would fling the body away. Nor may the pull exceed the limit on numbers.
static double tightest_orbit(const Force *force, double seconds) {
    double strength = fabs(force->strength);
    return greater(cube_root(strength * seconds * seconds), sqrt(strength / LIMIT_NUMBER));
}

static bool add_outline(Summation *sum, ForceJob job, const SourceDisc *disc) {
    const ForceSource *source = disc->source;
    if (!outline_table_reserve(&sum->table, source->placed.geometry)) {
        return false;
    }
    Vector half = bounds_half(placed_bounds(&source->placed));
    double range = job.force->range + rounding_at(disc->x, disc->y);
    bool is_filled = false;
    const PointNode *node = sum->targets.tree.nodes.items;
    for (const PointNode *end = node + node->size; node < end;) {
        Vector offset = space_shortest(job.space, vector_subtract(node->center, source->center));
        Vector gaps = vector_subtract(vector_absolute(offset), vector_add(half, node->half));
        bool is_in_reach = gaps_square(gaps) <= (range + node->largest) * (range + node->largest);
        // Far from the outline, few of its edges are nearest to any point of even a large box.
        bool is_batch = node->size == 1 || (node->count <= LARGEST_BATCH &&
                                            2 * gaps_square(gaps) > vector_square(node->half));
        if (is_in_reach && is_batch) {
            if (!is_filled) {
                outline_table_fill(&sum->table, source);
                is_filled = true;
            }
            job.batch = node;
            sum->kernel->add_outline(&job, disc, &sum->table, half);
            sum->pairs += node->count;
        }
        node += is_in_reach && !is_batch ? 1 : node->size;
    }
    return true;
}

// True shapes are measured for all pairs in range or, if those are too many, for the pairs whose
// bounding circles touch, or else for none.
static float choose_near_gap(Summation *sum, const ForceJob *job) {
    const SourceDiscs *discs = &sum->discs;
    size_t allowed = for_one_target(sum, EXACT_PAIRS) * job->batch->count;
    const float gaps[] = {(float)job->force->range, 0};
    for (size_t index = 0; index < COUNT_OF(gaps); index++) {
        size_t near =
            sum->kernel->count_near(job, discs->listed.items, discs->listed.count, gaps[index]);
        if (near <= allowed) {
            sum->exact_pairs += near;
            return near > 0 ? gaps[index] : -1;
        }
    }
    return -1;
}

// Many sources raise the allowance too, since each must be looked at anyway.
static void add_discs(Summation *sum, ForceJob job, bool are_exact) {
    SourceDiscs *discs = &sum->discs;
    Allowance pairs = {DISC_PAIRS.in_all + DISC_PAIRS.for_each * discs->discs.count,
                       DISC_PAIRS.for_each};
    size_t allowed = for_one_target(sum, pairs);
    source_discs_sort(discs);
    const PointNode *root = sum->targets.tree.nodes.items;
    for (job.batch = root; job.batch < root + root->size; job.batch++) {
        if (job.batch->size == 1) {
            source_discs_list(discs, &job, allowed);
            sum->kernel->add_discs(&job, discs->listed.items, discs->listed.count,
                                   are_exact ? -1 : choose_near_gap(sum, &job));
            sum->pairs += discs->listed.count * job.batch->count;
        }
    }
}

static bool has_few_outlines(const Summation *sum) {
    size_t count = 0;
    for (size_t place = 0; place < sum->sources.count; place++) {
        count += sum->sources.items[place].placed.geometry->form != FORM_DISC;
    }
    return count <= for_one_target(sum, OUTLINE_PAIRS);
}

static bool suits_table(const Summation *sum, const ForceSource *source, const Torus *torus) {
    const Geometry *geometry = source->placed.geometry;
    return geometry->form != FORM_DISC &&
           geometry_edge_count(geometry) <= EDGES_FOR_A_TARGET * sum->targets.list.count &&
           outline_table_accepts(&source->placed, torus);
}

bool force_sum_add(Summation *sum, const Force *force, const Torus *torus, const Space *space,
                   double seconds) {
    if (!source_discs_reset(&sum->discs, sum->sources.count)) {
        return false;
    }
    sum->kernel = sum->kernel ? sum->kernel : force_kernel(MOST_LANES);
    ForceJob job = {force, torus, space, &sum->targets, NULL};
    double closest = force->kind == FORCE_ORBIT ? tightest_orbit(force, seconds) : 0;
    bool uses_tables = force->kind != FORCE_ORBIT && has_few_outlines(sum);
    bool are_exact = true;
    for (size_t place = 0; place < sum->sources.count; place++) {
        SourceDisc disc = source_disc_from(force, &sum->sources.items[place], closest);
        if (!uses_tables || !suits_table(sum, disc.source, torus)) {
            disc.is_inexact |= !sum->targets.are_discs && force->kind != FORCE_WIND;
            are_exact &= !disc.is_inexact;
            source_discs_add(&sum->discs, disc);
        } else if (!add_outline(sum, job, &disc)) {
            return false;
        }
    }
    if (sum->discs.discs.count > 0) {
        add_discs(sum, job, are_exact);
    }
    return true;
}

void force_sum_free(Summation *sum) {
    ARRAY_FREE(&sum->sources);
    force_targets_free(&sum->targets);
    source_discs_free(&sum->discs);
    outline_table_free(&sum->table);
}
