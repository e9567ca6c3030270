// Parses path data one command at a time. Quadratic curves are raised to cubic ones.
#include "core/svg/path.h"

#include "core/base/text.h"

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

void svg_path_draw(TextSpan data, Flattener *flattener) {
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
