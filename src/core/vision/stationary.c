// Tells a ghost from a visitor who stands still by a vote along the outline: that of a visitor is
// an edge in the picture, and that of a ghost is an edge in the background.
#include "core/vision/stationary.h"

// So much of a ghost's area must be old enough. The rest may be noise along its outline.
#define OLD_SHARE 0.85

// A point of the outline votes if one edge is stronger than the other by this share of the
// threshold, and by one of these factors.
#define LEAST_LEAD 0.3
#define GHOST_RATIO 2.5
#define VISITOR_RATIO 1.3

// A ghost needs this many times the votes of a visitor, and this share of the whole outline, since
// a wrong verdict would end a note.
#define GHOST_MAJORITY 2.0
#define GHOST_QUORUM 0.3

// A blob with this many times the mean energy of its outline may be a visitor with a faint fringe,
// such as an error in the light. Its outline then says nothing about the visitor.
#define CORE_ENERGY 3.0

// A pixel that differs by this much is not noise, so a young one shows that the blob has stirred.
#define CLEAR_DIFFERENCE 1.5F

// A blob has stirred if it has more such pixels than this for each of its rows.
#define STIRRED_PIXELS 0.25

static void count_run(PixelCounts *counts, const Background *background, Run run) {
    Picture difference = background->difference;
    const float *ages = picture_row(background->ages, run.row);
    const float *middle = picture_row(difference, run.row);
    const float *above = run.row > 0 ? middle - difference.width : middle;
    const float *below = run.row + 1 < difference.height ? middle + difference.width : middle;
    PixelCounts sum = *counts;
    for (int column = run.start; column < run.end; column++) {
        int differs = middle[column] > 1;
        sum.differing += differs;
        sum.energy += middle[column] * middle[column];
        sum.settled += differs & (ages[column] >= GHOST_AGE);
        sum.permanent += differs & (ages[column] >= FURNITURE_AGE);
        sum.stirred += (middle[column] > CLEAR_DIFFERENCE) & (ages[column] < FURNITURE_AGE);
    }
    for (int column = run.start + 1; column < run.end - 1; column++) {
        sum.interior += (middle[column - 1] > 1) & (middle[column] > 1) & (middle[column + 1] > 1) &
                        (above[column] > 1) & (below[column] > 1);
    }
    *counts = sum;
}

void stationary_count(Blobs *blobs, const Background *background) {
    for (size_t index = 0; index < blobs->all_runs.count; index++) {
        Run run = blobs->all_runs.items[index];
        Component *component = &blobs->components.items[run.label];
        if (component->fate != FATE_SPECK) {
            count_run(&component->pixels, background, run);
        }
    }
}

static bool is_furniture(const Component *component) {
    PixelCounts pixels = component->pixels;
    return 2 * pixels.permanent > pixels.differing &&
           pixels.stirred <= STIRRED_PIXELS * bounds_extent(component->bounds).y;
}

static bool find_pixel(Picture picture, Vector point, size_t *index) {
    if (point.x < 0 || point.y < 0 || point.x >= picture.width || point.y >= picture.height) {
        return false;
    }
    *index = (size_t)point.y * (size_t)picture.width + (size_t)point.x;
    return true;
}

typedef struct {
    int points;
    int for_ghost;
    int for_visitor;
    double energy; // the sum of the squared differences just inside the points
} Votes;

// Compares the edges across one point of the outline. There are none where the blob is only cut
// off, by the picture's border or by the region.
static void add_vote(Votes *votes, const Background *background, Picture picture, Vector point,
                     Vector outward) {
    size_t inner = 0;
    size_t outer = 0;
    if (!find_pixel(picture, vector_subtract(point, outward), &inner) ||
        !find_pixel(picture, vector_add(point, outward), &outer) ||
        background->difference.levels[outer] > 1) {
        return;
    }
    double in_picture = 0;
    double in_background = 0;
    bool is_lit = false;
    for (int channel = 0; channel < picture_channel_count(picture); channel++) {
        const float *seen = picture_channel(picture, channel).levels;
        const float *learnt = picture_channel(background->levels, channel).levels;
        const float *gains =
            illumination_gains_near(&background->light, channel, (int)(outer / picture.width));
        is_lit |= gains[outer % picture.width] > DARK_GAIN;
        in_picture += fabsf(seen[inner] - seen[outer]);
        in_background += gains[outer % picture.width] * fabsf(learnt[inner] - learnt[outer]);
    }
    double least = LEAST_LEAD * background->threshold;
    votes->points++;
    votes->energy += background->difference.levels[inner] * background->difference.levels[inner];
    votes->for_ghost +=
        is_lit && in_background > greater(GHOST_RATIO * in_picture, in_picture + least);
    votes->for_visitor +=
        in_picture > greater(VISITOR_RATIO * in_background, in_background + least);
}

// Where a coat matches most of the floor, the floor's own patterns show as loose pieces of the
// visitor, whose outlines are edges in the background.
static bool is_amid_larger_blob(const Blobs *blobs, const Component *component) {
    Vector middle = bounds_center(component->bounds);
    for (size_t index = 0; index < blobs->list.count; index++) {
        const Component *other = &blobs->components.items[blobs->list.items[index].label];
        if (other->area > component->area && vector_is_zero(bounds_offset(other->bounds, middle))) {
            return true;
        }
    }
    return false;
}

static bool is_ghost(const Blobs *blobs, const Component *component, const Background *background,
                     Picture picture) {
    if (component->pixels.settled < OLD_SHARE * component->pixels.differing) {
        return false;
    }
    const Vector *points = blobs->traced.points.items + component->outer_loop.first;
    uint32_t count = component->outer_loop.count;
    double reach = 0.5 + 0.25 * background->light.grid.side;
    Votes votes = {0};
    for (uint32_t index = 0; index < count; index++) {
        Vector along = vector_subtract(points[(index + 2) % count], points[index]);
        Vector outward = vector_scale(vector_unit(vector_left(along), (Vector){1, 0}), -reach);
        add_vote(&votes, background, picture, points[(index + 1) % count], outward);
    }
    bool has_core = component->pixels.energy * (double)votes.points >
                    CORE_ENERGY * votes.energy * component->pixels.differing;
    bool wins =
        votes.for_ghost > greater(GHOST_MAJORITY * votes.for_visitor, GHOST_QUORUM * votes.points);
    return wins && !has_core && !is_amid_larger_blob(blobs, component);
}

bool stationary_find(Blobs *blobs, const Background *background, Picture picture,
                     bool takes_furniture) {
    bool has_found = false;
    for (size_t index = 0; index < blobs->components.count; index++) {
        Component *component = &blobs->components.items[index];
        if (component->fate == FATE_VISITOR && ((takes_furniture && is_furniture(component)) ||
                                                is_ghost(blobs, component, background, picture))) {
            component->fate = FATE_ABSORBED;
            has_found = true;
        }
    }
    return has_found;
}
