// Builds the path that stands for a joint.
#include "pd/draw/joint_figure.h"

// A spring is this share of its rest length wide on each side.
#define SPRING_AMPLITUDE 0.05
#define LINE_OPACITY 0.6F
#define PIN_LIGHTNESS 0.7F

enum { LINE_WIDTH = 1, PIN_WIDTH = 4 };

// A shallow parabola of span d and depth s is about d + 8 s^2 / (3 d) long. A rope whose ends meet
// hangs down by half its length.
static double rope_sag(double span, double length) {
    double slack = greater(length - span, 0);
    return sqrt(3 * span * slack / 8 + slack * slack / 4);
}

static Vector rope_point(const JointState *joint, Edge line, Affine to_pixels, double share) {
    double sag = rope_sag(vector_length(edge_direction(line)), joint->rest_length);
    Vector down = {0, copysign(4 * share * (1 - share) * sag, to_pixels.d)};
    return vector_add(edge_point(line, share), down);
}

// The first and the last step are straight, so a rod's two points come from here too.
static Vector spring_point(const JointState *joint, Edge line, size_t index, double share) {
    bool is_coil = index >= 2 && index + 2 < JOINT_FIGURE_POINTS;
    double offset = (index % 2 ? 1 : -1) * SPRING_AMPLITUDE * joint->rest_length;
    Vector across = vector_left(vector_unit(edge_direction(line), (Vector){1, 0}));
    return vector_add_scaled(edge_point(line, share), across, is_coil ? offset : 0);
}

JointFigure joint_figure(const JointState *joint, Affine to_pixels, Color color) {
    Edge line = {joint->anchor_a, joint->anchor_b};
    if (joint->kind == JOINT_PIN) {
        return (JointFigure){{affine_apply(to_pixels, line.from)},
                             1,
                             color_lightened(color, PIN_LIGHTNESS),
                             PIN_WIDTH};
    }
    color.alpha *= LINE_OPACITY;
    JointFigure figure = {.count = joint->kind == JOINT_ROD ? 2 : JOINT_FIGURE_POINTS,
                          .color = color,
                          .width = LINE_WIDTH};
    for (size_t index = 0; index < figure.count; index++) {
        double share = (double)index / (double)(figure.count - 1);
        Vector point = joint->kind == JOINT_ROPE ? rope_point(joint, line, to_pixels, share)
                                                 : spring_point(joint, line, index, share);
        figure.points[index] = affine_apply(to_pixels, point);
    }
    return figure;
}
