// [shape.warp] maps shapes and pointers from a view in perspective to the room's own units. It owns
// no bodies: they still belong to whatever sent them, and leave when that is deleted. So retyping
// this box ends no contact, and deleting it is like cutting a wire.
#include "core/base/affine.h"
#include "core/vision/perspective.h"
#include "pd/input/calibration.h"
#include "pd/input/outline_writer.h"
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/object.h"
#include "pd/runtime/shape_reader.h"
#include "pd/scene/file_name.h"

// The radius of a corner's handle, as a share of the quadrilateral's size.
#define HANDLE_SHARE 0.02

enum { CORNERS = 4, MOST_POINTERS = 4096 };

typedef struct {
    Object object;
    t_outlet *mapped;
    t_outlet *handles;
    const t_canvas *patch;
    Calibration calibration;
    bool is_inverse;
    Perspective perspective;
    MappedOutline outline;
    ARRAY(Pointer) pointers; // those down at the left inlet, as they were last sent
    double holders[CORNERS]; // the pointer at the right inlet that holds each corner, or NaN
} Warp;

// Shapes

static void queue_removal(Warp *warp, BodyKey key) {
    write_keyed(&warp->object.outbox, warp->mapped, "remove", key, NULL, 0);
}

// A shape of which nothing is left is removed. A ghost is only left out.
static bool queue_mapped_shape(Warp *warp, Shape shape, bool is_ghost, Problem *problem) {
    Vector position = {0, 0};
    bool is_seen = perspective_map_point(&warp->perspective, shape.pose.position, &position);
    if (is_seen && !perspective_map_shape(&warp->perspective, placed_at(shape.geometry, shape.pose),
                                          &warp->outline, problem)) {
        return false;
    }
    const Contours *contours = &warp->outline.contours;
    if (is_seen && contours->points.count > 0) {
        Affine to_local = affine_translation(vector_negate(position));
        OutlineShape mapped = {
            shape.key, position, contours->points.items, contours->list.items, contours->list.count,
            to_local};
        write_outline_shape(&warp->object.outbox, warp->mapped, is_ghost ? "ghost" : "shape",
                            &mapped);
    } else if (!is_ghost) {
        queue_removal(warp, shape.key);
    }
    return true;
}

static bool map_shape(Warp *warp, Reader *reader, bool is_ghost) {
    Shape shape;
    if (!read_shape(reader, &shape)) {
        return false;
    }
    bool is_queued = queue_mapped_shape(warp, shape, is_ghost, reader->problem);
    geometry_release(shape.geometry);
    return is_queued;
}

static bool on_shape(void *self, Reader *reader) {
    return map_shape(self, reader, false);
}

static bool on_ghost(void *self, Reader *reader) {
    return map_shape(self, reader, true);
}

static bool on_list(void *self, Reader *reader) {
    Warp *warp = self;
    Vector point;
    if (!read_vector(reader, "X", "Y", &point) || !read_end(reader)) {
        return false;
    }
    if (perspective_map_point(&warp->perspective, point, &point)) {
        double numbers[] = {point.x, point.y};
        outbox_numbers(&warp->object.outbox, warp->mapped, "list", numbers, COUNT_OF(numbers));
    }
    return true;
}

static bool on_alive(void *self, Reader *reader) {
    Reader message = *reader;
    BodyKey selector;
    bool is_valid = read_name_selector(reader, &selector.name);
    while (is_valid && reader_has_more(reader)) {
        is_valid = read_id_selector(reader, &selector.id);
    }
    return is_valid && object_pass_on(self, "alive", message);
}

// A position is mapped. An angle is left out, since every mapped shape has the angle 0.
static bool on_jump(void *self, Reader *reader) {
    Warp *warp = self;
    Jump jump;
    if (!read_jump(reader, &jump)) {
        return false;
    }
    Vector point = {0, 0};
    if (jump.has_position &&
        !perspective_map_point(&warp->perspective, jump.pose.position, &point)) {
        queue_removal(warp, jump.selector);
        return true;
    }
    double numbers[] = {point.x, point.y};
    write_keyed(&warp->object.outbox, warp->mapped, "jump", jump.selector, numbers,
                jump.has_position ? COUNT_OF(numbers) : 0);
    return true;
}

// Calibration

static void queue_handles(Warp *warp) {
    const Vector *corners = warp->calibration.from.corners;
    Vector path[] = {corners[0], corners[1], corners[2], corners[3], corners[0]};
    Contour polyline = {0, COUNT_OF(path), false};
    OutlineShape outline = {{"outline", 0}, {0, 0}, path, &polyline, 1, affine_identity()};
    double radius = HANDLE_SHARE * vector_length(bounds_extent(points_bounds(corners, CORNERS)));
    const Token disc[] = {{"circle", 0}, {NULL, radius}};
    for (int index = 0; index < CORNERS; index++) {
        write_shape_tokens(&warp->object.outbox, warp->handles, "shape", (BodyKey){"corner", index},
                           (Pose){corners[index], 0}, disc, COUNT_OF(disc));
    }
    write_outline_shape(&warp->object.outbox, warp->handles, "shape", &outline);
}

static void update_perspective(Warp *warp) {
    const Calibration *corners = &warp->calibration;
    warp->perspective = warp->is_inverse ? perspective_between(&corners->onto, &corners->from)
                                         : perspective_between(&corners->from, &corners->onto);
}

static bool move_corner(Warp *warp, int index, Vector point, Problem *problem) {
    Quad moved = warp->calibration.from;
    moved.corners[index] = point;
    if (!quad_check(&moved, problem)) {
        return false;
    }
    warp->calibration.from = moved;
    update_perspective(warp);
    queue_handles(warp);
    return true;
}

static bool on_corner(void *self, Reader *reader) {
    int index = 0;
    Vector point;
    return read_whole(reader, "I", 0, CORNERS - 1, &index) &&
           read_vector(reader, "X", "Y", &point) && read_end(reader) &&
           move_corner(self, index, point, reader->problem);
}

static bool on_from(void *self, Reader *reader) {
    Warp *warp = self;
    Quad quad;
    if (!read_quad(reader, &quad)) {
        return false;
    }
    warp->calibration.from = quad;
    update_perspective(warp);
    if (!reader->is_creating) {
        queue_handles(warp);
    }
    return true;
}

static bool on_onto(void *self, Reader *reader) {
    Warp *warp = self;
    Quad quad;
    if (!read_quad(reader, &quad)) {
        return false;
    }
    warp->calibration.onto = quad;
    update_perspective(warp);
    return true;
}

static bool on_inverse(void *self, Reader *reader) {
    Warp *warp = self;
    if (!read_switch(reader, &warp->is_inverse)) {
        return false;
    }
    update_perspective(warp);
    return true;
}

static bool on_bang(void *self, Reader *reader) {
    if (!read_end(reader)) {
        return false;
    }
    queue_handles(self);
    return true;
}

static bool on_write(void *self, Reader *reader) {
    Warp *warp = self;
    FileName name;
    Problem cause;
    return read_file_name(reader, warp->patch, &name) && read_end(reader) &&
           (calibration_write(name.whole, &warp->calibration, &cause) ||
            refuse_file(&name, &cause, reader->problem));
}

static bool on_read(void *self, Reader *reader) {
    Warp *warp = self;
    FileName name;
    Problem cause;
    if (!read_file_name(reader, warp->patch, &name) || !read_end(reader)) {
        return false;
    }
    if (!calibration_read(name.whole, &warp->calibration, &cause)) {
        return refuse_file(&name, &cause, reader->problem);
    }
    update_perspective(warp);
    queue_handles(warp);
    return true;
}

// Pointers

static int nearest_corner(const Quad *quad, Vector point) {
    int nearest = 0;
    for (int index = 1; index < CORNERS; index++) {
        if (vector_square(vector_subtract(quad->corners[index], point)) <
            vector_square(vector_subtract(quad->corners[nearest], point))) {
            nearest = index;
        }
    }
    return nearest;
}

// While the pointer is where the corners would cross, its corner waits, with no error.
static void calibrate(Warp *warp, PointerAction action, Pointer pointer) {
    int held = -1;
    for (int index = 0; index < CORNERS; index++) {
        if (warp->holders[index] == pointer.number) {
            held = index;
            warp->holders[index] = NAN;
        }
    }
    if (action == POINTER_DOWN) {
        held = nearest_corner(&warp->calibration.from, pointer.position);
    }
    if (held >= 0) {
        Problem ignored;
        warp->holders[held] = action == POINTER_UP ? NAN : pointer.number;
        (void)move_corner(warp, held, pointer.position, &ignored);
    }
}

// Removes the pointer from those that are down, and gives its last position if it was among them.
static bool take_pointer(Warp *warp, double number, Vector *position) {
    for (size_t index = 0; index < warp->pointers.count; index++) {
        if (warp->pointers.items[index].number == number) {
            *position = warp->pointers.items[index].position;
            warp->pointers.items[index] = warp->pointers.items[--warp->pointers.count];
            return true;
        }
    }
    return false;
}

// Beyond the horizon a pointer stays where it was last, so that its `up` always lets go.
static bool map_pointer(Warp *warp, PointerAction action, Pointer pointer, Problem *problem) {
    if (!ARRAY_RESERVE(&warp->pointers, warp->pointers.count + 1)) {
        return FAIL_MEMORY(problem);
    }
    Vector last = {0, 0};
    Vector mapped = {0, 0};
    bool was_down = take_pointer(warp, pointer.number, &last);
    bool is_seen = perspective_map_point(&warp->perspective, pointer.position, &mapped);
    if (!is_seen && !was_down) {
        return true;
    }
    pointer.position = is_seen ? mapped : last;
    if (action != POINTER_UP && warp->pointers.count < MOST_POINTERS) {
        ARRAY_APPEND(&warp->pointers, pointer);
    }
    if (is_seen || action == POINTER_UP) {
        pointer_write(&warp->object.outbox, warp->mapped, action, pointer);
    }
    return true;
}

static bool on_pointer(Warp *warp, PointerAction action, Reader *reader) {
    Pointer pointer;
    if (!pointer_read(reader, &pointer)) {
        return false;
    }
    if (reader->at_right_inlet) {
        calibrate(warp, action, pointer);
        return true;
    }
    return map_pointer(warp, action, pointer, reader->problem);
}

static bool on_down(void *self, Reader *reader) {
    return on_pointer(self, POINTER_DOWN, reader);
}

static bool on_drag(void *self, Reader *reader) {
    return on_pointer(self, POINTER_DRAG, reader);
}

static bool on_up(void *self, Reader *reader) {
    return on_pointer(self, POINTER_UP, reader);
}

// Lifetime

static void init(void *self) {
    Warp *warp = self;
    object_add_right_inlet(&warp->object);
    warp->mapped = object_add_outlet(&warp->object);
    warp->handles = object_add_outlet(&warp->object);
    warp->patch = canvas_getcurrent();
    Quad unit_square = quad_from_area((Bounds){{0, 0}, {1, 1}});
    warp->calibration = (Calibration){unit_square, unit_square};
    update_perspective(warp);
    for (int index = 0; index < CORNERS; index++) {
        warp->holders[index] = NAN;
    }
}

static void destroy(void *self) {
    Warp *warp = self;
    mapped_outline_free(&warp->outline);
    ARRAY_FREE(&warp->pointers);
}

// A flag stops at the next flag, so those that take up to eight numbers take an area too.
// clang-format off
static const Command commands[] = {
    {"shape", on_shape, MESSAGE},
    {"ghost", on_ghost, MESSAGE},
    {"list", on_list, MESSAGE},
    {"remove", object_pass_on_remove, MESSAGE},
    {"clear", object_pass_on_clear, MESSAGE},
    {"jump", on_jump, MESSAGE},
    {"alive", on_alive, MESSAGE},
    {"down", on_down, MESSAGE},
    {"drag", on_drag, MESSAGE},
    {"up", on_up, MESSAGE},
    {"corner", on_corner, MESSAGE},
    {"bang", on_bang, MESSAGE},
    {"write", on_write, MESSAGE},
    {"read", on_read, MESSAGE},
    {"from", on_from, FLAG(8)},
    {"onto", on_onto, FLAG(8)},
    {"inverse", on_inverse, SWITCH},
    {0},
};
// clang-format on

const ClassSpec shape_warp_spec = {
    .name = "shape.warp",
    .size = sizeof(Warp),
    .commands = commands,
    .init = init,
    .destroy = destroy,
};
