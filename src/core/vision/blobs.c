// Blob extraction: labels the connected components, traces their loops, measures them by the
// shoelace formula, and simplifies the outlines of the largest.
#include "core/vision/blobs.h"

#include "core/base/sort.h"
#include "core/polygon/contours.h"

// An outline is traced by marching squares, as a walk from cell to cell. It crosses between the
// centres of an inside and an outside pixel, where linear interpolation of their levels meets the
// threshold. At a saddle the inside pixels are joined, as they are in the labelling.

// A crossing keeps this far from both centres, so that loops never touch and always have an area.
#define LEAST_FRACTION (1.0 / 1024)

// This bit marks an inside pixel whose left side has been traced.
enum { MASK_TRACED = 2 };

// The walk goes toward the next side in this order, which keeps the inside on its left.
enum { SIDE_LEFT, SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM, SIDES };

static const int step_x[SIDES] = {-1, 0, 1, 0};
static const int step_y[SIDES] = {0, -1, 0, 1};
static const Vector steps[SIDES] = {{-1, 0}, {0, -1}, {1, 0}, {0, 1}};

// An inside pixel, and the side on which its neighbour is outside.
typedef struct {
    uint8_t *byte;
    int x;
    int y;
    unsigned side;
} Crossing;

// What the walk needs of the mask. The compiler keeps a local copy in registers, whereas it would
// read the mask again after each store to one of its bytes.
typedef struct {
    Picture picture;
    double threshold;
    double sign; // of an inside pixel's level minus the threshold
    ptrdiff_t byte_steps[SIDES];
    ptrdiff_t level_steps[SIDES];
} Walk;

static bool is_at_border(const Walk *walk, Crossing at) {
    return (unsigned)(at.x + step_x[at.side]) >= (unsigned)walk->picture.width ||
           (unsigned)(at.y + step_y[at.side]) >= (unsigned)walk->picture.height;
}

// Returns how far the outline lies from the inside pixel's centre. It is halfway beside a pixel
// that only the closing has set, or only the region has cleared.
static inline double crossing_fraction(const Walk *walk, Crossing at) {
    const float *inside = walk->picture.levels + at.y * walk->picture.width + at.x;
    double excess = *inside - walk->threshold;
    double drop = (double)*inside - inside[walk->level_steps[at.side]];
    if (excess * walk->sign <= 0 || (excess - drop) * walk->sign > 0) {
        return 0.5;
    }
    return clamp(excess / drop, LEAST_FRACTION, 1 - LEAST_FRACTION);
}

// The two pixels ahead decide whether the outline turns outward, goes straight on or turns inward.
// No processor can predict which, so this uses bit masks instead of branches.
static inline Crossing next_crossing(const Walk *walk, Crossing at) {
    unsigned ahead = (at.side + 1) % SIDES;
    const uint8_t *front = at.byte + walk->byte_steps[ahead];
    int outward = -(front[walk->byte_steps[at.side]] & MASK_INSIDE);
    int onward = -(*front & MASK_INSIDE) | outward;
    return (Crossing){
        at.byte + (walk->byte_steps[ahead] & onward) + (walk->byte_steps[at.side] & outward),
        at.x + (step_x[ahead] & onward) + (step_x[at.side] & outward),
        at.y + (step_y[ahead] & onward) + (step_y[at.side] & outward),
        (ahead + (unsigned)(onward + outward)) % SIDES,
    };
}

static inline Vector crossing_point(const Walk *walk, Crossing at) {
    double fraction = is_at_border(walk, at) ? 0.5 : crossing_fraction(walk, at);
    return vector_add_scaled((Vector){at.x + 0.5, at.y + 0.5}, steps[at.side], fraction);
}

// The picture's border cuts a blob off squarely, where marching squares would bevel the corner.
static Vector border_corner(const Walk *walk, Crossing from, Crossing to) {
    Vector first = crossing_point(walk, from);
    Vector second = crossing_point(walk, to);
    return step_x[from.side] != 0 ? (Vector){first.x, second.y} : (Vector){second.x, first.y};
}

static uint8_t *first_byte(const Mask *mask, Run run) {
    return mask->origin + run.row * mask->stride + run.start;
}

// Whether the outline that passes the start of this run has been traced since the mask was built.
static bool contour_is_traced(const Mask *mask, Run run) {
    return *first_byte(mask, run) & MASK_TRACED;
}

// Appends the points of the loop that passes the start of this run, and marks it in the mask. An
// outer loop has positive area, and a hole negative. Returns false when memory runs out.
static bool contour_trace(Mask *mask, Run run, Points *points) {
    const Walk walk = {
        .picture = mask->picture,
        .threshold = mask->threshold.level,
        .sign = mask->threshold.is_inverted ? -1 : 1,
        .byte_steps = {-1, -mask->stride, 1, mask->stride},
        .level_steps = {-1, -mask->picture.width, 1, mask->picture.width},
    };
    const Crossing start = {first_byte(mask, run), run.start, run.row, SIDE_LEFT};
    Crossing at = start;
    do {
        if (!ARRAY_RESERVE(points, points->count + 2)) {
            return false;
        }
        Crossing next = next_crossing(&walk, at);
        ARRAY_APPEND(points, crossing_point(&walk, at));
        if ((is_at_border(&walk, at) || is_at_border(&walk, next)) && at.side != next.side) {
            ARRAY_APPEND(points, border_corner(&walk, at, next));
        }
        *at.byte |= MASK_TRACED * (at.side == SIDE_LEFT);
        at = next;
    } while (((at.byte - start.byte) | (at.side ^ start.side)) != 0);
    return true;
}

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
