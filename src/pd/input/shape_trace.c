// [shape.trace] turns camera pictures into shapes that keep their ids.
#include "core/base/affine.h"
#include "core/base/problem.h"
#include "core/base/silence.h"
#include "core/vision/picture_tracer.h"
#include "pd/input/outline_writer.h"
#include "pd/input/picture_reader.h"
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/object.h"
#include "pd/runtime/shape_reader.h"

enum { DEFAULT_WIDTH = 320, DEFAULT_HEIGHT = 240 };

typedef struct Trace {
    Object object;
    struct Trace *next; // in the instance's list
    t_outlet *shapes;
    t_outlet *measures;
    t_outlet *count;
    t_clock *expiry_clock;
    const char *name;
    PictureReader input;
    Bounds area;
    bool has_area;
    bool mapping_changed; // The bodies' next moves are no real motion.
    double feet_radius;   // If it is 0, the outlines are sent.
    double timeout;
    Silence silence;
    bool has_warned_of_noise;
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
    return (Affine){extent.x / trace->input.picture.width, 0, 0,
                    extent.y / trace->input.picture.height, trace->area.low};
}

// Output

static const Blob *blob_of(const Trace *trace, const Track *track) {
    return &trace->tracer.blobs.list.items[track->blob];
}

static Vector position_of(const Trace *trace, const Blob *blob) {
    return affine_apply(pixels_to_area(trace),
                        trace->feet_radius > 0 ? blob->feet : blob->centroid);
}

static void queue_measures(Trace *trace, const Track *track) {
    Affine map = pixels_to_area(trace);
    Vector position = position_of(trace, blob_of(trace, track));
    double numbers[] = {track->id, position.x, position.y, track->area * fabs(map.a * map.d)};
    outbox_numbers(&trace->object.outbox, trace->measures, "list", numbers, COUNT_OF(numbers));
}

static void queue_outline(Trace *trace, BodyKey key, const Blob *blob) {
    const Blobs *blobs = &trace->tracer.blobs;
    Affine map = pixels_to_area(trace);
    OutlineShape shape = {
        .key = key,
        .position = position_of(trace, blob),
        .points = blobs->outlines.points.items,
        .contours = blobs->outlines.list.items + blob->first_loop,
        .contour_count = blob->loop_count,
        .to_local = map,
    };
    shape.to_local.offset = vector_subtract(map.offset, shape.position);
    write_outline_shape(&trace->object.outbox, trace->shapes, "shape", &shape);
}

static void queue_feet(Trace *trace, BodyKey key, const Blob *blob) {
    Token disc[] = {{"circle", 0}, {NULL, trace->feet_radius}};
    write_shape_tokens(&trace->object.outbox, trace->shapes, "shape", key,
                       (Pose){position_of(trace, blob), 0}, disc, COUNT_OF(disc));
}

static void queue_shape(Trace *trace, const Track *track) {
    BodyKey key = key_of(trace, track->id);
    if (track->jumps || trace->mapping_changed) {
        write_keyed(&trace->object.outbox, trace->shapes, "jump", key, NULL, 0);
    }
    (trace->feet_radius > 0 ? queue_feet : queue_outline)(trace, key, blob_of(trace, track));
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

static double next_expiry(const Trace *trace) {
    return tracker_next_expiry(&trace->tracer.tracker, trace->tracer.settings.hold);
}

// Returns the time at which the camera counts as dead, if it has any bodies to lose.
static double next_timeout(const Trace *trace) {
    return trace->tracer.tracker.tracks.count > 0
               ? silence_deadline(&trace->silence, trace->timeout)
               : INFINITY;
}

// Bodies are removed on time, even if no more pictures come.
static void schedule_expiry(Trace *trace) {
    double next = lesser(next_expiry(trace), next_timeout(trace));
    if (isfinite(next)) {
        clock_delay(trace->expiry_clock, greater(next - logical_now(), 0));
    } else {
        clock_unset(trace->expiry_clock);
    }
}

static void remove_all(Trace *trace) {
    if (trace->tracer.tracker.blob_count > 0) {
        outbox_float(&trace->object.outbox, trace->count, 0);
    }
    tracker_clear(&trace->tracer.tracker);
    queue_removals(trace);
    schedule_expiry(trace);
}

static void on_expiry(Trace *trace) {
    if (next_timeout(trace) <= next_expiry(trace)) {
        remove_all(trace);
    } else {
        // Rounding may leave Pd's time just short of the moment that the clock was set for.
        tracker_expire(&trace->tracer.tracker, trace->tracer.settings.hold,
                       greater(logical_now(), next_expiry(trace)));
        queue_removals(trace);
        schedule_expiry(trace);
    }
    object_flush(&trace->object);
}

// Pictures

static bool trace_picture(Trace *trace, Problem *problem) {
    Picture picture = trace->input.picture;
    if (!region_fit(&trace->tracer.region, picture, affine_inverse(pixels_to_area(trace))) ||
        !picture_tracer_run(&trace->tracer, picture, logical_now())) {
        return FAIL_MEMORY(problem);
    }
    if (trace->tracer.is_noise) {
        console_warn_once(&trace->object.console, &trace->has_warned_of_noise,
                          "the picture is mostly noise, so it gives no blobs: check the camera and "
                          "the light, or raise the threshold");
    }
    outbox_float(&trace->object.outbox, trace->count, (double)trace->tracer.blobs.list.count);
    queue_visible_tracks(trace, queue_measures);
    queue_visible_tracks(trace, queue_shape);
    queue_removals(trace);
    trace->mapping_changed = false;
    silence_hear(&trace->silence, logical_now());
    schedule_expiry(trace);
    return true;
}

static bool is_depth(const Trace *trace) {
    return depth_is_on(trace->tracer.settings.depth);
}

static bool on_list(void *self, Reader *reader) {
    Trace *trace = self;
    return read_picture_list(reader, &trace->input, is_depth(trace)) &&
           trace_picture(trace, reader->problem);
}

static bool on_array(void *self, Reader *reader) {
    Trace *trace = self;
    return read_picture_array(reader, &trace->input, is_depth(trace)) &&
           trace_picture(trace, reader->problem);
}

static bool on_size(void *self, Reader *reader) {
    Trace *trace = self;
    Picture size = {0};
    if (!read_whole(reader, "W", 1, LIMIT_PICTURE_WIDTH, &size.width) ||
        !read_whole(reader, "H", 1, LIMIT_PICTURE_HEIGHT, &size.height) || !read_end(reader)) {
        return false;
    }
    if (size.width != trace->input.picture.width || size.height != trace->input.picture.height) {
        trace->input.picture = size;
        background_forget(&trace->tracer.background);
        remove_all(trace);
    }
    return true;
}

static bool on_clear(void *self, Reader *reader) {
    if (!read_end(reader)) {
        return false;
    }
    remove_all(self);
    return true;
}

static bool on_learn(void *self, Reader *reader) {
    PictureTracer *tracer = &((Trace *)self)->tracer;
    double duration = 0;
    if (reader_has_more(reader) && !read_nonnegative_setting(reader, "MS", &duration)) {
        return false;
    }
    tracer->learns_next = true;
    tracer->learn_time = duration;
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

// Traces with one name share their ids, so that two cameras can feed one group.
static void set_name(Trace *trace, const char *name) {
    Trace *other = trace->object.instance->traces;
    while (other && (other == trace || other->name != name)) {
        other = other->next;
    }
    tracker_share_ids(&trace->tracer.tracker, other ? &other->tracer.tracker : NULL);
    trace->name = name;
    trace->object.source.transient_names[0] = name;
}

static bool on_name(void *self, Reader *reader) {
    Trace *trace = self;
    const char *name = NULL;
    if (!read_name(reader, &name) || !read_end(reader)) {
        return false;
    }
    if (name != trace->name) {
        remove_all(trace);
        set_name(trace, name);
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
    trace->mapping_changed |= !is_same && trace->tracer.tracker.tracks.count > 0;
    trace->area = area;
    trace->has_area = true;
    return true;
}

static bool on_region(void *self, Reader *reader) {
    Region *region = &((Trace *)self)->tracer.region;
    if (!reader_has_more(reader)) {
        region_clear(region);
        return true;
    }
    Geometry *geometry = NULL;
    bool is_set =
        read_built_geometry(reader, &geometry) && region_set(region, geometry, reader->problem);
    geometry_release(geometry);
    return is_set;
}

static bool on_feet(void *self, Reader *reader) {
    Trace *trace = self;
    bool had_feet = trace->feet_radius > 0;
    if (!read_nonnegative_setting(reader, "R", &trace->feet_radius)) {
        return false;
    }
    trace->mapping_changed |=
        had_feet != (trace->feet_radius > 0) && trace->tracer.tracker.tracks.count > 0;
    return true;
}

static bool check_threshold(const Trace *trace, double threshold, Problem *problem) {
    return threshold <= 1 || is_depth(trace) ||
           FAIL(problem, "the threshold must be from 0 to 1 unless -depth is on, but is %g",
                threshold);
}

// Flags come in any order, so a threshold among them is checked at the start.
static bool on_threshold(void *self, Reader *reader) {
    double threshold = 0;
    if (!read_nonnegative_setting(reader, "T", &threshold) ||
        (!reader->is_creating && !check_threshold(self, threshold, reader->problem))) {
        return false;
    }
    settings_of(self)->threshold = threshold;
    return true;
}

static bool read_depth_range(Reader *reader, DepthRange *range) {
    double nearest = 0;
    double farthest = 0;
    if (!read_nonnegative(reader, "NEAR", &nearest) ||
        !read_nonnegative(reader, "FAR", &farthest) || !read_end(reader)) {
        return false;
    }
    *range = (DepthRange){(float)nearest, (float)farthest};
    return range->nearest < range->farthest || FAIL(reader->problem, "NEAR must be less than FAR");
}

// A background or a threshold of distances means nothing for a picture of light.
static bool on_depth(void *self, Reader *reader) {
    Trace *trace = self;
    DepthRange range = {0};
    if ((reader_has_more(reader) || reader->is_creating) && !read_depth_range(reader, &range)) {
        return false;
    }
    if (depth_is_on(range) != is_depth(trace)) {
        background_forget(&trace->tracer.background);
    }
    if (is_depth(trace) && !depth_is_on(range)) {
        settings_of(trace)->threshold = trace_settings_default().threshold;
    }
    settings_of(trace)->depth = range;
    return true;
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

static bool on_timeout(void *self, Reader *reader) {
    Trace *trace = self;
    if (!read_nonnegative_setting(reader, "MS", &trace->timeout)) {
        return false;
    }
    schedule_expiry(trace);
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
    trace->input.picture = (Picture){.width = DEFAULT_WIDTH, .height = DEFAULT_HEIGHT};
    trace->timeout = TIMEOUT_AUTOMATIC;
    trace->name = gensym("blob")->s_name;
    // A shape must never follow its own `remove`, whatever the patch feeds back.
    trace->object.outbox.keeps_order = true;
}

static bool on_arguments(void *self, Reader *reader) {
    return !reader_has_more(reader) || on_size(self, reader);
}

static bool start(void *self, Problem *problem) {
    Trace *trace = self;
    set_name(trace, trace->name);
    trace->next = trace->object.instance->traces;
    trace->object.instance->traces = trace;
    return check_threshold(trace, settings_of(trace)->threshold, problem);
}

static void destroy(void *self) {
    Trace *trace = self;
    Trace **link = &trace->object.instance->traces;
    while (*link && *link != trace) {
        link = &(*link)->next;
    }
    *link = trace->next;
    clock_free(trace->expiry_clock);
    picture_tracer_free(&trace->tracer);
    ARRAY_FREE(&trace->input.levels);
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
    {"region", on_region, MESSAGE},
    {"name", on_name, FLAG(1)},
    {"area", on_area, FLAG_EITHER(2, 4)},
    {"feet", on_feet, FLAG(1)},
    {"depth", on_depth, FLAG(2)},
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
    {"timeout", on_timeout, FLAG(1)},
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
    .start = start,
    .destroy = destroy,
};
