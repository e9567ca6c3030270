// Reads the attributes of the basic shapes, and draws each as the path that SVG defines for it.
#include "core/svg/shapes.h"

#include "core/svg/path.h"

static Vector read_pair(const SvgElement *element, const char *x, const char *y, LengthBasis basis,
                        double otherwise) {
    return (Vector){svg_length(element, x, basis, AXIS_X, otherwise),
                    svg_length(element, y, basis, AXIS_Y, otherwise)};
}

// A radius that is absent or negative takes the value of the other.
static Vector read_radii(const SvgElement *element, LengthBasis basis) {
    Vector radii = read_pair(element, "rx", "ry", basis, -1);
    return (Vector){radii.x < 0 ? radii.y : radii.x, radii.y < 0 ? radii.x : radii.y};
}

static RoundedBox read_rect(const SvgElement *element, LengthBasis basis) {
    Vector half = vector_scale(read_pair(element, "width", "height", basis, 0), 0.5);
    RoundedBox box = {vector_add(read_pair(element, "x", "y", basis, 0), half), half, {0, 0}};
    Vector radii = read_radii(element, basis);
    if (radii.x > 0 && radii.y > 0) {
        box.corner = (Vector){lesser(radii.x, half.x), lesser(radii.y, half.y)};
    }
    return box;
}

bool svg_rounded_box(const SvgElement *element, LengthBasis basis, RoundedBox *box) {
    if (element->tag == TAG_RECT) {
        *box = read_rect(element, basis);
    } else if (element->tag == TAG_CIRCLE || element->tag == TAG_ELLIPSE) {
        double radius = svg_length(element, "r", basis, AXIS_DIAGONAL, 0);
        Vector radii =
            element->tag == TAG_CIRCLE ? (Vector){radius, radius} : read_radii(element, basis);
        *box = (RoundedBox){read_pair(element, "cx", "cy", basis, 0), radii, radii};
    } else {
        return false;
    }
    return box->half.x > 0 && box->half.y > 0;
}

static Vector box_point(RoundedBox box, Vector side, Vector inset) {
    return (Vector){box.center.x + side.x * (box.half.x - inset.x),
                    box.center.y + side.y * (box.half.y - inset.y)};
}

void rounded_box_draw(RoundedBox box, Flattener *flattener) {
    static const Vector sides[] = {{1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    const Vector insets[] = {{box.corner.x, 0}, {0, box.corner.y}};
    flatten_move(flattener, box_point(box, sides[3], insets[0]));
    for (size_t index = 0; index < COUNT_OF(sides); index++) {
        flatten_line(flattener, box_point(box, sides[index], insets[index % 2]));
        Vector end = box_point(box, sides[index], insets[1 - index % 2]);
        flatten_arc(flattener, (SvgArc){.radii = box.corner, .is_positive = true, .to = end});
    }
    flatten_close(flattener);
}

static void draw_points(TextSpan points, bool is_closed, Flattener *flattener) {
    double pair[2];
    if (scan_numbers(&points, pair, 2) < 2) {
        return;
    }
    flatten_move(flattener, (Vector){pair[0], pair[1]});
    while (scan_numbers(&points, pair, 2) == 2) {
        flatten_line(flattener, (Vector){pair[0], pair[1]});
    }
    if (is_closed) {
        flatten_close(flattener);
    }
}

void svg_shape_draw(const SvgElement *element, LengthBasis basis, Flattener *flattener) {
    RoundedBox box;
    if (element->tag == TAG_PATH) {
        svg_path_draw(svg_attribute(element, "d"), flattener);
    } else if (element->tag == TAG_POLYLINE || element->tag == TAG_POLYGON) {
        draw_points(svg_attribute(element, "points"), element->tag == TAG_POLYGON, flattener);
    } else if (element->tag == TAG_LINE) {
        flatten_move(flattener, read_pair(element, "x1", "y1", basis, 0));
        flatten_line(flattener, read_pair(element, "x2", "y2", basis, 0));
    } else if (svg_rounded_box(element, basis, &box)) {
        rounded_box_draw(box, flattener);
    }
    flatten_end(flattener);
}
