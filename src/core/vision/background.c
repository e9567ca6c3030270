// Background subtraction. Each picture is compared with the background under the measured light.
#include "core/vision/background.h"

#include "core/base/vector.h"
#include "core/vision/filters.h"

#define DEFAULT_THRESHOLD 0.12
#define DEFAULT_SHARE_OF_DISTANCE 0.03

// A threshold of 0 becomes this, so that it can divide.
#define LEAST_THRESHOLD 1e-6

static bool allocate(Background *background, Picture picture) {
    if (!illumination_allocate(&background->light, picture)) {
        return false;
    }
    background->levels = background->anchor = background->reviewed = picture;
    background->difference = background->flicker = background->ages = background->votes =
        picture_grid(picture, 1);
    background->occupied = background->counted = background->light.grid.roughness;
    Picture *all[] = {&background->levels,     &background->anchor,   &background->reviewed,
                      &background->difference, &background->flicker,  &background->ages,
                      &background->votes,      &background->occupied, &background->counted};
    return picture_block_allocate(&background->block, all, COUNT_OF(all));
}

static bool has_room_for(const Background *background, Picture picture) {
    return background_exists(background) && background->levels.width == picture.width &&
           background->levels.height == picture.height &&
           background->levels.is_colour == picture.is_colour;
}

bool background_learn(Background *background, Picture picture, double duration, double now) {
    if (!has_room_for(background, picture)) {
        Background made = {0};
        if (!allocate(&made, picture)) {
            background_forget(&made);
            return false;
        }
        background_forget(background);
        *background = made;
    }
    picture_copy(background->levels, picture);
    picture_copy(background->anchor, picture);
    picture_copy(background->reviewed, picture);
    picture_fill(background->flicker, FIRST_FLICKER);
    picture_fill(background->ages, 0);
    picture_fill(background->votes, 0);
    picture_fill(background->occupied, 0);
    light_grid_set_background(&background->light.grid, background->levels);
    illumination_reset(&background->light, now);
    background->mean_distance = 0;
    background->learns_until = duration > 0 ? now + duration : -INFINITY;
    background->last_seen = background->last_reviewed = background->last_adapted = now;
    return true;
}

// One row of one channel.
typedef struct {
    const float *levels;
    const float *learnt;
    const float *flicker;
    float *differences;
    LightRow gains;
    LightRow offsets;
    float offset_share;
    float threshold;
    bool is_first_channel;
} RowToSubtract;

// A colour picture's difference is the greatest of its channels'.
static inline __attribute__((always_inline)) void subtract_lanes(const RowToSubtract *row,
                                                                 LanePlace at) {
    Floats gain = light_row_load(row->gains, at);
    Floats misfit = light_misfit(pixels_load(row->levels, at), pixels_load(row->learnt, at), gain,
                                 light_row_load(row->offsets, at), row->offset_share);
    Floats factor = lanes_greater(light_contrast(gain), pixels_load(row->flicker, at));
    Floats so_far = row->is_first_channel ? lanes_all(0) : pixels_load(row->differences, at);
    pixels_store(row->differences, at, lanes_greater(misfit / (row->threshold * factor), so_far));
}

// This is the hottest loop. With the end of the row taken apart, it need not test each load.
static void subtract_row(Background *background, Picture picture, int channel, int index) {
    const Illumination *light = &background->light;
    const RowToSubtract row = {
        .levels = picture_row(picture_channel(picture, channel), index),
        .learnt = picture_row(picture_channel(background->levels, channel), index),
        .flicker = picture_row(background->flicker, index),
        .differences = picture_row(background->difference, index),
        .gains = illumination_row(light, light->gains, channel, index),
        .offsets = illumination_row(light, light->offsets, channel, index),
        .offset_share = light->grid.offset_shares[channel],
        .threshold = background->threshold,
        .is_first_channel = channel == 0,
    };
    size_t width = (size_t)picture.width;
    size_t column = 0;
    for (; column + LANES <= width; column += LANES) {
        subtract_lanes(&row, (LanePlace){column, column + LANES});
    }
    if (column < width) {
        subtract_lanes(&row, (LanePlace){column, width});
    }
}

static bool subtract_in_light(Background *background, Picture picture, const Runs *outside) {
    picture_fill(background->counted, 1);
    for (size_t index = 0; index < outside->count; index++) {
        light_grid_paint(&background->light.grid, background->counted, outside->items[index], 0);
    }
    LightScene scene = {picture, background->occupied, background->counted, background->threshold};
    if (!illumination_measure(&background->light, &scene, background->last_seen)) {
        return false;
    }
    // An installation that restarts at night learns nothing of its room until the lights come on.
    if (illumination_has_dawned(&background->light) &&
        !background_learn(background, picture, 0, background->last_seen)) {
        return false;
    }
    for (int row = 0; row < picture.height; row++) {
        for (int channel = 0; channel < picture_channel_count(picture); channel++) {
            subtract_row(background, picture, channel, row);
        }
    }
    return true;
}

static float threshold_for(Background *background, BackgroundSettings settings) {
    double usual = DEFAULT_THRESHOLD;
    if (depth_is_on(settings.depth)) {
        if (background->mean_distance == 0) {
            background->mean_distance = depth_mean(background->levels);
        }
        usual = DEFAULT_SHARE_OF_DISTANCE * background->mean_distance;
    }
    return (float)greater(settings.threshold < 0 ? usual : settings.threshold, LEAST_THRESHOLD);
}

bool background_subtract(Background *background, Picture *picture, BackgroundSettings settings,
                         const Runs *outside, double now) {
    assert(picture_pixel_count(*picture) == picture_pixel_count(background->levels));
    if (picture->is_colour != background->levels.is_colour) {
        picture_make_grey(picture);
        picture_make_grey(&background->levels);
        picture_make_grey(&background->anchor);
        picture_make_grey(&background->reviewed);
        light_grid_set_background(&background->light.grid, background->levels);
    }
    background->last_seen = now;
    background->threshold = threshold_for(background, settings);
    if (!depth_is_on(settings.depth)) {
        return subtract_in_light(background, *picture, outside);
    }
    DepthRange range = background_is_learning(background) ? DEPTH_ANY : settings.depth;
    depth_subtract(background->difference, *picture, background->levels, background->flicker,
                   background->threshold, range);
    return true;
}

void background_forget(Background *background) {
    picture_block_free(&background->block);
    illumination_free(&background->light);
}
