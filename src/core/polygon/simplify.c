// The Douglas-Peucker algorithm, best first: one priority queue holds the spans of all the loops,
// and the span with the greatest error is split next. It can therefore stop at any number of
// points.
#include "core/polygon/simplify.h"

#include "core/base/heap.h"

#include <string.h>

// Spans with fewer points than this are searched point by point at once.
enum { FEWEST_SAMPLED = 12 };

typedef struct {
    Simplifier *memory;
    const Contours *loops;
    double square_tolerance;
    size_t points_left;
} Simplification;

typedef struct {
    const Vector *points;
    uint32_t count;
} Loop;

typedef struct {
    uint32_t index;
    double square_distance;
} FarthestPoint;

static inline bool is_worse(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const SimplifySpan *)a)->square_error > ((const SimplifySpan *)b)->square_error;
}

static void push_span(Simplifier *memory, SimplifySpan span) {
    assert(memory->heap.count < memory->heap.capacity);
    heap_push(memory->heap.items, memory->heap.count++, sizeof span, &span, is_worse);
}

static SimplifySpan pop_worst_span(Simplifier *memory) {
    SimplifySpan worst = memory->heap.items[0];
    heap_remove_first(memory->heap.items, memory->heap.count--, sizeof worst, is_worse);
    return worst;
}

static Loop loop_at(const Contours *loops, uint32_t index) {
    Contour contour = loops->list.items[index];
    return (Loop){loops->points.items + contour.first, contour.count};
}

// The index must be under twice the number of points.
static uint32_t wrap_index(Loop loop, uint32_t index) {
    return index < loop.count ? index : index - loop.count;
}

static Edge chord_of(Loop loop, uint32_t from, uint32_t to) {
    return (Edge){loop.points[wrap_index(loop, from)], loop.points[wrap_index(loop, to)]};
}

// Searches every `stride`th point from `first` up to, but not including, `end`.
static FarthestPoint search(Edge chord, Loop loop, uint32_t first, uint32_t end, uint32_t stride) {
    Vector direction = edge_direction(chord);
    Vector gradient = vector_scale(direction, 1 / (vector_square(direction) + DBL_MIN));
    uint32_t farthest = first;
    double greatest = 0;
    for (uint32_t index = first; index < end; index += stride) {
        Vector offset = vector_subtract(loop.points[wrap_index(loop, index)], chord.from);
        double along = vector_dot(offset, gradient);
        // This clamps to the range from 0 to 1 without a branch.
        double fraction = (fabs(along) - fabs(along - 1) + 1) / 2;
        double square = vector_square(vector_add_scaled(offset, direction, -fraction));
        farthest += (index - farthest) * (square > greatest);
        greatest = greater(square, greatest);
    }
    return (FarthestPoint){farthest, greatest};
}

// A good place to split need not be the very farthest point. So this samples the points, and then
// searches round the best sample, in a time that grows with the square root of their number. Only
// to prove that no point is beyond the tolerance does it look at them all.
static FarthestPoint find_split(Edge chord, Loop loop, uint32_t first, uint32_t end,
                                double square_tolerance) {
    if (end - first >= FEWEST_SAMPLED) {
        uint32_t stride = (uint32_t)sqrt(end - first);
        FarthestPoint sample = search(chord, loop, first + stride / 2, end - stride / 2, stride);
        if (sample.square_distance > square_tolerance) {
            return search(chord, loop, sample.index - stride / 2, sample.index + stride / 2 + 1, 1);
        }
    }
    return search(chord, loop, first, end, 1);
}

static void queue_span(Simplification *work, uint32_t index, uint32_t from, uint32_t to) {
    Loop loop = loop_at(work->loops, index);
    FarthestPoint worst =
        find_split(chord_of(loop, from, to), loop, from + 1, to, work->square_tolerance);
    if (worst.square_distance > work->square_tolerance) {
        push_span(work->memory,
                  (SimplifySpan){worst.square_distance, index, from, to, worst.index});
    }
}

static void keep_point(Simplification *work, uint32_t loop, uint32_t index) {
    uint32_t first = work->loops->list.items[loop].first;
    work->memory->is_kept.items[first + wrap_index(loop_at(work->loops, loop), index)] = true;
    work->points_left--;
}

static void split_span(Simplification *work, SimplifySpan span) {
    keep_point(work, span.loop, span.split);
    queue_span(work, span.loop, span.from, span.split);
    queue_span(work, span.loop, span.split, span.to);
}

// A loop starts as a triangle: two points far apart, and the one farthest from their chord.
static void start_loop(Simplification *work, uint32_t index) {
    Loop loop = loop_at(work->loops, index);
    uint32_t start = find_split(chord_of(loop, 0, 0), loop, 0, loop.count, 0).index;
    uint32_t end = start + loop.count;
    uint32_t middle = find_split(chord_of(loop, start, start), loop, start + 1, end, 0).index;
    Edge chord = chord_of(loop, start, middle);
    FarthestPoint before = find_split(chord, loop, start + 1, middle, 0);
    FarthestPoint after = find_split(chord, loop, middle + 1, end, 0);
    bool is_before = middle + 1 == end || before.square_distance > after.square_distance;
    uint32_t corners[] = {start, is_before ? before.index : middle,
                          is_before ? middle : after.index, end};
    for (size_t corner = 0; corner < 3; corner++) {
        keep_point(work, index, corners[corner]);
        queue_span(work, index, corners[corner], corners[corner + 1]);
    }
}

// Leaving a hole out counts as an error of the radius of a disc with its area.
static void queue_loop(Simplification *work, uint32_t index) {
    Loop loop = loop_at(work->loops, index);
    assert(loop.count >= 3);
    double area = loop_area(loop.points, loop.count);
    double square_error = area < 0 ? -area / PI : INFINITY;
    push_span(work->memory, (SimplifySpan){.square_error = square_error, .loop = index});
}

static void copy_kept_points(const bool *is_kept, const Contours *loops, Contours *result) {
    contours_clear(result);
    for (size_t index = 0; index < loops->list.count; index++) {
        Contour loop = loops->list.items[index];
        uint32_t first = (uint32_t)result->points.count;
        for (uint32_t point = loop.first; point < loop.first + loop.count; point++) {
            if (is_kept[point]) {
                ARRAY_APPEND(&result->points, loops->points.items[point]);
            }
        }
        ARRAY_APPEND(&result->list, (Contour){first, (uint32_t)result->points.count - first, true});
    }
}

bool simplify_loops(Simplifier *simplifier, const Contours *loops, double tolerance,
                    size_t most_points, Contours *result) {
    // There is at most one span for each point that is kept, and one for each loop that waits.
    if (!ARRAY_RESERVE(&simplifier->heap, most_points + loops->list.count) ||
        !ARRAY_RESERVE(&simplifier->is_kept, loops->points.count + 1) ||
        !ARRAY_RESERVE(&result->points, most_points) ||
        !ARRAY_RESERVE(&result->list, loops->list.count)) {
        return false;
    }
    memset(simplifier->is_kept.items, 0, loops->points.count * sizeof(bool));
    simplifier->heap.count = 0;
    Simplification work = {simplifier, loops, tolerance * tolerance, most_points};
    for (uint32_t index = 0; index < loops->list.count; index++) {
        queue_loop(&work, index);
    }
    while (simplifier->heap.count > 0 && work.points_left > 0) {
        SimplifySpan span = pop_worst_span(simplifier);
        if (span.from != span.to) {
            split_span(&work, span);
        } else if (work.points_left >= 3) {
            start_loop(&work, span.loop);
        }
    }
    copy_kept_points(simplifier->is_kept.items, loops, result);
    return true;
}

void simplifier_free(Simplifier *simplifier) {
    ARRAY_FREE(&simplifier->heap);
    ARRAY_FREE(&simplifier->is_kept);
}
