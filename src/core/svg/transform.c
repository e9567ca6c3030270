// Parses transform lists into affine maps, and fits a viewBox to a viewport.
#include "core/svg/transform.h"

#include "core/base/affine.h"

#include <string.h>

enum { MOST_ARGUMENTS = 6 };

// One function of a transform list, such as `rotate(30 5 5)`.
typedef struct {
    TextSpan name;
    double values[MOST_ARGUMENTS];
    size_t count;
} TransformCall;

static bool scan_call(TextSpan *text, LengthBasis basis, TransformCall *call) {
    *call = (TransformCall){.name = scan_word(text)};
    if (!scan_byte(text, '(')) {
        return false;
    }
    if (text_is_keyword(call->name, "scale")) {
        basis.viewport = (Vector){1, 1};
    }
    for (; call->count < MOST_ARGUMENTS; call->count++) {
        double *value = &call->values[call->count];
        bool is_y = call->count == 1 || text_is_keyword(call->name, "translatey");
        if (!scan_angle(text, value) && !scan_length(text, basis, is_y ? AXIS_Y : AXIS_X, value)) {
            break;
        }
        scan_separator(text);
    }
    return scan_byte(text, ')');
}

static bool is_call(const TransformCall *call, const char *name, size_t count) {
    return call->count == count && text_is_keyword(call->name, name);
}

static Affine rotation_about(double degrees, Vector center) {
    Rotation turn = rotation_from_degrees(fmod(degrees, 360));
    Vector offset = vector_subtract(center, rotation_apply(turn, center));
    return affine_from_transform((Transform){offset, turn});
}

static double tangent(double degrees) {
    Rotation turn = rotation_from_degrees(fmod(degrees, 360));
    return turn.sine / turn.cosine;
}

static bool call_to_map(const TransformCall *call, Affine *map) {
    const double *values = call->values;
    *map = affine_identity();
    if (!isfinite(values[0])) {
        return false;
    }
    if (is_call(call, "matrix", 6)) {
        *map = (Affine){values[0], values[1], values[2], values[3], {values[4], values[5]}};
    } else if (is_call(call, "translate", 1) || is_call(call, "translate", 2) ||
               is_call(call, "translatex", 1)) {
        map->offset = (Vector){values[0], values[1]};
    } else if (is_call(call, "translatey", 1)) {
        map->offset.y = values[0];
    } else if (is_call(call, "scale", 1) || is_call(call, "scale", 2)) {
        map->a = values[0];
        map->d = values[call->count - 1];
    } else if (is_call(call, "scalex", 1)) {
        map->a = values[0];
    } else if (is_call(call, "scaley", 1)) {
        map->d = values[0];
    } else if (is_call(call, "rotate", 1) || is_call(call, "rotate", 3)) {
        *map = rotation_about(values[0], (Vector){values[1], values[2]});
    } else if (is_call(call, "skewx", 1)) {
        map->c = tangent(values[0]);
    } else if (is_call(call, "skewy", 1)) {
        map->b = tangent(values[0]);
    } else {
        return false;
    }
    return true;
}

bool svg_transform_parse(TextSpan text, LengthBasis basis, Affine *map) {
    Affine whole = affine_identity();
    if (!text_is_keyword(text, "none")) {
        for (scan_spaces(&text); !text_is_empty(text); scan_separator(&text)) {
            TransformCall call;
            Affine step;
            if (!scan_call(&text, basis, &call) || !call_to_map(&call, &step)) {
                return false;
            }
            whole = affine_compose(whole, step);
        }
    }
    *map = whole;
    return true;
}

static TextSpan next_word(TextSpan *text) {
    scan_spaces(text);
    return scan_word(text);
}

// Takes a length or a keyword. A keyword may belong to the other axis, and then changes `axis`.
static bool scan_position(TextSpan *text, LengthBasis basis, LengthAxis *axis, double *position) {
    if (scan_length(text, basis, *axis, position)) {
        return true;
    }
    TextSpan word = next_word(text);
    bool is_x = text_is_keyword(word, "left") || text_is_keyword(word, "right");
    bool is_y = text_is_keyword(word, "top") || text_is_keyword(word, "bottom");
    bool is_far = text_is_keyword(word, "right") || text_is_keyword(word, "bottom");
    if (is_x || is_y) {
        *axis = is_x ? AXIS_X : AXIS_Y;
        *position = is_far * (is_x ? basis.viewport.x : basis.viewport.y);
        return true;
    }
    *position = NAN;
    return text_is_keyword(word, "center");
}

// An axis for which nothing is given has its centre.
bool svg_origin_parse(TextSpan text, LengthBasis basis, Vector *origin) {
    Vector found = vector_scale(basis.viewport, 0.5);
    for (int place = 0; place < 2 && (place == 0 || !text_is_blank(text)); place++) {
        LengthAxis axis = place == 0 ? AXIS_X : AXIS_Y;
        double position = 0;
        if (!scan_position(&text, basis, &axis, &position)) {
            return false;
        }
        if (!isnan(position)) {
            *(axis == AXIS_X ? &found.x : &found.y) = position;
        }
    }
    *origin = found;
    return true;
}

Affine svg_transform_in_box(TextSpan transform, TextSpan origin, Bounds box, double font_size) {
    LengthBasis basis = {bounds_extent(box), font_size};
    Affine map = affine_identity();
    Vector pivot = {0, 0};
    svg_transform_parse(transform, basis, &map);
    svg_origin_parse(origin, basis, &pivot);
    pivot = vector_add(pivot, box.low);
    return affine_compose(affine_translation(pivot),
                          affine_compose(map, affine_translation(vector_negate(pivot))));
}

Bounds svg_mask_rectangle(const SvgElement *mask, LengthBasis basis) {
    Vector corner = {svg_length(mask, "x", basis, AXIS_X, -0.1 * basis.viewport.x),
                     svg_length(mask, "y", basis, AXIS_Y, -0.1 * basis.viewport.y)};
    Vector size = {greater(svg_length(mask, "width", basis, AXIS_X, 1.2 * basis.viewport.x), 0),
                   greater(svg_length(mask, "height", basis, AXIS_Y, 1.2 * basis.viewport.y), 0)};
    return (Bounds){corner, vector_add(corner, size)};
}

bool svg_view_box(const SvgElement *element, Bounds *view_box) {
    TextSpan text = svg_attribute(element, "viewBox");
    double numbers[4];
    if (scan_numbers(&text, numbers, 4) < 4 || numbers[2] < 0 || numbers[3] < 0) {
        return false;
    }
    *view_box =
        (Bounds){{numbers[0], numbers[1]}, {numbers[0] + numbers[2], numbers[1] + numbers[3]}};
    return true;
}

// Returns the share of the spare room that goes before the content. `word` is Min, Mid or Max.
static double alignment_share(const char *word) {
    if (memcmp(word, "Min", 3) == 0) {
        return 0;
    }
    return memcmp(word, "Max", 3) == 0 ? 1 : 0.5;
}

Affine svg_view_map(Bounds view_box, Bounds viewport, TextSpan aspect) {
    TextSpan alignment = next_word(&aspect);
    if (text_equals(alignment, "defer")) {
        alignment = next_word(&aspect);
    }
    Vector content = bounds_extent(view_box);
    Vector room = bounds_extent(viewport);
    Vector scale = {room.x / content.x, room.y / content.y};
    if (!text_equals(alignment, "none")) {
        Vector size = vector_absolute(scale);
        bool covers = text_equals(next_word(&aspect), "slice");
        double uniform = covers ? greater(size.x, size.y) : lesser(size.x, size.y);
        scale = (Vector){copysign(uniform, scale.x), copysign(uniform, scale.y)};
    }
    Vector share = {0.5, 0.5};
    if (text_length(alignment) == strlen("xMidYMid")) {
        share = (Vector){alignment_share(alignment.at + 1), alignment_share(alignment.at + 5)};
    }
    Vector offset = {
        viewport.low.x + (room.x - content.x * scale.x) * share.x - view_box.low.x * scale.x,
        viewport.low.y + (room.y - content.y * scale.y) * share.y - view_box.low.y * scale.y};
    return (Affine){scale.x, 0, 0, scale.y, offset};
}
