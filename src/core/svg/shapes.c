// Draws paths from their data, and each basic shape as the path that SVG defines for it.
#include "core/svg/shapes.h"

#include "core/base/text.h"

// Path data is parsed one command at a time. Quadratic curves are raised to cubic ones.

typedef struct {
    TextSpan data;
    Flattener *flattener;
    Vector origin;  // What the command's points are relative to.
    char previous;  // The last command, in upper case.
    Vector control; // Its last control point, if it was a curve.
} PathParser;

static bool take_number(PathParser *parser, double *number) {
    return scan_numbers(&parser->data, number, 1) == 1;
}

static bool take_point(PathParser *parser, Vector *point) {
    if (!take_number(parser, &point->x) || !take_number(parser, &point->y)) {
        return false;
    }
    *point = vector_add(*point, parser->origin);
    return true;
}

// A flag is one digit, and may run into the next number.
static bool take_flag(PathParser *parser, bool *flag) {
    *flag = scan_byte(&parser->data, '1');
    bool found = *flag || scan_byte(&parser->data, '0');
    scan_separator(&parser->data);
    return found;
}

// The first control point of a smooth curve mirrors the last one of a curve of the same degree.
static Vector mirrored_control(const PathParser *parser, char plain, char smooth) {
    Vector current = parser->flattener->current;
    bool follows_curve = parser->previous == plain || parser->previous == smooth;
    return follows_curve ? vector_subtract(vector_scale(current, 2), parser->control) : current;
}

static bool draw_move(PathParser *parser) {
    Vector to;
    if (!take_point(parser, &to)) {
        return false;
    }
    flatten_move(parser->flattener, to);
    return true;
}

static bool draw_line(PathParser *parser, char command) {
    Vector to = vector_subtract(parser->flattener->current, parser->origin);
    if ((command != 'V' && !take_number(parser, &to.x)) ||
        (command != 'H' && !take_number(parser, &to.y))) {
        return false;
    }
    flatten_line(parser->flattener, vector_add(to, parser->origin));
    return true;
}

static bool draw_cubic(PathParser *parser, bool is_smooth) {
    Vector first = mirrored_control(parser, 'C', 'S');
    Vector to;
    if ((!is_smooth && !take_point(parser, &first)) || !take_point(parser, &parser->control) ||
        !take_point(parser, &to)) {
        return false;
    }
    flatten_cubic(parser->flattener, first, parser->control, to);
    return true;
}

static bool draw_quadratic(PathParser *parser, bool is_smooth) {
    Vector control = mirrored_control(parser, 'Q', 'T');
    Vector to;
    if ((!is_smooth && !take_point(parser, &control)) || !take_point(parser, &to)) {
        return false;
    }
    parser->control = control;
    flatten_cubic(parser->flattener,
                  edge_point((Edge){parser->flattener->current, control}, 2.0 / 3),
                  edge_point((Edge){to, control}, 2.0 / 3), to);
    return true;
}

static bool draw_arc(PathParser *parser) {
    SvgArc arc;
    if (!take_number(parser, &arc.radii.x) || !take_number(parser, &arc.radii.y) ||
        !take_number(parser, &arc.tilt) || !take_flag(parser, &arc.is_large) ||
        !take_flag(parser, &arc.is_positive) || !take_point(parser, &arc.to)) {
        return false;
    }
    flatten_arc(parser->flattener, arc);
    return true;
}

static bool draw_command(PathParser *parser, char command) {
    switch (command) {
    case 'M':
        return draw_move(parser);
    case 'L':
    case 'H':
    case 'V':
        return draw_line(parser, command);
    case 'C':
    case 'S':
        return draw_cubic(parser, command == 'S');
    case 'Q':
    case 'T':
        return draw_quadratic(parser, command == 'T');
    case 'A':
        return draw_arc(parser);
    case 'Z':
        flatten_close(parser->flattener);
        return true;
    default:
        return false;
    }
}

// Numbers without a letter repeat the last command, except that a move goes on as lines.
static char next_letter(PathParser *parser, char last) {
    scan_spaces(&parser->data);
    char next = text_peek(parser->data);
    if (ascii_upper(next) >= 'A' && ascii_upper(next) <= 'Z') {
        parser->data.at++;
        return next;
    }
    if (ascii_upper(last) == 'M') {
        return last == 'M' ? 'L' : 'l';
    }
    return ascii_upper(last) == 'Z' ? '\0' : last;
}

// Draws the path up to its first mistake, as every SVG renderer does.
static void draw_path(TextSpan data, Flattener *flattener) {
    PathParser parser = {.data = data, .flattener = flattener};
    char letter = next_letter(&parser, '\0');
    if (ascii_upper(letter) != 'M') {
        return;
    }
    while (draw_command(&parser, ascii_upper(letter))) {
        parser.previous = ascii_upper(letter);
        letter = next_letter(&parser, letter);
        parser.origin = letter == ascii_upper(letter) ? (Vector){0, 0} : flattener->current;
    }
}

// The basic shapes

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
        draw_path(svg_attribute(element, "d"), flattener);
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
