// Blob extraction: labels the connected components, traces their loops, measures them by the
// shoelace formula, and simplifies the outlines of the largest.
#include "core/vision/blobs.h"

#include "core/base/sort.h"
#include "core/vision/contour.h"

#define NO_BLOB UINT32_MAX

// The feet are this share of a blob's height, which holds both of them in mid-stride.
#define FEET_SHARE 0.125

typedef struct {
    double area; // signed
    Vector moment;
} LoopMeasures;

static LoopMeasures measure_loop(const Vector *points, size_t count) {
    double twice_area = 0;
    Vector sum = {0, 0};
    for (size_t index = 2; index < count; index++) {
        Vector from = vector_subtract(points[index - 1], points[0]);
        Vector to = vector_subtract(points[index], points[0]);
        double cross = vector_cross(from, to);
        twice_area += cross;
        sum = vector_add_scaled(sum, vector_add(from, to), cross);
    }
    double area = twice_area / 2;
    return (LoopMeasures){area, vector_add_scaled(vector_scale(points[0], area), sum, 1.0 / 6)};
}

static bool add_loop(Blobs *blobs, Mask *mask, Run run, double least_area) {
    Points *points = &blobs->traced.points;
    size_t first = points->count;
    if (!contour_trace(mask, run, points)) {
        return false;
    }
    Contour contour = {(uint32_t)first, (uint32_t)(points->count - first), true};
    LoopMeasures loop = measure_loop(points->items + first, contour.count);
    if (fabs(loop.area) < least_area) {
        points->count = first;
        return true;
    }
    Component *component = &blobs->components.items[run.label];
    component->outer_loop = component->outer_loop.count > 0 ? component->outer_loop : contour;
    component->area += loop.area;
    component->moment = vector_add(component->moment, loop.moment);
    return ARRAY_PUSH(&blobs->loops, (TracedLoop){contour, run.label});
}

static bool find_components(Blobs *blobs, const Mask *mask) {
    size_t count = 0;
    if (!runs_find(&blobs->all_runs, mask, &count) || !ARRAY_RESERVE(&blobs->components, count)) {
        return false;
    }
    while (blobs->components.count < count) {
        ARRAY_APPEND(&blobs->components, (Component){.bounds = bounds_empty(), .blob = NO_BLOB});
    }
    for (size_t index = 0; index < blobs->all_runs.count; index++) {
        Run run = blobs->all_runs.items[index];
        Bounds *bounds = &blobs->components.items[run.label].bounds;
        *bounds = bounds_merge(*bounds, (Bounds){{run.start, run.row}, {run.end, run.row + 1}});
    }
    return true;
}

// An outline stays within half a pixel of the bounds, so most specks need not be traced.
static bool may_have_area(const Component *component, double area) {
    Vector extent = bounds_extent(component->bounds);
    return (extent.x + 1) * (extent.y + 1) >= area;
}

// Every loop passes the start of some run, and a component's first run lies on its outer loop.
static bool trace_loops(Blobs *blobs, Mask *mask, double least_area) {
    for (size_t index = 0; index < blobs->all_runs.count; index++) {
        Run run = blobs->all_runs.items[index];
        if (!contour_is_traced(mask, run) &&
            may_have_area(&blobs->components.items[run.label], least_area) &&
            !add_loop(blobs, mask, run, least_area)) {
            return false;
        }
    }
    return true;
}

static bool is_larger(const void *first, const void *second, const void *context) {
    (void)context;
    const Blob *a = first;
    const Blob *b = second;
    return a->area != b->area ? a->area > b->area : a->label < b->label;
}

static bool choose_blobs(Blobs *blobs, BlobSettings settings) {
    for (uint32_t label = 0; label < blobs->components.count; label++) {
        Component *component = &blobs->components.items[label];
        if (component->area <= 0 || component->area < settings.least_area) {
            continue;
        }
        component->fate = FATE_VISITOR;
        Blob blob = {.area = component->area,
                     .centroid = vector_scale(component->moment, 1 / component->area),
                     .label = label};
        if (!ARRAY_PUSH(&blobs->list, blob)) {
            return false;
        }
    }
    sort_items(blobs->list.items, blobs->list.count, sizeof(Blob), is_larger, NULL);
    int triangles = settings.most_points / 3;
    size_t most = (size_t)(settings.most_blobs < triangles ? settings.most_blobs : triangles);
    blobs->list.count = blobs->list.count < most ? blobs->list.count : most;
    for (uint32_t index = 0; index < blobs->list.count; index++) {
        blobs->components.items[blobs->list.items[index].label].blob = index;
    }
    return true;
}

// Lists the loops blob by blob, with a counting sort.
static bool group_loops(Blobs *blobs) {
    if (!ARRAY_RESERVE(&blobs->traced.list, blobs->loops.count)) {
        return false;
    }
    for (size_t index = 0; index < blobs->loops.count; index++) {
        uint32_t owner = blobs->components.items[blobs->loops.items[index].label].blob;
        if (owner != NO_BLOB) {
            blobs->list.items[owner].loop_count++;
        }
    }
    for (size_t index = 0; index < blobs->list.count; index++) {
        Blob *blob = &blobs->list.items[index];
        blob->first_loop = (uint32_t)blobs->traced.list.count;
        blobs->traced.list.count += blob->loop_count;
        blob->loop_count = 0;
    }
    for (size_t index = 0; index < blobs->loops.count; index++) {
        TracedLoop loop = blobs->loops.items[index];
        uint32_t owner = blobs->components.items[loop.label].blob;
        if (owner != NO_BLOB) {
            Blob *blob = &blobs->list.items[owner];
            blobs->traced.list.items[blob->first_loop + blob->loop_count++] = loop.contour;
        }
    }
    return true;
}

static bool select_runs(Blobs *blobs) {
    if (!ARRAY_RESERVE(&blobs->runs, blobs->all_runs.count)) {
        return false;
    }
    size_t kept = 0;
    for (size_t index = 0; index < blobs->all_runs.count; index++) {
        Run run = blobs->all_runs.items[index];
        run.label = blobs->components.items[run.label].blob;
        blobs->runs.items[kept] = run;
        kept += run.label != NO_BLOB;
    }
    blobs->runs.count = kept;
    return true;
}

static void find_feet(Blobs *blobs) {
    for (size_t index = 0; index < blobs->runs.count; index++) {
        Run run = blobs->runs.items[index];
        Blob *blob = &blobs->list.items[run.label];
        Bounds bounds = blobs->components.items[blob->label].bounds;
        if (run.row + 1 > bounds.high.y - FEET_SHARE * bounds_extent(bounds).y) {
            double length = run.end - run.start;
            blob->feet_area += length;
            blob->feet.x += (run.start + length / 2 - blob->feet.x) * length / blob->feet_area;
            blob->feet.y = bounds.high.y;
        }
    }
}

bool blobs_find(Blobs *blobs, Mask *mask, BlobSettings settings) {
    blobs_clear(blobs);
    if (!find_components(blobs, mask) || !trace_loops(blobs, mask, settings.least_area) ||
        !choose_blobs(blobs, settings) || !group_loops(blobs) || !select_runs(blobs)) {
        return false;
    }
    find_feet(blobs);
    return simplify_loops(&blobs->simplifier, &blobs->traced, settings.tolerance,
                          (size_t)settings.most_points, &blobs->outlines);
}

void blobs_clear(Blobs *blobs) {
    blobs->list.count = 0;
    blobs->runs.count = 0;
    blobs->all_runs.count = 0;
    blobs->components.count = 0;
    blobs->loops.count = 0;
    contours_clear(&blobs->outlines);
    contours_clear(&blobs->traced);
}

void blobs_free(Blobs *blobs) {
    ARRAY_FREE(&blobs->list);
    contours_free(&blobs->outlines);
    ARRAY_FREE(&blobs->runs);
    ARRAY_FREE(&blobs->all_runs);
    ARRAY_FREE(&blobs->components);
    ARRAY_FREE(&blobs->loops);
    contours_free(&blobs->traced);
    simplifier_free(&blobs->simplifier);
}
