// Marching squares, as a walk from cell to cell along one outline. The outline crosses between the
// centres of an inside and an outside pixel, where linear interpolation of their levels meets the
// threshold. At a saddle the inside pixels are joined, as they are in the labelling.
#include "core/vision/contour.h"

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

bool contour_is_traced(const Mask *mask, Run run) {
    return *first_byte(mask, run) & MASK_TRACED;
}

bool contour_trace(Mask *mask, Run run, Points *points) {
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
