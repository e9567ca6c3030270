// Lays out the handles of a selected body, and finds the one under a pointer.
#pragma once

#include "core/edit/handle.h"
#include "core/edit/paths.h"
#include "core/world/world.h"

// A grip is a handle in the body's own frame.
typedef struct {
    HandleKind kind;
    Edge place;     // The handle is at the middle of this.
    Vector side;    // For a size handle, each half is -1, 0 or 1.
    bool is_hidden; // It is a point that is too near the last one to show, but can be dragged.
} Grip;

typedef struct {
    Shape shape;
    Torus torus;
    double radius;
    Bounds view_area; // The turn handle is kept inside this, if it can be.
    bool is_rigid;    // The body can only be moved and turned.
} LayoutRequest;

// A zeroed one is empty.
typedef struct {
    LayoutRequest request;
    EditPaths paths;
    ARRAY(Grip) grips;
} Layout;

bool layout_build(Layout *layout, LayoutRequest request, Problem *problem);

// Returns the grip that a point of the world picks, or NULL.
const Grip *layout_pick(const Layout *layout, Vector point);

// Appends the handles to draw. The selected point may be NULL. Returns false when memory runs out.
bool layout_list(const Layout *layout, const Vector *selected_point, Handles *handles);

void layout_free(Layout *layout);

static inline Vector grip_position(const Grip *grip) {
    return vector_midpoint(grip->place.from, grip->place.to);
}
