// Paints a frame for the GEM window. The scene comes first, in the picture's pixels, and OpenGL
// applies the keystone correction to it. Labels and handles keep their size and shape, so they
// follow as an overlay in the window's own pixels.
#pragma once

#include "pd/draw/frame_snapshot.h"
#include "pd/gem/keystone.h"
#include "pd/gem/mesh.h"

typedef struct {
    BodyKey key;
    Vector pixel; // This is the label's centre.
} GemLabel;

// A body that the patch draws, after `each`.
typedef struct {
    BodyKey key;
    Vector size;      // This is the size of its own bounds, in the units of the area.
    Affine to_pixels; // It takes GEM's square from -1 to 1, with y up, onto those bounds.
    Color color;
    size_t quads_below;
} PatchBody;

// A zeroed one is empty.
typedef struct {
    Vector size;    // This is the window's size in pixels.
    double zoom;    // This many pixels make a point of the window: 2 on a Retina screen.
    Vector upright; // These are the signs that turn GEM's axes into the area's.
    Keystone keystone;
    Mesh mesh;
    size_t scene_quads; // The quadrilaterals after these are the overlay.
    ARRAY(PatchBody) patch_bodies;
    ARRAY(GemLabel) labels;
} GemFrame;

// Its context is a GemFrame.
extern const Painter GEM_PAINTER;

// Adds a label to the overlay, centred on a pixel of the window. It is false if memory runs out.
bool gem_frame_add_label(GemFrame *frame, BodyKey key, Vector pixel);

// OpenGL's window runs from -1 to 1 both ways, with y up.
static inline Affine pixels_to_device(Vector size) {
    return (Affine){2 / size.x, 0, 0, -2 / size.y, {-1, 1}};
}

void gem_frame_clear(GemFrame *frame);
void gem_frame_free(GemFrame *frame);
