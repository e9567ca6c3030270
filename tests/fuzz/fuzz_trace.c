// Traces sequences of small pictures under any settings. Whatever they show, the limits must hold,
// every outline must lie in the picture, and every body that is sent must be removed exactly once.
#include "core/base/problem.h"
#include "core/support/failing_allocation.h"
#include "core/support/test_picture.h"
#include "core/vision/picture_tracer.h"

#include <stdint.h>
#include <stdio.h>

enum { MOST_SIDE = 20, MOST_PICTURES = 32, MOST_IDS = MOST_PICTURES * MOST_SIDE * MOST_SIDE / 4 };

typedef struct {
    const uint8_t *next;
    const uint8_t *end;
} Input;

static uint8_t take(Input *input) {
    return input->next < input->end ? *input->next++ : 0;
}

static void require(bool holds, const char *what) {
    if (!holds) {
        (void)fprintf(stderr, "fuzz_trace: %s\n", what);
        abort();
    }
}

static TraceSettings take_settings(Input *input) {
    TraceSettings settings = {0};
    settings.threshold = (take(input) - 1) / 254.0;
    settings.is_inverted = take(input) % 2;
    settings.adapt_time = take(input);
    settings.gap = take(input) % 6;
    settings.blobs.least_area = take(input) / 16.0;
    settings.blobs.tolerance = take(input) / 64.0;
    settings.blobs.most_blobs = 1 + take(input);
    settings.blobs.most_points = 3 + 4 * take(input);
    settings.reach = take(input) / 8.0 - 1;
    settings.hold = take(input);
    settings.depth = (DepthRange){0.1F, take(input) % 4 == 3 ? 0.9F : 0};
    return settings;
}

static void take_picture(Input *input, Picture picture) {
    static const float extremes[] = {-LIMIT_NUMBER, LIMIT_NUMBER, FLT_TRUE_MIN, 1};
    for (size_t index = 0; index < picture_level_count(picture); index++) {
        uint8_t byte = take(input);
        picture.levels[index] = byte >= 252 ? extremes[byte - 252] : (float)(byte / 254.0);
    }
}

static bool is_in_picture(Picture picture, Vector point) {
    return point.x >= 0 && point.x <= picture.width && point.y >= 0 && point.y <= picture.height;
}

static void check_blobs(const Blobs *blobs, BlobSettings settings, Picture picture) {
    require(blobs->list.count <= (size_t)settings.most_blobs, "too many blobs");
    require(blobs->outlines.points.count <= (size_t)settings.most_points, "too many points");
    for (size_t index = 0; index < blobs->outlines.points.count; index++) {
        require(is_in_picture(picture, blobs->outlines.points.items[index]), "a point is outside");
    }
    for (size_t index = 0; index < blobs->list.count; index++) {
        Blob blob = blobs->list.items[index];
        require(blob.area > 0 && blob.area >= settings.least_area, "a blob is too small");
        require(is_in_picture(picture, blob.centroid), "a centroid is outside");
        require(blobs->outlines.list.items[blob.first_loop].count >= 3, "a blob has no outline");
    }
}

static void apply_removals(const Tracker *tracker, bool *has_body) {
    for (size_t index = 0; index < tracker->removed.count; index++) {
        require(has_body[tracker->removed.items[index]], "a body that is not there is removed");
        has_body[tracker->removed.items[index]] = false;
    }
}

static void apply_shapes(const PictureTracer *tracer, bool *has_body) {
    bool has_track[LIMIT_BLOBS] = {false};
    size_t visible = 0;
    for (size_t index = 0; index < tracer->tracker.tracks.count; index++) {
        Track track = tracer->tracker.tracks.items[index];
        if (track.state == TRACK_VISIBLE) {
            require(!has_track[track.blob], "a blob has two ids");
            has_track[track.blob] = true;
            has_body[track.id] = true;
            visible++;
        }
    }
    require(visible == tracer->blobs.list.count, "a blob has no id");
}

static void run_action(PictureTracer *tracer, Input *input, uint8_t action, bool *has_body) {
    if (action == 1) {
        tracer->learns_next = true;
        tracer->learn_time = take(input) % 4 * 200;
    } else if (action == 2) {
        background_forget(&tracer->background);
    } else if (action == 3) {
        bool was_depth = depth_is_on(tracer->settings.depth);
        tracer->settings = take_settings(input);
        if (depth_is_on(tracer->settings.depth) != was_depth) {
            background_forget(&tracer->background);
        }
    } else if (action == 4) {
        tracker_clear(&tracer->tracker);
        apply_removals(&tracer->tracker, has_body);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ptrdiff_t blocks = allocation_live_count();
    Input input = {data, data + size};
    int width = 1 + take(&input) % MOST_SIDE;
    int height = 1 + take(&input) % MOST_SIDE;
    Picture picture = picture_new(width, COLOURS * height);
    picture.height = height;
    PictureTracer tracer = {.settings = take_settings(&input)};
    bool has_body[MOST_IDS] = {false};
    double now = 0;
    for (int count = 0; count < MOST_PICTURES && input.next < input.end; count++) {
        run_action(&tracer, &input, take(&input) % 16, has_body);
        now += 4 * take(&input);
        picture.is_colour = take(&input) >= 128;
        tracker_expire(&tracer.tracker, tracer.settings.hold, now);
        apply_removals(&tracer.tracker, has_body);
        take_picture(&input, picture);
        require(picture_tracer_run(&tracer, picture, now), "out of memory");
        check_blobs(&tracer.blobs, tracer.settings.blobs, picture);
        apply_shapes(&tracer, has_body);
        apply_removals(&tracer.tracker, has_body);
    }
    tracker_clear(&tracer.tracker);
    apply_removals(&tracer.tracker, has_body);
    for (int32_t id = 0; id < tracer.tracker.next_id; id++) {
        require(!has_body[id], "a body was never removed");
    }
    picture_tracer_free(&tracer);
    free(picture.levels);
    require(allocation_live_count() == blocks, "memory leaked");
    return 0;
}
