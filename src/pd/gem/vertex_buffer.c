// Writes a mesh's vertices into Pd arrays, in the layout that src/patches/shape.gem.vert reads.
#include "pd/gem/vertex_buffer.h"

#include <g_canvas.h>

enum { POSITION, TEXTURE, NORMAL, COLOR };
enum { SMALLEST_CAPACITY = 64 };

static const struct {
    const char *selector;
    const char *array;
    size_t width; // This many numbers make a vertex.
} ATTRIBUTES[VERTEX_ARRAYS] = {
    [POSITION] = {"position", "$0-position", 3},
    [TEXTURE] = {"texture", "$0-texture", 2},
    [NORMAL] = {"normal", "$0-normal", 3},
    [COLOR] = {"color", "$0-color", 4},
};

void vertex_buffer_init(VertexBuffer *buffer) {
    for (int i = 0; i < VERTEX_ARRAYS; i++) {
        buffer->arrays[i] = canvas_realizedollar(canvas_getcurrent(), gensym(ATTRIBUTES[i].array));
    }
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
static size_t capacity_for(size_t count, size_t present) {
    bool fits = count <= present && present <= 4 * count + SMALLEST_CAPACITY;
    return fits && present > 0 ? present : count + count / 4 + SMALLEST_CAPACITY;
}

static void write_vertices(const Mesh *mesh, Affine to_device, t_word *const arrays[]) {
    t_word *position = arrays[POSITION];
    t_word *texture = arrays[TEXTURE];
    t_word *normal = arrays[NORMAL];
    t_word *color = arrays[COLOR];
    const float scale[] = {(float)to_device.a, (float)to_device.d};
    const float offset[] = {(float)to_device.offset.x, (float)to_device.offset.y};
    for (size_t i = 0; i < mesh->quads.count; i++) {
        const MeshQuad quad = mesh->quads.items[i];
        for (int corner = 0; corner < QUAD_CORNERS; corner++) {
            for (int axis = 0; axis < 2; axis++) {
                (position++)->w_float = quad.pixels[corner][axis] * scale[axis] + offset[axis];
                (texture++)->w_float = quad.local[corner][axis];
                (normal++)->w_float = quad.half[axis];
            }
            (position++)->w_float = quad.radius;
            (normal++)->w_float = quad.border;
            (color++)->w_float = quad.color.red;
            (color++)->w_float = quad.color.green;
            (color++)->w_float = quad.color.blue;
            (color++)->w_float = quad.color.alpha;
        }
    }
}

static void queue_message(Outbox *outbox, t_outlet *outlet, const char *selector, t_atom value) {
    t_atom atoms[] = {{0}, value};
    SETSYMBOL(&atoms[0], gensym(selector));
    outbox_atoms(outbox, outlet, "buffer", atoms, COUNT_OF(atoms));
}

bool vertex_buffer_upload(VertexBuffer *buffer, const Mesh *mesh, Affine to_device, Outbox *outbox,
                          t_outlet *outlet, Problem *problem) {
    size_t capacity = capacity_for(mesh->quads.count, buffer->capacity);
    size_t vertex_count = capacity * QUAD_CORNERS;
    t_word *arrays[VERTEX_ARRAYS];
    for (int i = 0; i < VERTEX_ARRAYS; i++) {
        arrays[i] = array_of_length(buffer->arrays[i], vertex_count * ATTRIBUTES[i].width);
        if (!arrays[i]) {
            return FAIL(problem, "its arrays are missing, or there is no memory for them");
        }
    }
    write_vertices(mesh, to_device, arrays);
    t_atom value;
    if (capacity != buffer->capacity) {
        buffer->capacity = capacity;
        SETFLOAT(&value, (t_float)vertex_count);
        queue_message(outbox, outlet, "resize", value);
    }
    for (int i = 0; i < VERTEX_ARRAYS; i++) {
        SETSYMBOL(&value, buffer->arrays[i]);
        queue_message(outbox, outlet, ATTRIBUTES[i].selector, value);
    }
    return true;
}
