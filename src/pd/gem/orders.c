// Turns a painted frame into orders for the abstraction, pass by pass.
#include "pd/gem/orders.h"

#include "core/base/affine.h"
#include "pd/runtime/atom_writer.h"

// What the patch draws may be this many half pictures deep before OpenGL clips it.
#define DEPTH_RANGE 100.0

enum { NOISE_PATTERNS = 1021 };

#define ORDER(outlets, selector, ...)                                                              \
    outbox_numbers((outlets)->outbox, (outlets)->orders, selector, (const double[]){__VA_ARGS__},  \
                   sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

static void order_projection(const GemOutlets *outlets, const Keystone *keystone) {
    Quad picture = quad_from_area((Bounds){{-1, 1}, {1, -1}});
    Quad window = keystone_corners(keystone);
    for (size_t i = 0; i < COUNT_OF(window.corners); i++) {
        window.corners[i] = affine_apply(pixels_to_device((Vector){1, 1}), window.corners[i]);
    }
    Homography map = homography_between(&picture, &window);
    // clang-format off
    ORDER(outlets, "project",
          map.rows[0][0], map.rows[1][0], 0, map.rows[2][0],
          map.rows[0][1], map.rows[1][1], 0, map.rows[2][1],
          0, 0, -1 / DEPTH_RANGE, 0,
          map.rows[0][2], map.rows[1][2], 0, map.rows[2][2]);
    // clang-format on
}

static void order_no_projection(const GemOutlets *outlets) {
    order_projection(outlets, &(Keystone){0});
}

void order_priority(const GemOutlets *outlets, double priority) {
    ORDER(outlets, "priority", priority);
}

void order_background(const GemOutlets *outlets, const Keystone *keystone, Color color) {
    order_projection(outlets, keystone);
    ORDER(outlets, "background", color.red, color.green, color.blue);
}

void order_target(const GemOutlets *outlets, Trail *trail, Vector size, double now) {
    bool has_past = trail->duration > 0 && trail->layer > 0 && vector_equal(size, trail->size);
    trail->fade = has_past ? (now - trail->time) / trail->duration : 1;
    trail->layer = trail->duration > 0 ? trail->layer % 2 + 1 : 0;
    trail->time = now;
    trail->size = size;
    trail->noise = (trail->noise + 1) % NOISE_PATTERNS;
    ORDER(outlets, "target", trail->layer, size.x, size.y);
}

// Given an empty range, [gemvertexbuffer] would draw all that it holds.
static void order_quads(const GemOutlets *outlets, size_t first, size_t end) {
    if (first < end) {
        ORDER(outlets, "quads", (double)(first * QUAD_CORNERS), (double)(end * QUAD_CORNERS));
    }
}

static void order_body(const GemOutlets *outlets, const PatchBody *body, Affine to_device) {
    const double size[] = {body->size.x, body->size.y};
    write_keyed(outlets->outbox, outlets->bodies, "list", body->key, size, COUNT_OF(size));
    Affine map = affine_compose(to_device, body->to_pixels);
    double depth = sqrt(fabs(affine_determinant(map)));
    Color color = body->color;
    // clang-format off
    ORDER(outlets, "body", color.red, color.green, color.blue, color.alpha,
          map.a, map.b, 0, 0,
          map.c, map.d, 0, 0,
          0, 0, depth, 0,
          map.offset.x, map.offset.y, 0, 1);
    // clang-format on
}

// Orders the patch's bodies from `first` on that have no quadrilateral between them, and returns
// the index after them. Without keystone correction the window's own edges cut them.
static size_t order_body_run(const GemOutlets *outlets, const GemFrame *frame, size_t first) {
    const PatchBody *bodies = frame->patch_bodies.items;
    size_t end = first;
    if (frame->keystone.is_set) {
        ORDER(outlets, "clip", 1);
    }
    for (; end < frame->patch_bodies.count && bodies[end].quads_below == bodies[first].quads_below;
         end++) {
        order_body(outlets, &bodies[end], pixels_to_device(frame->size));
    }
    if (frame->keystone.is_set) {
        ORDER(outlets, "clip", 0);
    }
    return end;
}

void order_scene(const GemOutlets *outlets, const GemFrame *frame, const Trail *trail) {
    order_projection(outlets, &frame->keystone);
    size_t quads_done = 0;
    for (size_t body = 0; body < frame->patch_bodies.count;) {
        order_quads(outlets, quads_done, frame->patch_bodies.items[body].quads_below);
        quads_done = frame->patch_bodies.items[body].quads_below;
        body = order_body_run(outlets, frame, body);
    }
    order_quads(outlets, quads_done, frame->scene_quads);
    order_no_projection(outlets);
    if (trail->layer > 0 && trail->fade < 1) {
        ORDER(outlets, "fade", trail->fade, trail->noise);
    }
}

static void order_label(const GemOutlets *outlets, const GemLabel *label, Affine to_device) {
    t_atom *atoms = outbox_add(outlets->outbox, outlets->orders, gensym("label"), 4);
    if (atoms) {
        Vector point = affine_apply(to_device, label->pixel);
        outbox_set_number(&atoms[0], point.x);
        outbox_set_number(&atoms[1], point.y);
        SETSYMBOL(&atoms[2], gensym(label->key.name));
        outbox_set_number(&atoms[3], label->key.id);
    }
}

void order_overlay(const GemOutlets *outlets, const GemFrame *frame, const Trail *trail) {
    order_no_projection(outlets);
    if (trail->layer > 0) {
        outbox_add(outlets->outbox, outlets->orders, gensym("layer"), 0);
    }
    order_quads(outlets, frame->scene_quads, frame->mesh.quads.count);
    for (size_t i = 0; i < frame->labels.count; i++) {
        order_label(outlets, &frame->labels.items[i], pixels_to_device(frame->size));
    }
}
