// [shape.gem.feed]: the inside of the abstraction [shape.gem], whose arguments and messages it
// takes. It needs nothing of GEM itself: the abstraction tells it about the window at its right
// inlet, and carries out the orders from its third outlet (see orders.h).
//
//     backdrop        draw the background, before any other GEM chain
//     frame W H       prepare a frame, in a window of this many pixels
//     scene           draw its bodies, once the target has been chosen
//     overlay         draw the rest, in the window
//     dimen W H       the window's size in points, which are larger on a Retina screen
//     button 0/1      the left one
//     motion X Y      in points
//     stop            rendering has stopped
#include "pd/draw/mouse.h"
#include "pd/gem/alignment.h"
#include "pd/gem/orders.h"
#include "pd/gem/vertex_buffer.h"
#include "pd/scene/atomic_file.h"

#include <g_canvas.h>

// GEM's own camera sees this far up and down.
#define GEM_HALF_HEIGHT 4.0

enum { LIMIT_QUADS = 1 << 19 };

// These are priorities of [gemhead]. The background is drawn at 1.
enum { FIRST_PRIORITY = 2, LAST_PRIORITY = 10000 };

typedef struct {
    Viewer viewer;
    Mouse mouse;
    FrameSnapshot snapshot;
    GemFrame frame;
    VertexBuffer buffer;
    GemOutlets outlets;
    Trail trail;
    Alignment alignment;
    const t_canvas *patch; // This is the patch that holds the abstraction.
    Vector pointer;        // The position is in points.
    Vector dimen;          // The window's size in points is zero until GEM has sent it.
    bool is_refused;       // Its creation arguments were bad.
} GemFeed;

static Viewport feed_viewport(const GemFeed *feed) {
    Vector size = feed->frame.size;
    Vector half = {GEM_HALF_HEIGHT * size.x / size.y, GEM_HALF_HEIGHT};
    ShownArea camera = {{-half.x, half.y}, {half.x, -half.y}};
    return (Viewport){viewer_area(&feed->viewer, camera), size};
}

static bool paint_frame(GemFeed *feed, Problem *problem) {
    Viewport viewport = feed_viewport(feed);
    Vector span = shown_area_span(viewport.area);
    feed->frame.upright = (Vector){copysign(1, span.x), -copysign(1, span.y)};
    snapshot_take(&feed->snapshot, &feed->viewer, viewport);
    while (!snapshot_is_painted(&feed->snapshot)) {
        snapshot_paint_next(&feed->snapshot, &feed->viewer.palette, &GEM_PAINTER, &feed->frame);
        if (feed->frame.mesh.quads.count + feed->frame.patch_bodies.count > LIMIT_QUADS) {
            return FAIL(problem, "a picture of more than %d pieces cannot be shown", LIMIT_QUADS);
        }
    }
    return alignment_paint(&feed->alignment, &feed->frame) || FAIL_MEMORY(problem);
}

static void renew_frame(GemFeed *feed) {
    Problem problem;
    GemFrame *frame = &feed->frame;
    gem_frame_clear(frame);
    if (paint_frame(feed, &problem) &&
        vertex_buffer_upload(&feed->buffer, &frame->mesh, pixels_to_device(frame->size),
                             feed->outlets.outbox, feed->outlets.orders, &problem)) {
        viewer_report(&feed->viewer, snapshot_problem(&feed->snapshot));
    } else {
        gem_frame_clear(frame);
        viewer_report(&feed->viewer, &problem);
    }
}

// The window's messages

// Only the abstraction may send the window's messages, which it does at the right inlet.
static bool is_from_window(const Reader *reader) {
    return reader->at_right_inlet || FAIL(reader->problem, "no such message");
}

// Returns the number of pixels in a point. While the window is being resized, GEM's two sizes may
// be of different moments, and then disagree about its proportions.
static double window_zoom(const GemFeed *feed) {
    if (feed->dimen.x < 1 || feed->dimen.y < 1) {
        return 1;
    }
    double zoom = feed->frame.size.x / feed->dimen.x;
    bool agree = fabs(feed->dimen.y * zoom - feed->frame.size.y) <= 2 * zoom;
    return agree ? zoom : greater(feed->frame.zoom, 1);
}

static bool on_dimen(void *self, Reader *reader) {
    GemFeed *feed = self;
    Vector dimen;
    if (!is_from_window(reader) || !read_vector(reader, "W", "H", &dimen) || !read_end(reader)) {
        return false;
    }
    feed->dimen = dimen;
    snapshot_outdate(&feed->snapshot);
    return true;
}

static bool on_frame(void *self, Reader *reader) {
    GemFeed *feed = self;
    Vector size;
    if (!is_from_window(reader) || !read_vector(reader, "W", "H", &size) || !read_end(reader)) {
        return false;
    }
    if (feed->is_refused || size.x < 1 || size.y < 1) {
        return true;
    }
    feed->frame.size = size;
    feed->frame.zoom = window_zoom(feed);
    if (!snapshot_is_current(&feed->snapshot, &feed->viewer, feed_viewport(feed))) {
        renew_frame(feed);
    }
    order_target(&feed->outlets, &feed->trail, size, logical_now());
    return true;
}

static bool on_backdrop(void *self, Reader *reader) {
    GemFeed *feed = self;
    if (!is_from_window(reader)) {
        return false;
    }
    if (!feed->is_refused && feed->viewer.background.alpha > 0) {
        order_background(&feed->outlets, &feed->frame.keystone, feed->viewer.background);
    }
    return true;
}

static bool on_scene(void *self, Reader *reader) {
    GemFeed *feed = self;
    if (!is_from_window(reader)) {
        return false;
    }
    order_scene(&feed->outlets, &feed->frame, &feed->trail);
    return true;
}

static bool on_overlay(void *self, Reader *reader) {
    GemFeed *feed = self;
    if (!is_from_window(reader)) {
        return false;
    }
    order_overlay(&feed->outlets, &feed->frame, &feed->trail);
    return true;
}

// The window's size is unknown until a frame has been drawn.
static bool has_window(const GemFeed *feed) {
    return !vector_is_zero(feed->frame.size);
}

static Vector mouse_pixel(const GemFeed *feed) {
    return vector_scale(feed->pointer, window_zoom(feed));
}

// Returns the point of the area that the mouse is on.
static Vector locate_mouse(const GemFeed *feed) {
    const Keystone *keystone = &feed->frame.keystone;
    Viewport viewport = feed_viewport(feed);
    viewer_take_mouse(&feed->viewer, viewport, window_zoom(feed) * keystone_shrinkage(keystone));
    return viewport_point(viewport, keystone_undo(keystone, mouse_pixel(feed), viewport.size));
}

// Ends whatever the mouse is doing.
static void let_go(GemFeed *feed) {
    Problem problem;
    mouse_release(&feed->mouse);
    if (!alignment_release(&feed->alignment, &feed->frame.keystone, &problem)) {
        console_error(&feed->viewer.object.console, "calibrate", problem.text);
    }
}

static bool on_button(void *self, Reader *reader) {
    GemFeed *feed = self;
    bool is_down = false;
    if (!is_from_window(reader) || !read_switch(reader, &is_down)) {
        return false;
    }
    if (!is_down || !has_window(feed)) {
        let_go(feed);
    } else if (feed->alignment.is_shown) {
        alignment_press(&feed->alignment, &feed->frame, mouse_pixel(feed));
    } else {
        mouse_press(&feed->mouse, locate_mouse(feed));
    }
    return true;
}

static bool on_motion(void *self, Reader *reader) {
    GemFeed *feed = self;
    Vector pointer;
    if (!is_from_window(reader) || !read_vector(reader, "X", "Y", &pointer) || !read_end(reader)) {
        return false;
    }
    bool has_moved = has_window(feed) && !vector_equal(pointer, feed->pointer);
    feed->pointer = pointer;
    if (has_moved && feed->alignment.is_dragging) {
        alignment_drag(&feed->alignment, &feed->frame, mouse_pixel(feed));
        snapshot_outdate(&feed->snapshot);
    } else if (has_moved && !feed->alignment.is_shown) {
        mouse_move(&feed->mouse, locate_mouse(feed));
    }
    return true;
}

// If the window has gone, so have its buffer, its layers and its mouse.
static bool on_stop(void *self, Reader *reader) {
    GemFeed *feed = self;
    if (!is_from_window(reader)) {
        return false;
    }
    feed->buffer.capacity = 0;
    feed->trail.layer = 0;
    snapshot_outdate(&feed->snapshot);
    let_go(feed);
    return true;
}

// The patch's messages

// [gemwin] sets the window's size. `size` is accepted so that [shape.gem] can replace [shape.view].
static bool on_size(void *self, Reader *reader) {
    (void)self;
    Vector size;
    return read_vector(reader, "W", "H", &size) && read_end(reader);
}

// The message without corners goes back to the whole window.
static bool on_corners(void *self, Reader *reader) {
    GemFeed *feed = self;
    Keystone keystone = {0};
    if (reader_has_more(reader) || reader->is_creating) {
        static const char *const NAMES[] = {"X0", "Y0", "X1", "Y1", "X2", "Y2", "X3", "Y3"};
        Quad quad;
        for (size_t i = 0; i < COUNT_OF(quad.corners); i++) {
            if (!read_vector(reader, NAMES[2 * i], NAMES[2 * i + 1], &quad.corners[i])) {
                return false;
            }
        }
        if (!read_end(reader) || !keystone_set(&keystone, &quad, reader->problem)) {
            return false;
        }
    }
    if (reader->is_creating && feed->alignment.file.as_given &&
        !file_is_missing(feed->alignment.file.whole)) {
        return true; // Saved corners win over the flag, whichever is typed first.
    }
    feed->frame.keystone = keystone;
    snapshot_outdate(&feed->snapshot);
    return true;
}

// The message without a name stops saving. A bad file must not keep an installation's picture from
// showing, so as a flag it gets its error and the object still works.
static bool on_file(void *self, Reader *reader) {
    GemFeed *feed = self;
    FileName file = {0};
    if (!reader_has_more(reader) && !reader->is_creating) {
        feed->alignment.file = file;
        return true;
    }
    if (!read_file_name(reader, feed->patch, &file) || !read_end(reader)) {
        return false;
    }
    snapshot_outdate(&feed->snapshot);
    bool is_open = alignment_open(&feed->alignment, &file, &feed->frame.keystone, reader->problem);
    if (!is_open && reader->is_creating) {
        console_error(&feed->viewer.object.console, "-file", reader->problem->text);
    }
    return is_open || reader->is_creating;
}

static bool on_calibrate(void *self, Reader *reader) {
    GemFeed *feed = self;
    bool is_shown = false;
    if (!read_switch(reader, &is_shown)) {
        return false;
    }
    if (is_shown != feed->alignment.is_shown) {
        let_go(feed);
        feed->alignment.is_shown = is_shown;
        snapshot_outdate(&feed->snapshot);
    }
    return true;
}

static bool on_trail(void *self, Reader *reader) {
    GemFeed *feed = self;
    double duration = 0;
    if (!read_nonnegative(reader, "MS", &duration) || !read_end(reader)) {
        return false;
    }
    feed->trail.duration = duration;
    return true;
}

static bool on_priority(void *self, Reader *reader) {
    GemFeed *feed = self;
    double priority = 0;
    if (!read_between(reader, "N", FIRST_PRIORITY, LAST_PRIORITY, &priority) || !read_end(reader)) {
        return false;
    }
    order_priority(&feed->outlets, priority);
    return true;
}

static bool on_each(void *self, Reader *reader) {
    return viewer_switch_style(self, reader, STYLE_DRAWN_BY_PATCH, false);
}

static void feed_init(void *self) {
    GemFeed *feed = self;
    Object *object = &feed->viewer.object;
    const t_canvas *abstraction = canvas_getcurrent();
    feed->patch = abstraction && abstraction->gl_owner ? abstraction->gl_owner : abstraction;
    object_add_right_inlet(object);
    mouse_init(&feed->mouse, object);
    feed->outlets.outbox = &object->outbox;
    feed->outlets.orders = object_add_outlet(object);
    feed->outlets.bodies = object_add_outlet(object);
    vertex_buffer_init(&feed->buffer);
    feed->snapshot.tessellations.with_triangles = true;
}

static void feed_destroy(void *self) {
    GemFeed *feed = self;
    gem_frame_free(&feed->frame);
    snapshot_free(&feed->snapshot);
    viewer_free(&feed->viewer);
}

// clang-format off
static const Command commands[] = {
    {"backdrop", on_backdrop, MESSAGE},
    {"frame", on_frame, MESSAGE},
    {"scene", on_scene, MESSAGE},
    {"overlay", on_overlay, MESSAGE},
    {"dimen", on_dimen, MESSAGE},
    {"button", on_button, MESSAGE},
    {"motion", on_motion, MESSAGE},
    {"stop", on_stop, MESSAGE},
    {"size", on_size, FLAG(2)},
    {"corners", on_corners, FLAG(8)},
    {"file", on_file, FLAG(1)},
    {"calibrate", on_calibrate, SWITCH},
    {"trail", on_trail, FLAG(1)},
    {"priority", on_priority, MESSAGE},
    {"each", on_each, FLAG(2)},
    {0},
};
// clang-format on

// Errors name the abstraction, which is the box that users see.
// The arguments are those of the abstraction. That cannot refuse to be created, so after bad
// arguments this object stays, and does nothing.
static void *feed_new(t_symbol *name, int count, t_atom *atoms) {
    canvas_getargs(&count, &atoms);
    GemFeed *feed = object_create(name, count, atoms);
    if (!feed) {
        feed = object_create(name, 0, atoms);
        if (feed) {
            feed->is_refused = true;
        }
    }
    return feed;
}

const ClassSpec shape_gem_spec = {
    .name = "shape.gem",
    .size = sizeof(GemFeed),
    .commands = commands,
    .shared_commands = viewer_commands,
    .keeps_shapes = true,
    .only_stores_shapes = true,
    .init = feed_init,
    .on_arguments = viewer_on_arguments,
    .destroy = feed_destroy,
    .box_name = "shape.gem.feed",
    .constructor = feed_new,
};
