// Background subtraction. Each picture is compared with the background under the measured light.
#include "core/vision/background.h"

#include "core/base/avx2.h"
#include "core/base/vector.h"
#include "core/vision/filters.h"

#define SUBTRACT subtract_in_4_lanes
#include "core/vision/subtraction_kernel.h"

#define DEFAULT_THRESHOLD 0.12
#define DEFAULT_SHARE_OF_DISTANCE 0.03

// A threshold of 0 becomes this, so that it can divide.
#define LEAST_THRESHOLD 1e-6

static bool allocate(Background *background, Picture picture) {
    if (!illumination_allocate(&background->light, picture)) {
        return false;
    }
    background->subtract = subtract_in_4_lanes;
#if HAS_AVX2_KERNEL
    background->subtract = has_avx2() ? subtract_in_8_lanes : subtract_in_4_lanes;
#endif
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
    background->subtract(background, picture);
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
