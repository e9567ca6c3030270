// Aligns a projector by hand: a test pattern whose corners the mouse drags, and the file that keeps
// them. The mouse is in the window's pixels. A zeroed Alignment is off, and has no file.
#pragma once

#include "pd/gem/painter.h"
#include "pd/scene/file_name.h"

typedef struct {
    bool is_shown;
    bool is_dragging;
    bool has_moved;
    int corner;    // This is the corner that is being dragged.
    Vector offset; // It leads from the mouse to that corner, in shares of the window.
    FileName file; // Its `as_given` is NULL when there is none.
} Alignment;

// Reads the corners from the file, if it exists, and saves later drags in it. A file that cannot be
// read changes nothing, so it is never overwritten.
bool alignment_open(Alignment *alignment, const FileName *file, Keystone *keystone,
                    Problem *problem);

// Takes hold of the nearest corner, which may lie outside the window.
void alignment_press(Alignment *alignment, const GemFrame *frame, Vector mouse);

// The corner stays where it is while the mouse would make the quadrilateral concave.
void alignment_drag(Alignment *alignment, GemFrame *frame, Vector mouse);

// Ends a drag. The new corners are saved or, with no file, printed.
bool alignment_release(Alignment *alignment, const Keystone *keystone, Problem *problem);

// Adds the test pattern to the overlay, if it is shown. Returns false when memory runs out.
bool alignment_paint(const Alignment *alignment, GemFrame *frame);
