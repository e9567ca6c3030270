// Runs the stages that turn a picture into blobs with ids, and holds their defaults.
#include "core/vision/picture_tracer.h"

#include "core/vision/background.h"

#define DEFAULT_BRIGHTNESS 0.5

// Pure noise has a run for every four pixels, and a speckled visitor who fills half the picture has
// one for every eight. A small mask is quick to trace in any case.
enum { PIXELS_PER_RUN_OF_NOISE = 7, FEWEST_RUNS_OF_NOISE = 4096 };

TraceSettings trace_settings_default(void) {
    return (TraceSettings){
        .threshold = -1,
        .blobs = {.least_area = 20, .tolerance = 0.5, .most_blobs = 64, .most_points = 4096},
        .reach = -1,
        .hold = 300,
    };
}

static bool threshold_in_region(PictureTracer *tracer, Picture picture, Threshold threshold) {
    if (!mask_build(&tracer->mask, picture, threshold, tracer->settings.gap)) {
        return false;
    }
    runs_erase(&tracer->region.outside, &tracer->mask);
    return true;
}

// Makes the mask, and finds out whether it is noise.
static bool start_mask(PictureTracer *tracer, Picture picture, Threshold threshold) {
    if (!threshold_in_region(tracer, picture, threshold)) {
        return false;
    }
    size_t runs = mask_count_runs(&tracer->mask);
    tracer->is_noise = runs > FEWEST_RUNS_OF_NOISE &&
                       runs > picture_pixel_count(picture) / PIXELS_PER_RUN_OF_NOISE;
    return true;
}

static bool find_blobs(PictureTracer *tracer) {
    if (tracer->is_noise) {
        blobs_clear(&tracer->blobs);
        return true;
    }
    mask_close(&tracer->mask);
    runs_erase(&tracer->region.outside, &tracer->mask);
    return blobs_find(&tracer->blobs, &tracer->mask, tracer->settings.blobs);
}

static bool find_by_level(PictureTracer *tracer, Picture picture) {
    const TraceSettings *settings = &tracer->settings;
    Threshold threshold = {DEFAULT_BRIGHTNESS, false};
    picture_make_grey(&picture);
    if (depth_is_on(settings->depth)) {
        depth_select(picture, settings->depth);
    } else {
        threshold.level = settings->threshold < 0 ? threshold.level : (float)settings->threshold;
        threshold.is_inverted = settings->is_inverted;
    }
    return start_mask(tracer, picture, threshold) && find_blobs(tracer);
}

static bool find_in_difference(PictureTracer *tracer, Picture picture) {
    const Threshold threshold = {1, false};
    Background *background = &tracer->background;
    if (!start_mask(tracer, background->difference, threshold)) {
        return false;
    }
    if (picture.is_colour && !tracer->is_noise &&
        (!shadows_remove(&tracer->shadows, background, picture, &tracer->mask) ||
         !threshold_in_region(tracer, background->difference, threshold))) {
        return false;
    }
    return find_blobs(tracer);
}

static bool find_by_background(PictureTracer *tracer, Picture picture, double now) {
    Background *background = &tracer->background;
    BackgroundSettings settings = {tracer->settings.threshold, tracer->settings.adapt_time,
                                   tracer->settings.depth};
    if (!background_subtract(background, &picture, settings, &tracer->region.outside, now)) {
        return false;
    }
    if (background_is_learning(background)) {
        blobs_clear(&tracer->blobs);
    } else if (!find_in_difference(tracer, picture)) {
        return false;
    }
    background_update(background, picture, settings, &tracer->blobs, tracer->is_noise);
    return true;
}

bool picture_tracer_run(PictureTracer *tracer, Picture picture, double now) {
    const TraceSettings *settings = &tracer->settings;
    if (depth_is_on(settings->depth)) {
        picture_make_grey(&picture);
        depth_fill_holes(picture);
    }
    if (tracer->learns_next &&
        !background_learn(&tracer->background, picture, tracer->learn_time, now)) {
        return false;
    }
    tracer->learns_next = false;
    tracer->is_noise = false;
    TrackerSettings tracking = {settings->reach < 0 ? picture.width / 10.0 : settings->reach,
                                settings->hold};
    return (background_exists(&tracer->background) ? find_by_background(tracer, picture, now)
                                                   : find_by_level(tracer, picture)) &&
           tracker_update(&tracer->tracker, &tracer->blobs, tracking, now);
}

void picture_tracer_free(PictureTracer *tracer) {
    region_clear(&tracer->region);
    background_forget(&tracer->background);
    shadows_free(&tracer->shadows);
    mask_free(&tracer->mask);
    blobs_free(&tracer->blobs);
    tracker_free(&tracer->tracker);
}
