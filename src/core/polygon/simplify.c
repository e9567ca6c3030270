// The Douglas-Peucker algorithm, best first: one priority queue holds the spans of all the loops,
// and the span with the greatest error is split next. It can therefore stop at any number of
// points.
#include "core/polygon/simplify.h"

#include <string.h>

// On a comb or a spiral each split takes off only a few points, which needs quadratic time. From
// this depth on, a span is therefore split in its middle half.
enum { BALANCED_DEPTH = 16 };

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

static void heap_push(Simplifier *memory, SimplifySpan span) {
    assert(memory->heap.count < memory->heap.capacity);
    SimplifySpan *heap = memory->heap.items;
    size_t place = memory->heap.count++;
    while (place > 0 && heap[(place - 1) / 2].square_error < span.square_error) {
        heap[place] = heap[(place - 1) / 2];
        place = (place - 1) / 2;
    }
    heap[place] = span;
}

static SimplifySpan heap_pop(Simplifier *memory) {
    SimplifySpan *heap = memory->heap.items;
    SimplifySpan worst = heap[0];
    size_t count = --memory->heap.count;
    size_t place = 0;
    for (size_t child = 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && heap[child + 1].square_error > heap[child].square_error;
        if (heap[child].square_error <= heap[count].square_error) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = heap[count];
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

// Searches the points from `first` up to, but not including, `end`.
static FarthestPoint farthest_from(Edge chord, Loop loop, uint32_t first, uint32_t end) {
    Vector direction = edge_direction(chord);
    Vector gradient = vector_scale(direction, 1 / (vector_square(direction) + DBL_MIN));
    FarthestPoint farthest = {first, 0};
    for (uint32_t index = first; index < end; index++) {
        Vector offset = vector_subtract(loop.points[wrap_index(loop, index)], chord.from);
        double along = vector_dot(offset, gradient);
        // This clamps to the range from 0 to 1 without a branch.
        double fraction = (fabs(along) - fabs(along - 1) + 1) / 2;
        double square = vector_square(vector_add_scaled(offset, direction, -fraction));
        if (square > farthest.square_distance) {
            farthest = (FarthestPoint){index, square};
        }
    }
    return farthest;
}

static void queue_span(Simplification *work, uint32_t index, uint32_t from, uint32_t to,
                       uint32_t depth) {
    Loop loop = loop_at(work->loops, index);
    Edge chord = chord_of(loop, from, to);
    FarthestPoint worst = farthest_from(chord, loop, from + 1, to);
    if (worst.square_distance <= work->square_tolerance) {
        return;
    }
    uint32_t split = worst.index;
    uint32_t quarter = (to - from) / 4;
    if (depth >= BALANCED_DEPTH && (split <= from + quarter || split >= to - quarter)) {
        split = farthest_from(chord, loop, from + quarter + 1, to - quarter).index;
    }
    heap_push(work->memory, (SimplifySpan){worst.square_distance, index, from, to, split, depth});
}

static void keep_point(Simplification *work, uint32_t loop, uint32_t index) {
    uint32_t first = work->loops->list.items[loop].first;
    work->memory->is_kept.items[first + wrap_index(loop_at(work->loops, loop), index)] = true;
    work->points_left--;
}

static void split_span(Simplification *work, SimplifySpan span) {
    keep_point(work, span.loop, span.split);
    queue_span(work, span.loop, span.from, span.split, span.depth + 1);
    queue_span(work, span.loop, span.split, span.to, span.depth + 1);
}

// A loop starts as a triangle: two points far apart, and the one farthest from their chord.
static void start_loop(Simplification *work, uint32_t index) {
    Loop loop = loop_at(work->loops, index);
    uint32_t start = farthest_from(chord_of(loop, 0, 0), loop, 0, loop.count).index;
    uint32_t end = start + loop.count;
    uint32_t middle = farthest_from(chord_of(loop, start, start), loop, start + 1, end).index;
    Edge chord = chord_of(loop, start, middle);
    FarthestPoint before = farthest_from(chord, loop, start + 1, middle);
    FarthestPoint after = farthest_from(chord, loop, middle + 1, end);
    bool is_before = middle + 1 == end || before.square_distance > after.square_distance;
    uint32_t corners[] = {start, is_before ? before.index : middle,
                          is_before ? middle : after.index, end};
    for (size_t corner = 0; corner < 3; corner++) {
        keep_point(work, index, corners[corner]);
        queue_span(work, index, corners[corner], corners[corner + 1], 0);
    }
}

// Leaving a hole out counts as an error of the radius of a disc with its area.
static void queue_loop(Simplification *work, uint32_t index) {
    Loop loop = loop_at(work->loops, index);
    assert(loop.count >= 3);
    double area = loop_area(loop.points, loop.count);
    double square_error = area < 0 ? -area / PI : INFINITY;
    heap_push(work->memory, (SimplifySpan){.square_error = square_error, .loop = index});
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
        SimplifySpan span = heap_pop(simplifier);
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
