// [shape.gem.feed]: the inside of the abstraction [shape.gem], whose arguments and messages it
// takes. It needs nothing of GEM itself: the abstraction tells it about the window at its right
// inlet, and follows the orders from its third outlet.
//
//     in:  frame W H       draw now, in a window of this many pixels
//          dimen W H       the window's size in points, which are larger on a Retina screen
//          button 0/1      the left one
//          motion X Y      in points
//          stop            rendering has stopped
//     out: buffer ...      a message for [gemvertexbuffer], about $0-positions and $0-colors
//          triangles       draw that buffer
//          label X Y NAME ID
#include "pd/draw/mouse.h"
#include "pd/gem/painter.h"

#include <assert.h>
#include <g_canvas.h>

// GEM's own camera sees this far up and down.
#define GEM_HALF_HEIGHT 4.0

enum { POSITION_NUMBERS = 3, COLOR_NUMBERS = 4, SMALLEST_BUFFER = 256 };

typedef struct {
    Viewer viewer;
    Mouse mouse;
    FrameSnapshot snapshot;
    GemMesh mesh;
    t_outlet *gem_outlet;
    t_symbol *positions;
    t_symbol *colors;
    size_t buffer_size; // The size is in vertices.
    Vector pointer;     // The position is in points.
    Vector dimen;       // The window's size in points is zero until GEM has sent it.
    bool is_refused;    // Its creation arguments were bad.
} GemFeed;

static Viewport feed_viewport(const GemFeed *feed) {
    Vector size = feed->mesh.size;
    Vector half = {GEM_HALF_HEIGHT * size.x / size.y, GEM_HALF_HEIGHT};
    ShownArea camera = {{-half.x, half.y}, {half.x, -half.y}};
    return (Viewport){viewer_area(&feed->viewer, camera), size};
}

// OpenGL's window runs from -1 to 1 both ways, with y up.
static Vector device_point(const GemFeed *feed, Vector pixel) {
    return (Vector){2 * pixel.x / feed->mesh.size.x - 1, 1 - 2 * pixel.y / feed->mesh.size.y};
}

// Resizes the named array and returns its elements, or NULL.
static t_word *array_of_length(t_symbol *name, size_t length) {
    t_garray *array = (t_garray *)pd_findbyclass(name, garray_class);
    int count = 0;
    t_word *words = NULL;
    if (array && (size_t)garray_npoints(array) != length) {
        garray_resize_long(array, (long)length);
    }
    bool is_there = array && garray_getfloatwords(array, &count, &words);
    return is_there && (size_t)count == length ? words : NULL;
}

// GEM copies the whole buffer, so its size follows the mesh's, with hysteresis to keep resizing
// rare.
static size_t buffer_size_for(size_t vertex_count, size_t present) {
    bool fits = vertex_count <= present && present <= 2 * vertex_count + SMALLEST_BUFFER;
    return fits && present > 0 ? present : vertex_count + vertex_count / 4 + SMALLEST_BUFFER;
}

static bool fill_arrays(const GemFeed *feed, size_t buffer_size) {
    assert(feed->mesh.vertices.count <= buffer_size);
    t_word *positions = array_of_length(feed->positions, buffer_size * POSITION_NUMBERS);
    t_word *colors = array_of_length(feed->colors, buffer_size * COLOR_NUMBERS);
    if (!positions || !colors) {
        return false;
    }
    for (size_t i = 0; i < feed->mesh.vertices.count; i++) {
        ColoredVertex vertex = feed->mesh.vertices.items[i];
        Vector point = device_point(feed, vertex.pixel);
        positions[i * POSITION_NUMBERS].w_float = (t_float)point.x;
        positions[i * POSITION_NUMBERS + 1].w_float = (t_float)point.y;
        colors[i * COLOR_NUMBERS].w_float = vertex.color.red;
        colors[i * COLOR_NUMBERS + 1].w_float = vertex.color.green;
        colors[i * COLOR_NUMBERS + 2].w_float = vertex.color.blue;
        colors[i * COLOR_NUMBERS + 3].w_float = vertex.color.alpha;
    }
    return true;
}

// Queues `buffer SELECTOR ...`, and returns the atoms after the selector, or NULL.
static t_atom *queue_buffer(GemFeed *feed, const char *selector, size_t count) {
    t_atom *atoms =
        outbox_add(&feed->viewer.object.outbox, feed->gem_outlet, gensym("buffer"), count + 1);
    if (!atoms) {
        return NULL;
    }
    SETSYMBOL(atoms, gensym(selector));
    return atoms + 1;
}

static void queue_copy(GemFeed *feed, const char *selector, t_symbol *array) {
    t_atom *atoms = queue_buffer(feed, selector, 1);
    if (atoms) {
        SETSYMBOL(atoms, array);
    }
}

static bool upload_mesh(GemFeed *feed, Problem *problem) {
    size_t buffer_size = buffer_size_for(feed->mesh.vertices.count, feed->buffer_size);
    if (!fill_arrays(feed, buffer_size)) {
        return FAIL(problem, "its arrays are missing, or there is no memory for them");
    }
    t_atom *size = buffer_size != feed->buffer_size ? queue_buffer(feed, "resize", 1) : NULL;
    if (size) {
        SETFLOAT(size, (t_float)buffer_size);
        feed->buffer_size = buffer_size;
    }
    queue_copy(feed, "position", feed->positions);
    queue_copy(feed, "color", feed->colors);
    t_atom *range = queue_buffer(feed, "draw_range", 2);
    if (range) {
        SETFLOAT(&range[0], 0);
        SETFLOAT(&range[1], (t_float)feed->mesh.vertices.count);
    }
    return true;
}

static bool paint_mesh(GemFeed *feed, Problem *problem) {
    snapshot_take(&feed->snapshot, &feed->viewer, feed_viewport(feed));
    while (!snapshot_is_painted(&feed->snapshot)) {
        snapshot_paint_next(&feed->snapshot, &feed->viewer.palette, &GEM_PAINTER, &feed->mesh);
        if (feed->mesh.vertices.count > LIMIT_VERTICES) {
            return FAIL(problem, "a picture of more than %d vertices cannot be shown",
                        LIMIT_VERTICES);
        }
    }
    return true;
}

static void renew_mesh(GemFeed *feed) {
    Problem problem;
    gem_mesh_clear(&feed->mesh);
    if (paint_mesh(feed, &problem) && upload_mesh(feed, &problem)) {
        viewer_report(&feed->viewer, snapshot_problem(&feed->snapshot));
    } else {
        gem_mesh_clear(&feed->mesh);
        viewer_report(&feed->viewer, &problem);
    }
}

static void queue_label(GemFeed *feed, MeshLabel label) {
    t_atom *atoms = outbox_add(&feed->viewer.object.outbox, feed->gem_outlet, gensym("label"), 4);
    if (atoms) {
        Vector point = device_point(feed, label.pixel);
        outbox_set_number(&atoms[0], point.x);
        outbox_set_number(&atoms[1], point.y);
        SETSYMBOL(&atoms[2], gensym(label.key.name));
        outbox_set_number(&atoms[3], label.key.id);
    }
}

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
    double zoom = feed->mesh.size.x / feed->dimen.x;
    bool agree = fabs(feed->dimen.y * zoom - feed->mesh.size.y) <= 2 * zoom;
    return agree ? zoom : greater(feed->mesh.zoom, 1);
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
    feed->mesh.size = size;
    feed->mesh.zoom = window_zoom(feed);
    if (!snapshot_is_current(&feed->snapshot, &feed->viewer, feed_viewport(feed))) {
        renew_mesh(feed);
    }
    // Given an empty range, [gemvertexbuffer] would draw all that it holds.
    if (feed->mesh.vertices.count > 0) {
        outbox_add(&feed->viewer.object.outbox, feed->gem_outlet, gensym("triangles"), 0);
    }
    for (size_t i = 0; i < feed->mesh.labels.count; i++) {
        queue_label(feed, feed->mesh.labels.items[i]);
    }
    return true;
}

// The window's size is unknown until a frame has been drawn.
static bool has_window(const GemFeed *feed) {
    return !vector_is_zero(feed->mesh.size);
}

// Returns the point of the area that the mouse is on.
static Vector locate_mouse(const GemFeed *feed) {
    const GemMesh *mesh = &feed->mesh;
    double zoom = window_zoom(feed);
    double shrinkage = mesh->keystone.is_set ? mesh->keystone.least_scale : 1;
    Viewport viewport = feed_viewport(feed);
    viewer_take_mouse(&feed->viewer, viewport, zoom / shrinkage);
    Vector pixel = vector_scale(feed->pointer, zoom);
    return viewport_point(viewport, keystone_undo(&mesh->keystone, pixel, mesh->size));
}

static bool on_button(void *self, Reader *reader) {
    GemFeed *feed = self;
    bool is_down = false;
    if (!is_from_window(reader) || !read_switch(reader, &is_down)) {
        return false;
    }
    if (is_down && has_window(feed)) {
        mouse_press(&feed->mouse, locate_mouse(feed));
    } else {
        mouse_release(&feed->mouse);
    }
    return true;
}

static bool on_motion(void *self, Reader *reader) {
    GemFeed *feed = self;
    Vector pointer;
    if (!is_from_window(reader) || !read_vector(reader, "X", "Y", &pointer) || !read_end(reader)) {
        return false;
    }
    bool has_moved = !vector_equal(pointer, feed->pointer);
    feed->pointer = pointer;
    if (has_window(feed) && has_moved) {
        mouse_move(&feed->mouse, locate_mouse(feed));
    }
    return true;
}

// If the window has gone, so have its buffer and its mouse.
static bool on_stop(void *self, Reader *reader) {
    GemFeed *feed = self;
    if (!is_from_window(reader)) {
        return false;
    }
    feed->buffer_size = 0;
    snapshot_outdate(&feed->snapshot);
    mouse_release(&feed->mouse);
    return true;
}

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
    feed->mesh.keystone = keystone;
    snapshot_outdate(&feed->snapshot);
    return true;
}

static void feed_init(void *self) {
    GemFeed *feed = self;
    Object *object = &feed->viewer.object;
    object_add_right_inlet(object);
    mouse_init(&feed->mouse, object);
    feed->gem_outlet = object_add_outlet(object);
    feed->positions = canvas_realizedollar(canvas_getcurrent(), gensym("$0-positions"));
    feed->colors = canvas_realizedollar(canvas_getcurrent(), gensym("$0-colors"));
    feed->snapshot.tessellations.with_triangles = true;
}

static void feed_destroy(void *self) {
    GemFeed *feed = self;
    gem_mesh_free(&feed->mesh);
    snapshot_free(&feed->snapshot);
    viewer_free(&feed->viewer);
}

static const Command window_commands[] = {
    {"frame", on_frame, MESSAGE},     {"button", on_button, MESSAGE},
    {"motion", on_motion, MESSAGE},   {"stop", on_stop, MESSAGE},
    {"size", on_size, FLAG(2)},       {"dimen", on_dimen, MESSAGE},
    {"corners", on_corners, FLAG(8)}, {0},
};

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
    .commands = window_commands,
    .shared_commands = viewer_commands,
    .keeps_shapes = true,
    .only_stores_shapes = true,
    .init = feed_init,
    .on_arguments = viewer_on_arguments,
    .destroy = feed_destroy,
    .box_name = "shape.gem.feed",
    .constructor = feed_new,
};
