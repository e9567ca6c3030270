// Draws the test pattern of `calibrate`, moves its corners, and reads and saves them.
#include "pd/gem/alignment.h"

#include "core/base/affine.h"
#include "pd/input/calibration.h"
#include "pd/scene/atomic_file.h"

#define VEIL_COLOR ((Color){0.1F, 0.15F, 0.25F, 0.75F})
#define GRID_COLOR ((Color){0.6F, 0.75F, 0.9F, 1})
#define CORNER_COLOR ((Color){0.96F, 0.77F, 0.37F, 1})

// Lengths are in points.
enum { GRID_CELLS = 8, GRID_WIDTH = 1, BORDER_WIDTH = 4, RING_RADIUS = 14, LABEL_DISTANCE = 60 };

bool alignment_open(Alignment *alignment, const FileName *file, Keystone *keystone,
                    Problem *problem) {
    Quad corners;
    Problem cause;
    if (!file_is_missing(file->whole) && !(corners_read(file->whole, &corners, &cause) &&
                                           keystone_set(keystone, &corners, &cause))) {
        return refuse_file(file, &cause, problem);
    }
    alignment->file = *file;
    return true;
}

static Vector share_of(const GemFrame *frame, Vector pixel) {
    return (Vector){pixel.x / frame->size.x, pixel.y / frame->size.y};
}

// A corner outside the window has its ring on the window's edge, where the mouse can reach it.
static Vector ring_pixel(const GemFrame *frame, int corner) {
    Vector share = keystone_corners(&frame->keystone).corners[corner];
    return (Vector){clamp(share.x, 0, 1) * frame->size.x, clamp(share.y, 0, 1) * frame->size.y};
}

void alignment_press(Alignment *alignment, const GemFrame *frame, Vector mouse) {
    double least = INFINITY;
    for (int corner = 0; corner < QUAD_CORNERS; corner++) {
        double distance = vector_length(vector_subtract(ring_pixel(frame, corner), mouse));
        if (distance < least) {
            least = distance;
            alignment->corner = corner;
        }
    }
    Vector held = keystone_corners(&frame->keystone).corners[alignment->corner];
    alignment->offset = vector_subtract(held, share_of(frame, mouse));
    alignment->is_dragging = true;
}

void alignment_drag(Alignment *alignment, GemFrame *frame, Vector mouse) {
    Quad quad = keystone_corners(&frame->keystone);
    quad.corners[alignment->corner] = vector_add(share_of(frame, mouse), alignment->offset);
    Problem concave;
    alignment->has_moved |= keystone_set(&frame->keystone, &quad, &concave);
}

bool alignment_release(Alignment *alignment, const Keystone *keystone, Problem *problem) {
    bool has_moved = alignment->has_moved;
    alignment->is_dragging = false;
    alignment->has_moved = false;
    if (!has_moved) {
        return true;
    }
    Quad quad = keystone_corners(keystone);
    if (alignment->file.as_given) {
        Problem cause;
        return corners_write(alignment->file.whole, &quad, &cause) ||
               refuse_file(&alignment->file, &cause, problem);
    }
    const Vector *at = quad.corners;
    post("shape.gem: no -file keeps these: corners %.4f %.4f %.4f %.4f %.4f %.4f %.4f %.4f",
         at[0].x, at[0].y, at[1].x, at[1].y, at[2].x, at[2].y, at[3].x, at[3].y);
    return true;
}

// Returns the pixel of the window at which a share of the picture is drawn.
static Vector drawn_at(const GemFrame *frame, double x, double y) {
    return keystone_apply(&frame->keystone, (Vector){x * frame->size.x, y * frame->size.y},
                          frame->size);
}

static bool paint_grid(GemFrame *frame) {
    const Vector corners[] = {drawn_at(frame, 0, 0), drawn_at(frame, 1, 0), drawn_at(frame, 1, 1),
                              drawn_at(frame, 0, 1)};
    Mesh *mesh = &frame->mesh;
    Pen pen = {GRID_COLOR, GRID_WIDTH * frame->zoom, 1};
    bool painted = mesh_fill_convex(mesh, corners, QUAD_CORNERS, VEIL_COLOR) &&
                   mesh_add_line(mesh, (Edge){corners[0], corners[2]}, &pen) &&
                   mesh_add_line(mesh, (Edge){corners[1], corners[3]}, &pen);
    for (int line = 1; painted && line < GRID_CELLS; line++) {
        double at = (double)line / GRID_CELLS;
        painted =
            mesh_add_line(mesh, (Edge){drawn_at(frame, at, 0), drawn_at(frame, at, 1)}, &pen) &&
            mesh_add_line(mesh, (Edge){drawn_at(frame, 0, at), drawn_at(frame, 1, at)}, &pen);
    }
    MeshPath border = {corners, QUAD_CORNERS, affine_identity(), NULL};
    return painted &&
           mesh_add_stroke(mesh, &border, true, &(Pen){COLOR_WHITE, BORDER_WIDTH * frame->zoom, 1});
}

// The numbers show whether the picture is mirrored or turned.
static bool paint_corner(GemFrame *frame, int corner) {
    Vector pixel = ring_pixel(frame, corner);
    double radius = RING_RADIUS * frame->zoom;
    MeshBox ring = {affine_translation(pixel), {radius, radius}, radius};
    Vector inward = vector_unit(vector_subtract(drawn_at(frame, 0.5, 0.5), pixel), (Vector){1, 0});
    return mesh_outline_box(&frame->mesh, &ring,
                            &(Pen){CORNER_COLOR, BORDER_WIDTH * frame->zoom, 1}) &&
           gem_frame_add_label(frame, (BodyKey){"corner", corner},
                               vector_add_scaled(pixel, inward, LABEL_DISTANCE * frame->zoom));
}

bool alignment_paint(const Alignment *alignment, GemFrame *frame) {
    if (!alignment->is_shown) {
        return true;
    }
    bool painted = paint_grid(frame);
    for (int corner = 0; painted && corner < QUAD_CORNERS; corner++) {
        painted = paint_corner(frame, corner);
    }
    return painted;
}
