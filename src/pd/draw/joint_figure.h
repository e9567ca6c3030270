// Gives joints their look, which is the same in every view.
#pragma once

#include "core/world/world_dynamics.h"
#include "pd/draw/palette.h"

enum { JOINT_FIGURE_POINTS = 16 };

// An open path in the frame's pixels or, with one point, a dot.
typedef struct {
    Vector points[JOINT_FIGURE_POINTS];
    size_t count;
    Color color;
    int width; // This is in points of the window.
} JointFigure;

// A rod is a line, a slack rope sags, a spring zigzags and a pin is a dot. `color` is its body's.
JointFigure joint_figure(const JointState *joint, Affine to_pixels, Color color);
