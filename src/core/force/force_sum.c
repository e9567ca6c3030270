// Outlines are each measured against whole batches of targets, unless they reach too many. All
// other sources are summed as discs, and their true shapes are measured for as many near pairs as
// the limits allow.
#include "core/force/force_sum.h"

// What one rule may do: so much in all, and so much more for each target.
typedef struct {
    size_t in_all;
    size_t for_each;
} Allowance;

static const Allowance OUTLINE_PAIRS = {300000, 128};
static const Allowance DISC_PAIRS = {250000, 180};
static const Allowance EXACT_PAIRS = {10000, 16};

// A target that is not a disc counts as so many against an outline, as its extent is measured too.
enum { COST_OF_EXTENT = 3 };

// Putting an outline in a table pays if it has no more than so many edges for each target.
enum { EDGES_FOR_A_TARGET = 16 };

static size_t for_one_target(const Summation *sum, Allowance allowance) {
    return allowance.for_each + allowance.in_all / sum->targets.list.count;
}

// Returns the first batch of targets, from this node on, that an outline with bounds of this half
// size may reach. Returns NULL if there is none.
static const PointNode *next_batch(const ForceJob *job, const PointNode *node, Vector center,
                                   Vector half) {
    const PointNode *root = job->targets->tree.nodes.items;
    double range = job->force->range + rounding_at((float)center.x, (float)center.y);
    while (node < root + root->size) {
        Vector offset = space_shortest(job->space, vector_subtract(node->center, center));
        double square =
            gaps_square(vector_subtract(vector_absolute(offset), vector_add(half, node->half)));
        // Far from the outline, few of its edges are nearest to any point of even a large box.
        bool is_batch = node->size == 1 ||
                        (node->count <= LARGEST_BATCH && 2 * square > vector_square(node->half));
        if (square > (range + node->largest) * (range + node->largest)) {
            node += node->size;
        } else if (is_batch) {
            return node;
        } else {
            node++;
        }
    }
    return NULL;
}

static bool add_outline(Summation *sum, ForceJob job, const SourceDisc *disc) {
    const ForceSource *source = disc->source;
    if (!outline_table_reserve(&sum->table, source->placed.geometry)) {
        return false;
    }
    Vector half = bounds_half(placed_bounds(&source->placed));
    job.batch = next_batch(&job, sum->targets.tree.nodes.items, source->center, half);
    if (job.batch) {
        outline_table_fill(&sum->table, source);
    }
    while (job.batch) {
        sum->kernel->add_outline(&job, disc, &sum->table, half);
        sum->pairs += job.batch->count;
        job.batch = next_batch(&job, job.batch + job.batch->size, source->center, half);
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

// Whether the outlines reach few enough targets.
static bool can_afford_tables(const Summation *sum, const ForceJob *job) {
    size_t allowed =
        for_one_target(sum, OUTLINE_PAIRS) / (sum->targets.are_discs ? 1 : COST_OF_EXTENT);
    size_t pairs = 0;
    for (size_t place = 0; sum->sources.count > allowed && place < sum->sources.count; place++) {
        const ForceSource *source = &sum->sources.items[place];
        if (source->placed.geometry->form == FORM_DISC) {
            continue;
        }
        Vector half = bounds_half(placed_bounds(&source->placed));
        const PointNode *batch = sum->targets.tree.nodes.items;
        for (; (batch = next_batch(job, batch, source->center, half)); batch += batch->size) {
            pairs += batch->count;
        }
        if (pairs > allowed * sum->targets.list.count) {
            return false;
        }
    }
    return true;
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
    ForceJob job = {force, torus, space, &sum->targets, NULL, seconds};
    bool uses_tables = force->kind != FORCE_ORBIT && can_afford_tables(sum, &job);
    bool are_exact = true;
    for (size_t place = 0; place < sum->sources.count; place++) {
        SourceDisc disc = source_disc_from(force, &sum->sources.items[place]);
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
