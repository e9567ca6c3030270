// The selective update of a background. A few times a second, a review learns what flickers, takes
// in ghosts and furniture, and adapts where nobody is.
#include "core/vision/background.h"

#include "core/base/exponential.h"
#include "core/vision/filters.h"
#include "core/vision/pixel_lanes.h"

// Leaves and a noisy camera make a pixel flicker, which is learnt as a factor for its threshold.
// That is a peak follower of its changes, whose slew rate is limited. It settles near their 95th
// percentile, and one great change counts for no more than one step.

typedef struct {
    Picture picture;
    Picture earlier;    // the picture at the last review
    Picture difference; // from the background, in units of each pixel's own threshold
    Picture may_learn;  // a grid of 1 and 0
    int side;           // of that grid's squares
    float threshold;
    double elapsed; // milliseconds since the last review
} FlickerReview;

// Each change asks for a threshold of this many times its size.
#define MARGIN 2.3F

// The factor rises and falls by at most so much for each second between reviews.
#define RISE 2.5
#define FALL 0.1
#define LONGEST_INTERVAL 250.0

// The least factor lets the threshold fall in dim light. With the greatest, a strong contrast is
// still a visitor.
#define LEAST_FLICKER 0.5F
#define MOST_FLICKER 4.0F

// A change counts only as far as it has led away from the background. So neither a visitor who has
// just left nor something that lies still is flicker.
static void learn_row(float *factors, const FlickerReview *review, const float *may_learn,
                      int row) {
    double seconds = lesser(review->elapsed, LONGEST_INTERVAL) / 1000;
    float rise = (float)(RISE * seconds);
    float fall = (float)(FALL * seconds);
    float per_level = MARGIN / review->threshold;
    const float *after = picture_row(review->picture, row);
    const float *before = picture_row(review->earlier, row);
    const float *differences = picture_row(review->difference, row);
    size_t plane_size = picture_pixel_count(review->picture);
    size_t level_count = picture_level_count(review->picture);
    FOR_LANES(at, review->picture.width) {
        Floats factor = pixels_load(factors, at);
        Floats change = {0};
        for (size_t plane = 0; plane < level_count; plane += plane_size) {
            Floats own = pixels_load(after + plane, at) - pixels_load(before + plane, at);
            change = lanes_greater(change, lanes_absolute(own));
        }
        Floats away = MARGIN * factor * lanes_absolute(pixels_load(differences, at));
        Floats wanted = lanes_lesser(per_level * change, away);
        factor += pixels_clamp(wanted - factor, -fall, rise) * pixels_load(may_learn, at);
        pixels_store(factors, at, pixels_clamp(factor, LEAST_FLICKER, MOST_FLICKER));
    }
}

static void flicker_learn(Picture flicker, const FlickerReview *review) {
    float may_learn[LIMIT_PICTURE_WIDTH];
    for (int row = 0; row < flicker.height; row++) {
        if (row % review->side == 0) {
            Picture squares = {picture_row(review->may_learn, row / review->side),
                               review->may_learn.width, 1, false};
            filter_enlarge((Picture){may_learn, flicker.width, 1, false}, squares, review->side);
        }
        learn_row(picture_row(flicker, row), review, may_learn, row);
    }
}

// Some blobs belong in the background although they differ from it. A ghost is the place
// of something that was learnt with the room and has left. Furniture has come to stay.
// A vote along the outline tells a ghost from a visitor who stands still: that of a visitor is
// an edge in the picture, and that of a ghost is an edge in the background.

// A blob must have been where it is for so many milliseconds.
#define GHOST_AGE 1000.0F
#define FURNITURE_AGE (30 * 60000.0F)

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

// Counts the pixels of each component that is not a speck.
static void stationary_count(Blobs *blobs, const Background *background) {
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

// Needs those counts. Gives those components the fate FATE_ABSORBED, and returns whether there are
// any.
static bool stationary_find(Blobs *blobs, const Background *background, Picture picture,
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

// Reviews come early and late in turn, or they would miss a flicker that repeats every few
// pictures.
#define EARLY_REVIEW 175.0
#define LATE_REVIEW 215.0

// A pause in the pictures says nothing about what stood still in it, beyond so many milliseconds.
#define LONGEST_AGEING 60000.0

// A step of less than this many time constants waits for later pictures. Single precision would
// round much smaller steps away, and a slow background would never move.
#define LEAST_STEP (1.0 / 256)

// A brighter background under a weaker light looks the same, so nothing else keeps the two from
// drifting apart over months. The anchor pulls this share as hard as the picture.
#define ANCHOR_PULL 0.05F

// A pixel whose difference is below this looks like the background.
#define MATCHING_DIFFERENCE 0.35F

// While the room is learnt, a difference below this is a vote for the pixel's level.
#define AGREEING_DIFFERENCE 0.75F

// A blob is solid if this share of its pixels differ on all four sides too.
#define SOLID_SHARE 0.22

// Dividing by a lower gain would only magnify noise.
#define LEAST_GAIN 0.05F

// Choosing the pixels

static bool is_visitor(const Component *component) {
    return component->fate == FATE_VISITOR;
}

static bool is_absorbed(const Component *component) {
    return component->fate == FATE_ABSORBED;
}

// A dancer changes the pixels under them as often as leaves do, but leaves are thin or speckled.
static bool is_solid(const Component *component) {
    return component->pixels.interior > SOLID_SHARE * component->pixels.differing;
}

// Sets the grid above 0 on the components that pass the test, and one square further all round.
static void mark_components(const Background *background, Picture grid, const Blobs *blobs,
                            bool (*passes)(const Component *)) {
    picture_fill(grid, 0);
    for (size_t index = 0; index < blobs->all_runs.count; index++) {
        Run run = blobs->all_runs.items[index];
        if (passes(&blobs->components.items[run.label])) {
            light_grid_paint(&background->light.grid, grid, run, 1);
        }
    }
    filter_box(grid, grid, 1, background->light.grid.scratch[3]);
}

// Returns a scratch grid that has `share` in the squares that are not marked, and 0 in the others.
static Picture shares_beside(const Background *background, Picture marks, float share) {
    Picture shares = background->light.grid.scratch[1];
    for (size_t index = 0; index < picture_pixel_count(marks); index++) {
        shares.levels[index] = marks.levels[index] > 0 ? 0 : share;
    }
    return shares;
}

// Changing the levels

// Moves each level by its share of the way to the picture, as that would look in the learnt light.
// A gradual move also heeds the anchor, and trusts a dim picture less.
static void blend_row(Background *background, Picture picture, int channel, int row,
                      bool is_gradual) {
    LightRow gains = illumination_row(&background->light, background->light.gains, channel, row);
    const float *levels = picture_row(picture_channel(picture, channel), row);
    const float *shares = picture_row(background->difference, row);
    float *anchors = picture_row(picture_channel(background->anchor, channel), row);
    float *learnt_levels = picture_row(picture_channel(background->levels, channel), row);
    FOR_LANES(at, picture.width) {
        Floats level = pixels_load(levels, at);
        Floats learnt = pixels_load(learnt_levels, at);
        Floats anchor = pixels_load(anchors, at);
        Floats share = pixels_load(shares, at);
        Floats gain = lanes_greater(light_row_load(gains, at), lanes_all(LEAST_GAIN));
        Floats error = level - learnt * gain;
        // A pixel that more light has clipped says only that its level is at least so high.
        Masks is_clipped = (level >= SATURATED_LEVEL) & (gain > 1);
        Floats move =
            lanes_keep(~(is_gradual ? is_clipped : is_clipped & (error < 0)), error) / gain;
        if (is_gradual) {
            move = (move + ANCHOR_PULL * (anchor - learnt)) * pixels_clamp(gain * gain, 0, 1);
        }
        // Adding and subtracting 1 keeps a level that fades to black from becoming a subnormal
        // number, with which arithmetic is very slow.
        Floats raised = lanes_lesser(learnt + move * share, lanes_greater(level, lanes_all(1))) + 1;
        pixels_store(learnt_levels, at, raised - 1);
        if (!is_gradual) {
            pixels_store(anchors, at, lanes_select(share > 0, raised - 1, anchor));
        }
    }
}

// The shares are in `difference`.
static void blend(Background *background, Picture picture, BackgroundSettings settings,
                  bool is_gradual) {
    if (depth_is_on(settings.depth)) {
        depth_blend(background->levels, picture, background->difference);
        return;
    }
    for (int channel = 0; channel < picture_channel_count(picture); channel++) {
        for (int row = 0; row < picture.height; row++) {
            blend_row(background, picture, channel, row, is_gradual);
        }
    }
    light_grid_set_background(&background->light.grid, background->levels);
}

// Boyer-Moore majority voting: each pixel ends with the mean of the level that it showed most.
static void learn_by_vote(Background *background, Picture picture, BackgroundSettings settings) {
    float *votes = background->votes.levels;
    float *differences = background->difference.levels;
    FOR_LANES(at, picture_pixel_count(picture)) {
        Masks agrees = lanes_absolute(pixels_load(differences, at)) < AGREEING_DIFFERENCE;
        Floats vote = lanes_select(agrees, lanes_all(1), lanes_all(-1));
        Floats lead = pixels_load(votes, at) + vote;
        Floats share = lanes_keep(agrees | (lead < 0), 1 / lanes_greater(lead, lanes_all(1)));
        pixels_store(votes, at, lanes_absolute(lead));
        pixels_store(differences, at, share);
    }
    blend(background, picture, settings, false);
    background->mean_distance = 0;
}

// Copies the picture into the background round the absorbed components, but not near other blobs.
static void absorb(Background *background, Picture picture, BackgroundSettings settings,
                   const Blobs *blobs) {
    const LightGrid *grid = &background->light.grid;
    Picture absorbed = grid->scratch[0];
    mark_components(background, absorbed, blobs, is_absorbed);
    filter_box(absorbed, absorbed, 1, grid->scratch[3]);
    mark_components(background, background->occupied, blobs, is_visitor);
    Picture shares = shares_beside(background, background->occupied, 1);
    for (size_t index = 0; index < picture_pixel_count(shares); index++) {
        shares.levels[index] = absorbed.levels[index] > 0 ? shares.levels[index] : 0;
    }
    filter_enlarge(background->difference, shares, grid->side);
    blend(background, picture, settings, false);
}

// An exponential moving average, where nobody is.
static void adapt(Background *background, Picture picture, BackgroundSettings settings) {
    double elapsed = background->last_seen - background->last_adapted;
    if (elapsed < settings.adapt_time * LEAST_STEP) {
        return;
    }
    background->last_adapted = background->last_seen;
    if (settings.adapt_time > 0) {
        float share = (float)(1 - exponential(-elapsed / settings.adapt_time));
        Picture shares = shares_beside(background, background->occupied, share);
        const float *covered = background->light.room.covered.levels;
        for (size_t index = 0; index < picture_pixel_count(shares); index++) {
            shares.levels[index] = covered[index] == COVERED_BY_VISITOR ? 0 : shares.levels[index];
        }
        filter_enlarge(background->difference, shares, background->light.grid.side);
        blend(background, picture, settings, true);
    }
}

// Reviews

static void add_age(Background *background, float elapsed) {
    float *ages = background->ages.levels;
    const float *differences = background->difference.levels;
    FOR_LANES(at, picture_pixel_count(background->ages)) {
        Floats older = lanes_lesser(pixels_load(ages, at) + elapsed, lanes_all(FURNITURE_AGE));
        Masks differs = lanes_absolute(pixels_load(differences, at)) >= MATCHING_DIFFERENCE;
        pixels_store(ages, at, lanes_keep(differs, older));
    }
}

static void learn_flicker(Background *background, Picture picture, const Blobs *blobs,
                          double elapsed) {
    const LightGrid *grid = &background->light.grid;
    mark_components(background, grid->scratch[0], blobs, is_solid);
    FlickerReview review = {
        .picture = picture,
        .earlier = background->reviewed,
        .difference = background->difference,
        .may_learn = shares_beside(background, grid->scratch[0], 1),
        .side = grid->side,
        .threshold = background->threshold,
        .elapsed = elapsed,
    };
    flicker_learn(background->flicker, &review);
    picture_copy(background->reviewed, picture);
}

static void review_levels(Background *background, Picture picture, BackgroundSettings settings,
                          Blobs *blobs) {
    if (depth_is_on(settings.depth)) {
        depth_uncover(background->levels, picture, background->difference, background->ages,
                      GHOST_AGE);
    }
    if (stationary_find(blobs, background, picture, settings.adapt_time > 0)) {
        absorb(background, picture, settings, blobs);
    }
}

// Adapting waits for the picture after a review, so that no one picture bears the cost of both.
void background_update(Background *background, Picture picture, BackgroundSettings settings,
                       Blobs *blobs, bool is_noise) {
    bool is_learning = background_is_learning(background);
    mark_components(background, background->occupied, blobs, is_visitor);
    double elapsed = background->last_seen - background->last_reviewed;
    bool adapts = background->was_reviewed && !is_learning && !is_noise;
    background->was_reviewed = elapsed >= (background->review_is_late ? LATE_REVIEW : EARLY_REVIEW);
    if (background->was_reviewed) {
        background->last_reviewed = background->last_seen;
        background->review_is_late = !background->review_is_late;
        add_age(background, (float)lesser(elapsed, LONGEST_AGEING));
        stationary_count(blobs, background);
        learn_flicker(background, picture, blobs, elapsed);
        if (!is_learning && !is_noise) {
            review_levels(background, picture, settings, blobs);
        }
    }
    if (adapts) {
        adapt(background, picture, settings);
    }
    if (is_learning) {
        learn_by_vote(background, picture, settings);
    }
}
