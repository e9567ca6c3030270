// Runs the stages that turn a picture into blobs with ids, and holds their defaults.
#include "core/vision/picture_tracer.h"

#define DEFAULT_BRIGHTNESS 0.5
#define DEFAULT_DIFFERENCE 0.12

TraceSettings trace_settings_default(void) {
    return (TraceSettings){
        .threshold = -1,
        .blobs = {.least_area = 20, .tolerance = 0.5, .most_blobs = 64, .most_points = 4096},
        .reach = -1,
        .hold = 300,
    };
}

static Threshold threshold_of(const TraceSettings *settings, bool has_background) {
    double usual = has_background ? DEFAULT_DIFFERENCE : DEFAULT_BRIGHTNESS;
    return (Threshold){(float)(settings->threshold < 0 ? usual : settings->threshold),
                       settings->is_inverted && !has_background};
}

bool picture_tracer_run(PictureTracer *tracer, Picture picture, double now) {
    const TraceSettings *settings = &tracer->settings;
    if (tracer->learns_next && !background_learn(&tracer->background, picture, now)) {
        return false;
    }
    tracer->learns_next = false;
    bool has_background = background_exists(&tracer->background);
    if (has_background) {
        background_adapt(&tracer->background, picture, settings->adapt_time, now);
        background_subtract(&tracer->background, picture);
    }
    TrackerSettings tracking = {settings->reach < 0 ? picture.width / 10.0 : settings->reach,
                                settings->hold};
    return mask_build(&tracer->mask, picture, threshold_of(settings, has_background),
                      settings->gap) &&
           blobs_find(&tracer->blobs, &tracer->mask, settings->blobs) &&
           tracker_update(&tracer->tracker, &tracer->blobs, tracking, now);
}

void picture_tracer_free(PictureTracer *tracer) {
    background_forget(&tracer->background);
    mask_free(&tracer->mask);
    blobs_free(&tracer->blobs);
    tracker_free(&tracer->tracker);
}
