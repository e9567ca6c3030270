// [shape.trace] turns camera pictures into shapes that keep their ids.
#include "core/base/limits.h"
#include "core/vision/picture_tracer.h"
#include "pd/input/outline_writer.h"
#include "pd/input/picture_reader.h"
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/object.h"
#include "pd/runtime/setting_reader.h"

enum { DEFAULT_WIDTH = 320, DEFAULT_HEIGHT = 240 };

typedef struct {
    Object object;
    t_outlet *shapes;
    t_outlet *measures;
    t_outlet *count;
    t_clock *expiry_clock;
    const char *name;
    Picture picture;
    Bounds area;
    bool has_area;
    bool area_changed; // The bodies' next moves are no real motion.
    PictureTracer tracer;
} Trace;

static TraceSettings *settings_of(void *self) {
    return &((Trace *)self)->tracer.settings;
}

static BodyKey key_of(const Trace *trace, int32_t id) {
    return (BodyKey){trace->name, id};
}

static Affine pixels_to_area(const Trace *trace) {
    if (!trace->has_area) {
        return affine_identity();
    }
    Vector extent = bounds_extent(trace->area);
    return (Affine){extent.x / trace->picture.width, 0, 0, extent.y / trace->picture.height,
                    trace->area.low};
}

// Output

static void queue_measures(Trace *trace, const Track *track) {
    Affine map = pixels_to_area(trace);
    Vector position = affine_apply(map, track->position);
    double numbers[] = {track->id, position.x, position.y, track->area * fabs(map.a * map.d)};
    outbox_numbers(&trace->object.outbox, trace->measures, "list", numbers, COUNT_OF(numbers));
}

static void queue_shape(Trace *trace, const Track *track) {
    const Blobs *blobs = &trace->tracer.blobs;
    const Blob *blob = &blobs->list.items[track->blob];
    Affine map = pixels_to_area(trace);
    OutlineShape shape = {
        .key = key_of(trace, track->id),
        .position = affine_apply(map, blob->centroid),
        .points = blobs->outlines.points.items,
        .contours = blobs->outlines.list.items + blob->first_loop,
        .contour_count = blob->loop_count,
        .to_local = map,
    };
    shape.to_local.offset = vector_subtract(map.offset, shape.position);
    if (track->jumps || trace->area_changed) {
        write_keyed(&trace->object.outbox, trace->shapes, "jump", shape.key, NULL, 0);
    }
    write_outline_shape(&trace->object.outbox, trace->shapes, "shape", &shape);
}

static void queue_visible_tracks(Trace *trace, void (*queue)(Trace *, const Track *)) {
    const Tracker *tracker = &trace->tracer.tracker;
    for (size_t index = 0; index < tracker->tracks.count; index++) {
        if (tracker->tracks.items[index].state == TRACK_VISIBLE) {
            queue(trace, &tracker->tracks.items[index]);
        }
    }
}

static void queue_removals(Trace *trace) {
    const Tracker *tracker = &trace->tracer.tracker;
    for (size_t index = 0; index < tracker->removed.count; index++) {
        BodyKey key = key_of(trace, tracker->removed.items[index]);
        write_keyed(&trace->object.outbox, trace->shapes, "remove", key, NULL, 0);
    }
}

// A blob that has vanished is removed on time, even if no more pictures come.
static void schedule_expiry(Trace *trace) {
    double next = tracker_next_expiry(&trace->tracer.tracker, trace->tracer.settings.hold);
    if (isfinite(next)) {
        clock_delay(trace->expiry_clock, next - logical_now());
    } else {
        clock_unset(trace->expiry_clock);
    }
}

static void on_expiry(Trace *trace) {
    Tracker *tracker = &trace->tracer.tracker;
    double hold = trace->tracer.settings.hold;
    // Rounding may leave Pd's time just short of the moment that the clock was set for.
    tracker_expire(tracker, hold, greater(logical_now(), tracker_next_expiry(tracker, hold)));
    queue_removals(trace);
    schedule_expiry(trace);
    object_flush(&trace->object);
}

static void remove_all(Trace *trace) {
    if (trace->tracer.tracker.blob_count > 0) {
        outbox_float(&trace->object.outbox, trace->count, 0);
    }
    tracker_clear(&trace->tracer.tracker);
    queue_removals(trace);
    schedule_expiry(trace);
}

// Pictures

static bool trace_picture(Trace *trace, Problem *problem) {
    if (!picture_tracer_run(&trace->tracer, trace->picture, logical_now())) {
        return FAIL_MEMORY(problem);
    }
    outbox_float(&trace->object.outbox, trace->count, (double)trace->tracer.blobs.list.count);
    queue_visible_tracks(trace, queue_measures);
    queue_visible_tracks(trace, queue_shape);
    queue_removals(trace);
    trace->area_changed = false;
    schedule_expiry(trace);
    return true;
}

static bool on_list(void *self, Reader *reader) {
    Trace *trace = self;
    return read_picture_list(reader, trace->picture) && trace_picture(trace, reader->problem);
}

static bool on_array(void *self, Reader *reader) {
    Trace *trace = self;
    return read_picture_array(reader, trace->picture) && trace_picture(trace, reader->problem);
}

static bool resize(Trace *trace, Picture picture, Problem *problem) {
    if (picture.width == trace->picture.width && picture.height == trace->picture.height) {
        return true;
    }
    picture.levels = malloc(picture_pixel_count(picture) * sizeof(float));
    if (!picture.levels) {
        return FAIL_MEMORY(problem);
    }
    free(trace->picture.levels);
    trace->picture = picture;
    background_forget(&trace->tracer.background);
    remove_all(trace);
    return true;
}

static bool on_size(void *self, Reader *reader) {
    Picture picture = {0};
    return read_whole(reader, "W", 1, LIMIT_PICTURE_WIDTH, &picture.width) &&
           read_whole(reader, "H", 1, LIMIT_PICTURE_HEIGHT, &picture.height) && read_end(reader) &&
           resize(self, picture, reader->problem);
}

static bool on_clear(void *self, Reader *reader) {
    if (!read_end(reader)) {
        return false;
    }
    remove_all(self);
    return true;
}

static bool on_learn(void *self, Reader *reader) {
    if (!read_end(reader)) {
        return false;
    }
    ((Trace *)self)->tracer.learns_next = true;
    return true;
}

static bool on_forget(void *self, Reader *reader) {
    Trace *trace = self;
    if (!read_end(reader)) {
        return false;
    }
    trace->tracer.learns_next = false;
    background_forget(&trace->tracer.background);
    return true;
}

// Settings

static bool on_name(void *self, Reader *reader) {
    Trace *trace = self;
    const char *name = NULL;
    if (!read_name(reader, &name) || !read_end(reader)) {
        return false;
    }
    if (name != trace->name) {
        remove_all(trace);
        trace->name = name;
    }
    return true;
}

static bool on_area(void *self, Reader *reader) {
    Trace *trace = self;
    Bounds area;
    if (!read_area_setting(reader, &area)) {
        return false;
    }
    bool is_same = trace->has_area && vector_equal(area.low, trace->area.low) &&
                   vector_equal(area.high, trace->area.high);
    trace->area_changed |= !is_same && trace->tracer.tracker.tracks.count > 0;
    trace->area = area;
    trace->has_area = true;
    return true;
}

static bool on_threshold(void *self, Reader *reader) {
    return read_bounded_setting(reader, "T", 1, &settings_of(self)->threshold);
}

static bool on_invert(void *self, Reader *reader) {
    return read_switch(reader, &settings_of(self)->is_inverted);
}

static bool on_adapt(void *self, Reader *reader) {
    return read_bounded_setting(reader, "MS", LIMIT_NUMBER, &settings_of(self)->adapt_time);
}

static bool on_close(void *self, Reader *reader) {
    double gap = 0;
    if (!read_bounded_setting(reader, "PIXELS", LIMIT_GAP, &gap)) {
        return false;
    }
    settings_of(self)->gap = (int)gap;
    return true;
}

static bool on_min(void *self, Reader *reader) {
    return read_bounded_setting(reader, "PIXELS", LIMIT_NUMBER,
                                &settings_of(self)->blobs.least_area);
}

static bool on_max(void *self, Reader *reader) {
    return read_whole_setting(reader, "N", 1, LIMIT_BLOBS, &settings_of(self)->blobs.most_blobs);
}

static bool on_simplify(void *self, Reader *reader) {
    return read_bounded_setting(reader, "PIXELS", LIMIT_NUMBER,
                                &settings_of(self)->blobs.tolerance);
}

static bool on_points(void *self, Reader *reader) {
    return read_whole_setting(reader, "N", 3, LIMIT_POINTS, &settings_of(self)->blobs.most_points);
}

static bool on_reach(void *self, Reader *reader) {
    return read_bounded_setting(reader, "PIXELS", LIMIT_NUMBER, &settings_of(self)->reach);
}

static bool on_hold(void *self, Reader *reader) {
    if (!read_bounded_setting(reader, "MS", LIMIT_NUMBER, &settings_of(self)->hold)) {
        return false;
    }
    schedule_expiry(self);
    return true;
}

// Lifetime

static void init(void *self) {
    Trace *trace = self;
    trace->shapes = object_add_outlet(&trace->object);
    trace->measures = object_add_outlet(&trace->object);
    trace->count = object_add_outlet(&trace->object);
    trace->expiry_clock = clock_new(trace, (t_method)on_expiry);
    trace->tracer.settings = trace_settings_default();
    trace->name = gensym("blob")->s_name;
    // A shape must never follow its own `remove`, whatever the patch feeds back.
    trace->object.outbox.keeps_order = true;
}

static bool on_arguments(void *self, Reader *reader) {
    if (reader_has_more(reader)) {
        return on_size(self, reader);
    }
    return resize(self, (Picture){NULL, DEFAULT_WIDTH, DEFAULT_HEIGHT}, reader->problem);
}

static void destroy(void *self) {
    Trace *trace = self;
    clock_free(trace->expiry_clock);
    picture_tracer_free(&trace->tracer);
    free(trace->picture.levels);
}

// clang-format off
static const Command commands[] = {
    {"list", on_list, MESSAGE},
    {"float", on_list, MESSAGE},
    {"array", on_array, MESSAGE},
    {"size", on_size, MESSAGE},
    {"clear", on_clear, MESSAGE},
    {"learn", on_learn, MESSAGE},
    {"forget", on_forget, MESSAGE},
    {"name", on_name, FLAG(1)},
    {"area", on_area, FLAG_EITHER(2, 4)},
    {"threshold", on_threshold, FLAG(1)},
    {"invert", on_invert, SWITCH},
    {"adapt", on_adapt, FLAG(1)},
    {"close", on_close, FLAG(1)},
    {"min", on_min, FLAG(1)},
    {"max", on_max, FLAG(1)},
    {"simplify", on_simplify, FLAG(1)},
    {"points", on_points, FLAG(1)},
    {"reach", on_reach, FLAG(1)},
    {"hold", on_hold, FLAG(1)},
    {0},
};
// clang-format on

const ClassSpec shape_trace_spec = {
    .name = "shape.trace",
    .size = sizeof(Trace),
    .commands = commands,
    .sends_shapes = true,
    .init = init,
    .on_arguments = on_arguments,
    .destroy = destroy,
};
