// Marching squares, as a walk from cell to cell along one outline. The outline crosses between the
// centres of an inside and an outside pixel, where linear interpolation of their levels meets the
// threshold. At a saddle the inside pixels are joined, as they are in the labelling.
#include "core/vision/contour.h"

// A crossing keeps this far from both centres, so that loops never touch and always have an area.
#define LEAST_FRACTION (1.0 / 1024)

// This marks an inside pixel whose left side has been traced.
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
static double crossing_fraction(const Mask *mask, Crossing crossing) {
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

static Vector crossing_point(const Mask *mask, Crossing crossing) {
    double fraction = crossing_fraction(mask, crossing);
    return (Vector){crossing.x + 0.5 + crossing.out_x * fraction,
                    crossing.y + 0.5 + crossing.out_y * fraction};
}

// The two pixels ahead decide whether the outline turns outward, goes straight on or turns inward.
static Crossing next_crossing(const Mask *mask, Crossing at) {
    int ahead_x = -at.out_y;
    int ahead_y = at.out_x;
    int x = at.x + ahead_x;
    int y = at.y + ahead_y;
    if (*byte_at(mask, x + at.out_x, y + at.out_y) != MASK_OUTSIDE) {
        return (Crossing){x + at.out_x, y + at.out_y, -ahead_x, -ahead_y};
    }
    if (*byte_at(mask, x, y) != MASK_OUTSIDE) {
        return (Crossing){x, y, at.out_x, at.out_y};
    }
    return (Crossing){at.x, at.y, ahead_x, ahead_y};
}

// The picture's border cuts a blob off squarely, where marching squares would bevel the corner.
static void add_border_corner(const Mask *mask, Crossing from, Crossing to, Points *points) {
    if ((is_at_border(mask, from) || is_at_border(mask, to)) && from.out_x != to.out_x) {
        Vector beside = crossing_point(mask, from.out_x != 0 ? from : to);
        Vector above_or_below = crossing_point(mask, from.out_x != 0 ? to : from);
        ARRAY_APPEND(points, (Vector){beside.x, above_or_below.y});
    }
}

bool contour_is_traced(const Mask *mask, Run run) {
    return *byte_at(mask, run.start, run.row) == MASK_TRACED;
}

bool contour_trace(Mask *mask, Run run, Points *points) {
    Crossing at = {run.start, run.row, -1, 0};
    do {
        if (!ARRAY_RESERVE(points, points->count + 2)) {
            return false;
        }
        if (at.out_x < 0) {
            *byte_at(mask, at.x, at.y) = MASK_TRACED;
        }
        Crossing next = next_crossing(mask, at);
        ARRAY_APPEND(points, crossing_point(mask, at));
        add_border_corner(mask, at, next, points);
        at = next;
    } while (at.x != run.start || at.y != run.row || at.out_x >= 0);
    return true;
}
