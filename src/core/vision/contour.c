// Marching squares, as a walk from cell to cell along one outline. The outline crosses between the
// centres of an inside and an outside pixel, where linear interpolation of their levels meets the
// threshold. At a saddle the inside pixels are joined, as they are in the labelling.
#include "core/vision/contour.h"

// A crossing keeps this far from both centres, so that loops never touch and always have an area.
#define LEAST_FRACTION (1.0 / 1024)

// This bit marks an inside pixel whose left side has been traced.
enum { MASK_TRACED = 2 };

// An inside pixel, and the step to its outside neighbour.
typedef struct {
    int x;
    int y;
    int out_x;
    int out_y;
} Crossing;

static uint8_t *byte_at(const Mask *mask, int x, int y) {
    return mask->origin + y * mask->stride + x;
}

static bool is_at_border(const Mask *mask, Crossing crossing) {
    return (unsigned)(crossing.x + crossing.out_x) >= (unsigned)mask->picture.width ||
           (unsigned)(crossing.y + crossing.out_y) >= (unsigned)mask->picture.height;
}

// Returns how far the outline lies from the inside pixel's centre. It is halfway at the picture's
// border, and beside a pixel that only the closing has set.
static inline double crossing_fraction(const Mask *mask, Crossing crossing) {
    if (is_at_border(mask, crossing)) {
        return 0.5;
    }
    int width = mask->picture.width;
    const float *inside = mask->picture.levels + crossing.y * width + crossing.x;
    double outside = inside[crossing.out_y * width + crossing.out_x];
    double excess = (double)*inside - mask->threshold.level;
    if (mask->threshold.is_inverted ? excess >= 0 : excess <= 0) {
        return 0.5;
    }
    return clamp(excess / (*inside - outside), LEAST_FRACTION, 1 - LEAST_FRACTION);
}

static inline Vector crossing_point(const Mask *mask, Crossing crossing) {
    double fraction = crossing_fraction(mask, crossing);
    return (Vector){crossing.x + 0.5 + crossing.out_x * fraction,
                    crossing.y + 0.5 + crossing.out_y * fraction};
}

// The two pixels ahead decide whether the outline turns outward, goes straight on or turns inward.
// No processor can predict which, so this uses arithmetic instead of branches.
static inline Crossing next_crossing(const Mask *mask, Crossing at) {
    int ahead_x = -at.out_y;
    int ahead_y = at.out_x;
    int outward =
        *byte_at(mask, at.x + ahead_x + at.out_x, at.y + ahead_y + at.out_y) & MASK_INSIDE;
    int onward = (*byte_at(mask, at.x + ahead_x, at.y + ahead_y) & MASK_INSIDE) | outward;
    int straight = onward - outward;
    int turn = 1 - onward - outward;
    return (Crossing){at.x + onward * ahead_x + outward * at.out_x,
                      at.y + onward * ahead_y + outward * at.out_y,
                      straight * at.out_x + turn * ahead_x, straight * at.out_y + turn * ahead_y};
}

// The picture's border cuts a blob off squarely, where marching squares would bevel the corner.
static inline void add_border_corner(const Mask *mask, Crossing from, Crossing to, Points *points) {
    if ((is_at_border(mask, from) || is_at_border(mask, to)) && from.out_x != to.out_x) {
        Vector beside = crossing_point(mask, from.out_x != 0 ? from : to);
        Vector above_or_below = crossing_point(mask, from.out_x != 0 ? to : from);
        ARRAY_APPEND(points, (Vector){beside.x, above_or_below.y});
    }
}

bool contour_is_traced(const Mask *mask, Run run) {
    return *byte_at(mask, run.start, run.row) & MASK_TRACED;
}

bool contour_trace(Mask *mask, Run run, Points *points) {
    // A store to the mask's bytes could change anything, so the compiler would reload the original.
    const Mask copy = *mask;
    Crossing at = {run.start, run.row, -1, 0};
    do {
        if (!ARRAY_RESERVE(points, points->count + 2)) {
            return false;
        }
        Crossing next = next_crossing(&copy, at);
        ARRAY_APPEND(points, crossing_point(&copy, at));
        add_border_corner(&copy, at, next, points);
        *byte_at(&copy, at.x, at.y) |= MASK_TRACED * (at.out_x < 0);
        at = next;
    } while (((at.x - run.start) | (at.y - run.row) | (at.out_x + 1)) != 0);
    return true;
}
