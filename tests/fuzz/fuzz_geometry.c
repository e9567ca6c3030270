// Bytes describe two geometries, mostly by the grammar, which are built, drawn and tested as a
// pair.
#include "core/narrow_phase/time_of_impact.h"
#include "core/shape/mass.h"
#include "core/support/invariants.h"

#include <stdio.h>

enum { MOST_TOKENS = 1024 };

typedef struct {
    const uint8_t *next;
    const uint8_t *end;
    Token tokens[MOST_TOKENS];
    size_t count;
} Source;

// Zeros follow the last byte.
static uint8_t next_byte(Source *source) {
    return source->next < source->end ? *source->next++ : 0;
}

// Mostly small and whole, so that things coincide; otherwise nudged off that, or extreme.
static double next_number(Source *source) {
    static const double extremes[] = {1e9, -1e9, 1e-38, 1e-300, 1e-7, 1e-5, 0.001, 1e5,
                                      1e7, 0.1,  0.6,   0.8,    2e9,  NAN,  1000,  INFINITY};
    uint8_t byte = next_byte(source);
    double whole = (int)((byte + 7) % 16) - 7;
    if (byte < 160) {
        return whole;
    }
    if (byte < 200) {
        return whole + next_byte(source) / 255.0;
    }
    return byte < 240 ? whole + (next_byte(source) - 128) * 5e-7 : extremes[byte - 240];
}

static void add_token(Source *source, const char *word, double number) {
    if (source->count < MOST_TOKENS) {
        source->tokens[source->count++] = (Token){word, number};
    }
}

static void add_numbers(Source *source, int count) {
    for (int index = 0; index < count; index++) {
        add_token(source, NULL, next_number(source));
    }
}

static void add_loops(Source *source, int choice) {
    int count = 1 + choice % 5;
    add_token(source, NULL, choice % 2);
    add_token(source, NULL, count);
    for (int index = 0; index < count; index++) {
        int points = 1 + next_byte(source) % 12;
        add_token(source, NULL, points);
        add_numbers(source, 2 * points);
    }
}

static void add_geometry(Source *source, int depth) {
    enum { BOX, CIRCLE, ELLIPSE, POLY, LINE, LOOPS, OR, AND, CUT, MAP, UNKNOWN };
    static const char *const words[] = {"box", "circle", "ellipse", "poly", "line", "loops",
                                        "or",  "and",    "cut",     "map",  "%s"};
    uint8_t byte = depth < 18 && source->count < MOST_TOKENS ? next_byte(source) : BOX;
    int kind = byte == 255 ? UNKNOWN : byte % UNKNOWN;
    int count = 1 + byte / UNKNOWN;
    add_token(source, words[kind], 0);
    if (byte > 250) {
        add_numbers(source, next_byte(source) % 8);
    } else if (kind == POLY || kind == LINE) {
        add_token(source, NULL, count);
        add_numbers(source, 2 * count + (kind == LINE));
    } else if (kind == LOOPS) {
        add_loops(source, count);
    } else if (kind == MAP) {
        add_numbers(source, 6);
        add_geometry(source, depth + 1);
    } else if (kind >= OR) {
        add_token(source, NULL, 1 + count % 3);
        for (int index = 0; index <= count % 3; index++) {
            add_geometry(source, depth + 1);
        }
    } else {
        add_numbers(source, kind == CIRCLE ? 1 : 2);
    }
}

static void print_tokens(const Token *tokens, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (tokens[index].word) {
            (void)fprintf(stderr, "%s ", tokens[index].word);
        } else {
            (void)fprintf(stderr, "%.17g ", tokens[index].number);
        }
    }
    (void)fputc('\n', stderr);
}

static void report_geometry(const char *fault, const Geometry *geometry) {
    if (fault) {
        (void)fprintf(stderr, "FAULT: %s\n", fault);
        print_tokens(GEOMETRY_TOKENS(geometry), geometry->token_count);
        abort();
    }
}

static Geometry *next_geometry(Source *source) {
    source->count = 0;
    add_geometry(source, 0);
    Problem problem = {{0}};
    Geometry *geometry = geometry_build(source->tokens, source->count, &problem);
    if (!geometry) {
        if (!problem.text[0]) {
            abort();
        }
        return NULL;
    }
    report_geometry(geometry_fault(geometry), geometry);
    bool matches = geometry_matches(geometry, source->tokens, source->count);
    report_geometry(matches ? NULL : "it does not match its own tokens", geometry);
    Vector centroid = geometry_centroid(geometry);
    bool is_finite = isfinite(centroid.x + centroid.y + geometry_area(geometry));
    report_geometry(is_finite ? NULL : "its area or centroid is not finite", geometry);
    Tessellation drawing = {0};
    bool drawn = tessellation_build(&drawing, geometry, 3 + next_byte(source) % 64, true, &problem);
    report_geometry(drawn ? tessellation_fault(&drawing) : problem.text, geometry);
    tessellation_free(&drawing);
    return geometry;
}

static double next_admitted(Source *source) {
    double number = next_number(source);
    return fabs(number) <= LIMIT_NUMBER ? number : 0;
}

static Path next_path(Source *source, const Geometry *geometry) {
    double numbers[6];
    for (size_t index = 0; index < COUNT_OF(numbers); index++) {
        numbers[index] = next_admitted(source);
    }
    return (Path){.geometry = geometry,
                  .start = {{numbers[0], numbers[1]}, numbers[2] * 15},
                  .displacement = {numbers[3], numbers[4]},
                  .rotation = shorter_turn(numbers[5] * 15)};
}

static bool is_sound(ContactPoint touch) {
    return isfinite(touch.point.x + touch.point.y + touch.gap) &&
           fabs(vector_length(touch.normal) - 1) < 1e-6;
}

static const char *pair_fault(const Path *first, const Path *second) {
    const Torus plane = {{0, 0}, {0, 0}};
    Placed a = placed_at(first->geometry, first->start);
    Placed b = placed_at(second->geometry, second->start);
    ContactPoint touch = pair_measure(a, b, &plane);
    ContactPoint swapped = pair_measure(b, a, &plane);
    if (!is_sound(touch) || !is_sound(swapped)) {
        return "a touch is not finite, or its normal is not of length 1";
    }
    double tolerance = pair_tolerance(a, b);
    double far = vector_length(a.geometry->bounds.low) + vector_length(b.geometry->bounds.low);
    double slack =
        tolerance + 2e-5 * greater(a.geometry->size, b.geometry->size) + 1e-12 * far + 1e-90;
    if (!touch.approximate && !swapped.approximate && fabs(touch.gap - swapped.gap) > slack) {
        return "swapping the pair changes the gap";
    }
    bool is_clear = !touch.approximate && fabs(touch.gap - tolerance) > slack;
    if (is_clear && pair_within(a, b, &plane, 0) != (touch.gap < tolerance)) {
        return "pair_within disagrees with the gap";
    }
    TimeOfImpact impact = {0};
    if (time_of_impact(first, second, &plane, 0, &impact)) {
        bool is_in_range = impact.fraction >= 0 && impact.fraction <= 1;
        return is_in_range && is_sound(impact.contact) ? NULL : "an impact is unsound";
    }
    return is_clear && touch.gap < 0 ? "a sweep misses shapes that start overlapping" : NULL;
}

static void print_path(const Path *path) {
    (void)fprintf(stderr, "from %.17g %.17g %.17g by %.17g %.17g %.17g: ", path->start.position.x,
                  path->start.position.y, path->start.angle, path->displacement.x,
                  path->displacement.y, path->rotation);
    print_tokens(GEOMETRY_TOKENS(path->geometry), path->geometry->token_count);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Source source = {.next = bytes, .end = bytes + size};
    Geometry *a = next_geometry(&source);
    Geometry *b = next_geometry(&source);
    if (a && b) {
        Path first = next_path(&source, a);
        Path second = next_path(&source, b);
        const char *fault = pair_fault(&first, &second);
        if (fault) {
            (void)fprintf(stderr, "FAULT: %s\n", fault);
            print_path(&first);
            print_path(&second);
            abort();
        }
    }
    geometry_release(a);
    geometry_release(b);
    return 0;
}
