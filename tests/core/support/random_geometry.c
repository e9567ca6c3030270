// Generates the text of random geometries by expanding the grammar recursively.
#include "random_geometry.h"

#include "core/base/vector.h"
#include "text.h"

typedef struct {
    Random *random;
    GeometryStyle style;
    Text text;
} Writer;

static bool one_in(Writer *writer, uint32_t count) {
    return random_below(writer->random, count) == 0;
}

// The number is whole when the style is on a lattice.
static double number_between(Writer *writer, int low, int high) {
    if (writer->style.on_lattice) {
        return low + (int)random_below(writer->random, (uint32_t)(high - low + 1));
    }
    return random_between(writer->random, low, high);
}

static void add_length(Writer *writer, double length) {
    text_add(&writer->text, "%.17g ", length * writer->style.scale);
}

static void add_size(Writer *writer, double unit, int most) {
    double size = unit * number_between(writer, 1, most);
    if (!writer->style.is_solid && one_in(writer, 16)) {
        size = 0;
    }
    add_length(writer, one_in(writer, 10) ? -size : size);
}

static void add_scattered_points(Writer *writer, uint32_t count, int reach) {
    for (uint32_t index = 0; index < 2 * count; index++) {
        add_length(writer, number_between(writer, -reach, reach));
    }
}

// The points go round the origin in either direction. They are convex at a fixed radius, and
// otherwise mostly concave.
static void add_ordered_points(Writer *writer, uint32_t count, double scale) {
    bool is_convex = one_in(writer, 2);
    double step = (one_in(writer, 2) ? 360.0 : -360.0) / count;
    for (uint32_t index = 0; index < count; index++) {
        double radius = is_convex ? 3 : random_between(writer->random, 1, 4);
        double angle = step * (index + random_between(writer->random, 0, 0.8));
        Vector point = rotation_apply(rotation_from_degrees(angle), (Vector){scale * radius, 0});
        add_length(writer, writer->style.on_lattice ? nearest_whole(point.x) : point.x);
        add_length(writer, writer->style.on_lattice ? nearest_whole(point.y) : point.y);
    }
}

static void add_loop(Writer *writer, double scale) {
    uint32_t count = (writer->style.is_solid ? 3 : 1) + random_below(writer->random, 10);
    text_add(&writer->text, "%u ", count);
    if (one_in(writer, 2)) {
        add_scattered_points(writer, count, (int)(4 * scale));
    } else {
        add_ordered_points(writer, count, scale);
    }
}

// Each loop of `loops` is smaller than the last, so that some are nested and some cross.
static void add_poly(Writer *writer) {
    uint32_t count = 1;
    if (one_in(writer, 3)) {
        count += random_below(writer->random, 3);
        text_add(&writer->text, "loops %u %u ", random_below(writer->random, 2), count);
    } else {
        text_add(&writer->text, "poly ");
    }
    for (uint32_t index = 0; index < count; index++) {
        add_loop(writer, 1.0 / (1 + index));
    }
}

static void add_line(Writer *writer) {
    uint32_t count = 1 + random_below(writer->random, 6);
    bool is_string = writer->style.is_straight || (!writer->style.is_solid && one_in(writer, 3));
    text_add(&writer->text, "line %u ", count);
    add_size(writer, is_string ? 0 : 0.5, 3);
    add_scattered_points(writer, count, 3);
}

static void add_leaf(Writer *writer) {
    uint32_t kind = random_below(writer->random, writer->style.is_straight ? 5 : 8);
    if (kind == 7) {
        text_add(&writer->text, "circle ");
        add_size(writer, 1, 3);
    } else if (kind <= 1 || kind == 6) {
        text_add(&writer->text, kind == 6 ? "ellipse " : "box ");
        add_size(writer, 2, 4);
        add_size(writer, 2, 3);
    } else if (kind <= 3 || (writer->style.is_straight && writer->style.is_solid)) {
        add_poly(writer);
    } else {
        add_line(writer);
    }
}

static Affine random_matrix(Writer *writer) {
    static const Affine flattening[] = {{1, 0, 0, 0, {0, 0}},
                                        {0, 0, 0, 1, {0, 0}},
                                        {1, 0.5, -1, -0.5, {0, 0}},
                                        {0, 0, 0, 0, {0, 0}}};
    if (!writer->style.is_solid && one_in(writer, 12)) {
        return flattening[random_below(writer->random, COUNT_OF(flattening))];
    }
    Rotation turn = rotation_from_degrees(90 * number_between(writer, 0, 4));
    Affine matrix = affine_identity();
    if (one_in(writer, 3)) {
        matrix.a = number_between(writer, 1, 3) / 2;
        matrix.c = number_between(writer, -1, 1);
    }
    matrix.d = one_in(writer, 4) ? -1 : 1;
    return affine_compose((Affine){turn.cosine, turn.sine, -turn.sine, turn.cosine, {0, 0}},
                          matrix);
}

static void add_geometry(Writer *writer, int depth) {
    static const char *const composites[] = {"or", "or", "and", "cut", "cut"};
    uint32_t kind = depth > 0 ? random_below(writer->random, 10) : 9;
    if (kind < COUNT_OF(composites)) {
        uint32_t count = one_in(writer, 3) ? 1 + random_below(writer->random, 4) : 2;
        text_add(&writer->text, "%s %u ", composites[kind], count);
        for (uint32_t index = 0; index < count; index++) {
            add_geometry(writer, depth - 1);
        }
    } else if (kind < 8) {
        Affine matrix = random_matrix(writer);
        text_add(&writer->text, "map ");
        text_add_pair(&writer->text, matrix.a, matrix.b);
        text_add_pair(&writer->text, matrix.c, matrix.d);
        add_scattered_points(writer, 1, 2);
        add_geometry(writer, depth - 1);
    } else {
        add_leaf(writer);
    }
}

char *random_geometry(Random *random, GeometryStyle style) {
    Writer writer = {random, style, {0}};
    add_geometry(&writer, style.depth);
    return writer.text.items;
}
