// Builds the icons that drawing programs use: a square to size, a dot for a point, a plus to add
// one, and a circular arrow to turn.
#include "pd/draw/handle_icons.h"

#define SELECTED_COLOR ((Color){0.05F, 0.35F, 1, 1})

static Vector on_circle(double radius, double degrees) {
    return rotation_apply(rotation_from_degrees(degrees), (Vector){radius, 0});
}

static IconPart disc(double radius, Color fill, Color edge) {
    IconPart part = {.count = ICON_POINTS, .fill = fill, .edge = edge};
    for (int i = 0; i < ICON_POINTS; i++) {
        part.points[i] = on_circle(radius, 360.0 * (i + 0.5) / ICON_POINTS);
    }
    return part;
}

static IconPart square(double half) {
    return (IconPart){.points = {{-half, -half}, {half, -half}, {half, half}, {-half, half}},
                      .count = 4,
                      .fill = COLOR_WHITE,
                      .edge = COLOR_BLACK};
}

static IconPart bar(Vector end) {
    return (IconPart){
        .points = {vector_negate(end), end}, .count = 2, .is_open = true, .edge = COLOR_WHITE};
}

// The arc runs clockwise from the right to the top, where the arrow's head is.
static Icon turning_arrow(void) {
    IconPart arc = {.count = ICON_POINTS, .is_open = true, .edge = COLOR_BLACK};
    for (int i = 0; i < ICON_POINTS; i++) {
        arc.points[i] = on_circle(5, 270.0 * i / (ICON_POINTS - 1));
    }
    IconPart head = {.points = {{0, -7}, {4, -4}, {0, -2}},
                     .count = 3,
                     .fill = COLOR_BLACK,
                     .edge = COLOR_BLACK};
    return (Icon){{disc(10, COLOR_WHITE, COLOR_BLACK), arc, head}, 3};
}

Icon handle_icon(HandleKind kind) {
    switch (kind) {
    case HANDLE_SIZE:
        return (Icon){{square(4)}, 1};
    case HANDLE_TURN:
        return turning_arrow();
    case HANDLE_MIDPOINT:
        return (Icon){{disc(5, COLOR_BLACK, COLOR_BLACK), bar((Vector){3, 0}), bar((Vector){0, 3})},
                      3};
    case HANDLE_POINT:
        return (Icon){{disc(4.5, COLOR_WHITE, COLOR_BLACK)}, 1};
    case HANDLE_SELECTED_POINT:
        return (Icon){{disc(7, COLOR_WHITE, COLOR_BLACK), disc(4, SELECTED_COLOR, SELECTED_COLOR)},
                      2};
    default:
        return (Icon){0};
    }
}
