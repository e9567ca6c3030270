// A recursive-descent checker and reader for the GEOMETRY grammar, which is in prefix notation.
#include "core/shape/grammar.h"

#include "core/base/array.h"
#include "core/base/problem.h"

#include <assert.h>
#include <string.h>

#define KNOWN_WORDS "box, circle, ellipse, poly, line, loops, or, and, cut or map"

typedef struct {
    const char *word;
    const char *leading; // The names of the numbers that follow the word.
    size_t leading_count;
} Keyword;

static const Keyword keywords[] = {
    [PART_BOX] = {"box", "W H", 2},
    [PART_CIRCLE] = {"circle", "R", 1},
    [PART_ELLIPSE] = {"ellipse", "W H", 2},
    [PART_POLY] = {"poly", "N", 1},
    [PART_LINE] = {"line", "N R", 2},
    [PART_LOOPS] = {"loops", "RULE K", 2},
    [PART_OR] = {"or", "N", 1},
    [PART_AND] = {"and", "N", 1},
    [PART_CUT] = {"cut", "N", 1},
    [PART_MAP] = {"map", "a b c d tx ty", 6},
};

typedef struct {
    const Token *next;
    const Token *end;
    size_t point_count;
    size_t leaf_count;
    Problem *problem;
} Checker;

// Returns COUNT_OF(keywords) when the word is not a keyword.
static size_t keyword_index(const char *word) {
    size_t index = 0;
    while (index < COUNT_OF(keywords) &&
           (word[0] != keywords[index].word[0] || strcmp(word, keywords[index].word) != 0)) {
        index++;
    }
    return index;
}

const char *grammar_keyword(const char *word) {
    return keywords[keyword_index(word)].word;
}

const char *grammar_word(PartKind kind) {
    return keywords[kind].word;
}

static bool has_points(PartKind kind) {
    return kind == PART_POLY || kind == PART_LINE;
}

static bool is_composite(PartKind kind) {
    return kind == PART_OR || kind == PART_AND || kind == PART_CUT;
}

Part part_read_loop(const Token *loop) {
    uint32_t count = (uint32_t)loop->number;
    return (Part){.kind = PART_POLY,
                  .point_count = count,
                  .map = affine_identity(),
                  .points = loop + 1,
                  .rest = loop + 1 + 2 * (size_t)count};
}

static void read_loops(Part *part, const Token *numbers) {
    part->is_even_odd = numbers[0].number != 0;
    part->loop_count = (uint32_t)numbers[1].number;
    part->loops = part->rest;
    for (uint32_t index = 0; index < part->loop_count; index++) {
        Part loop = part_read_loop(part->rest);
        part->point_count += loop.point_count;
        part->rest = loop.rest;
    }
}

Part part_read(const Token *tokens) {
    PartKind kind = (PartKind)keyword_index(tokens->word);
    assert(kind <= PART_MAP);
    const Token *numbers = tokens + 1;
    Part part = {.kind = kind, .map = affine_identity()};
    part.rest = numbers + keywords[kind].leading_count;
    if (kind == PART_MAP) {
        Vector offset = {numbers[4].number, numbers[5].number};
        part.map = (Affine){numbers[0].number, numbers[1].number, numbers[2].number,
                            numbers[3].number, offset};
        part.child_count = 1;
    } else if (is_composite(kind)) {
        part.child_count = (uint32_t)numbers[0].number;
    } else if (kind == PART_LOOPS) {
        read_loops(&part, numbers);
    } else if (has_points(kind)) {
        double radius = kind == PART_LINE ? fabs(numbers[1].number) : 0;
        part.radii = (Vector){radius, radius};
        part.point_count = (uint32_t)numbers[0].number;
        part.points = part.rest;
        part.rest += 2 * (size_t)part.point_count;
    } else {
        double width = fabs(numbers[0].number);
        part.radii = kind == PART_CIRCLE ? (Vector){width, width}
                                         : (Vector){width / 2, fabs(numbers[1].number) / 2};
        part.point_count = 1;
    }
    return part;
}

Part part_read_through_maps(const Token *tokens, Affine *map) {
    Part part = part_read(tokens);
    for (; part.kind == PART_MAP; part = part_read(part.rest)) {
        *map = affine_compose(*map, part.map);
    }
    return part;
}

const Token *part_skip(const Token *tokens) {
    for (size_t pending = 1; pending > 0; pending--) {
        Part part = part_read(tokens);
        pending += part.child_count;
        tokens = part.rest;
    }
    return tokens;
}

static Bounds point_bounds(const Part *part, Affine map) {
    Bounds bounds = bounds_empty();
    const Token *next = part->loops;
    for (size_t index = 0; index < part->loop_count; index++) {
        Part loop = part_read_loop(next);
        bounds = bounds_merge(bounds, point_bounds(&loop, map));
        next = loop.rest;
    }
    for (size_t index = 0; part->kind != PART_LOOPS && index < part->point_count; index++) {
        bounds = bounds_include(bounds, affine_apply(map, part_point(part, index)));
    }
    return bounds;
}

// Returns how far a leaf extends beyond its points along each axis.
static Vector leaf_margin(const Part *part, Affine map) {
    Affine axes = part_axes(part, map);
    if (part->kind == PART_BOX) {
        return (Vector){fabs(axes.a) + fabs(axes.c), fabs(axes.b) + fabs(axes.d)};
    }
    return (Vector){vector_length((Vector){axes.a, axes.c}),
                    vector_length((Vector){axes.b, axes.d})};
}

static Bounds common_bounds(Bounds a, Bounds b) {
    Bounds common = {{greater(a.low.x, b.low.x), greater(a.low.y, b.low.y)},
                     {lesser(a.high.x, b.high.x), lesser(a.high.y, b.high.y)}};
    return common.low.x <= common.high.x && common.low.y <= common.high.y ? common : bounds_empty();
}

Bounds part_bounds(const Token *tokens, Affine map) {
    Part part = part_read(tokens);
    if (part.child_count == 0) {
        Bounds bounds = point_bounds(&part, map);
        Vector margin = leaf_margin(&part, map);
        return (Bounds){vector_subtract(bounds.low, margin), vector_add(bounds.high, margin)};
    }
    const Token *child = part.rest;
    Bounds bounds = part_bounds(child, affine_compose(map, part.map));
    for (size_t index = 1; index < part.child_count && part.kind != PART_CUT; index++) {
        child = part_skip(child);
        Bounds other = part_bounds(child, map);
        bounds = part.kind == PART_OR ? bounds_merge(bounds, other) : common_bounds(bounds, other);
    }
    return bounds;
}

// Consumes and checks up to `wanted` numbers, and sets `found` to how many there were.
static bool take_numbers(Checker *checker, const char *word, size_t wanted, size_t *found) {
    const Token *next = checker->next;
    size_t left = (size_t)(checker->end - next);
    const Token *end = next + (wanted < left ? wanted : left);
    while (next < end && !next->word && fabs(next->number) <= LIMIT_NUMBER) {
        next++;
    }
    *found = (size_t)(next - checker->next);
    checker->next = next;
    if (next == end || next->word) {
        return true;
    }
    if (!isfinite(next->number)) {
        return FAIL(checker->problem, "%s has a number that is not finite", word);
    }
    return FAIL(checker->problem, "%s has the number %g, past the limit of 1e9", word,
                next->number);
}

static bool fail_too_few_numbers(const Checker *checker, const char *word, const char *leading,
                                 size_t wanted, size_t found) {
    Problem *problem = checker->problem;
    problem_describe(problem, "%s %s needs %lu number%s but has %lu", word, leading,
                     (unsigned long)wanted, wanted == 1 ? "" : "s", (unsigned long)found);
    if (checker->next < checker->end) {
        problem_describe(problem, "%s, then '%s'", problem->text, checker->next->word);
    }
    return false;
}

static bool is_count(double number) {
    return number >= 1 && number == nearest_whole(number);
}

static bool check_count(const Checker *checker, PartKind kind, double count) {
    const char *word = keywords[kind].word;
    const char *things = has_points(kind) ? "points" : "parts";
    if (!is_count(count)) {
        return FAIL(checker->problem,
                    "%s starts with its number of %s, a whole number from 1, not %g", word, things,
                    count);
    }
    return true;
}

// Counts points toward the limit, and consumes their coordinates as take_numbers does.
static bool take_points(Checker *checker, const char *word, size_t count, size_t *found) {
    checker->point_count += count;
    if (checker->point_count > LIMIT_POINTS) {
        return FAIL(checker->problem, "the geometry has more than the limit of %d points",
                    LIMIT_POINTS);
    }
    return take_numbers(checker, word, 2 * count, found);
}

static bool check_points(Checker *checker, const Token *start, PartKind kind) {
    size_t count = (size_t)start[1].number;
    size_t found = 0;
    if (!take_points(checker, start->word, count, &found)) {
        return false;
    }
    if (found < 2 * count) {
        Problem leading;
        problem_describe(&leading, "%g%s", start[1].number, kind == PART_LINE ? ", after R," : "");
        return fail_too_few_numbers(checker, start->word, leading.text, 2 * count, found);
    }
    return true;
}

static bool check_loop(Checker *checker, size_t index, size_t loop_count) {
    const Token *start = checker->next;
    size_t found = 0;
    if (!take_numbers(checker, "loops", 1, &found)) {
        return false;
    }
    if (found == 0 && start < checker->end) {
        return FAIL(checker->problem,
                    "outline %lu of loops starts with its number of points, not '%.100s'",
                    (unsigned long)index + 1, start->word);
    }
    if (found == 0) {
        return FAIL(checker->problem, "loops needs %lu outline%s but has %lu",
                    (unsigned long)loop_count, loop_count == 1 ? "" : "s", (unsigned long)index);
    }
    if (!is_count(start->number)) {
        return FAIL(
            checker->problem,
            "outline %lu of loops starts with its number of points, a whole number from 1, not %g",
            (unsigned long)index + 1, start->number);
    }
    size_t count = (size_t)start->number;
    if (!take_points(checker, "loops", count, &found)) {
        return false;
    }
    if (found < 2 * count) {
        Problem leading;
        problem_describe(&leading, "outline %lu, of %g points,", (unsigned long)index + 1,
                         start->number);
        return fail_too_few_numbers(checker, "loops", leading.text, 2 * count, found);
    }
    return true;
}

static bool check_loops(Checker *checker, const Token *start) {
    double rule = start[1].number;
    double count = start[2].number;
    if (rule != 0 && rule != 1) {
        return FAIL(checker->problem, "the RULE of loops is 0 (non-zero) or 1 (even-odd), not %g",
                    rule);
    }
    if (!is_count(count)) {
        return FAIL(checker->problem,
                    "the K of loops is its number of outlines, a whole number from 1, not %g",
                    count);
    }
    for (size_t index = 0; index < (size_t)count; index++) {
        if (!check_loop(checker, index, (size_t)count)) {
            return false;
        }
    }
    return true;
}

static bool check_leaf(Checker *checker, const Token *start, Affine map) {
    if (++checker->leaf_count > LIMIT_EDGES) {
        return FAIL(checker->problem, "the geometry has more than the limit of %d edges",
                    LIMIT_EDGES);
    }
    Part part = part_read(start);
    Bounds points = point_bounds(&part, map);
    Vector margin = leaf_margin(&part, map);
    double furthest =
        greater(greater(-points.low.x, -points.low.y), greater(points.high.x, points.high.y));
    if (!(furthest <= LIMIT_NUMBER && margin.x <= LIMIT_NUMBER && margin.y <= LIMIT_NUMBER)) {
        return FAIL(checker->problem, "map takes this %s past the limit of 1e9", start->word);
    }
    return true;
}

static bool check_part(Checker *checker, Affine map, int depth);

static bool check_children(Checker *checker, const Token *start, Affine map, int depth) {
    if (depth == LIMIT_NESTING) {
        return FAIL(checker->problem,
                    "the geometry has more than the limit of %d levels of nesting", LIMIT_NESTING);
    }
    Part part = part_read(start);
    for (uint32_t index = 0; index < part.child_count; index++) {
        if (checker->next == checker->end && part.kind == PART_MAP) {
            return FAIL(checker->problem, "map needs a geometry after its 6 numbers");
        }
        if (checker->next == checker->end) {
            return FAIL(checker->problem, "%s %u needs %u part%s but has %u", start->word,
                        part.child_count, part.child_count, part.child_count == 1 ? "" : "s",
                        index);
        }
        if (!check_part(checker, affine_compose(map, part.map), depth + 1)) {
            return false;
        }
    }
    return true;
}

static bool check_keyword(Checker *checker, PartKind *kind) {
    const Token *token = checker->next++;
    if (!token->word) {
        return FAIL(checker->problem, "found the number %g where a geometry should start with %s",
                    token->number, KNOWN_WORDS);
    }
    size_t index = keyword_index(token->word);
    if (index == COUNT_OF(keywords)) {
        return FAIL(checker->problem, "unknown geometry '%.100s': use %s", token->word,
                    KNOWN_WORDS);
    }
    *kind = (PartKind)index;
    return true;
}

static bool check_part(Checker *checker, Affine map, int depth) {
    const Token *start = checker->next;
    PartKind kind = PART_BOX;
    size_t found = 0;
    if (!check_keyword(checker, &kind) ||
        !take_numbers(checker, start->word, keywords[kind].leading_count, &found)) {
        return false;
    }
    if (found < keywords[kind].leading_count) {
        return fail_too_few_numbers(checker, start->word, keywords[kind].leading,
                                    keywords[kind].leading_count, found);
    }
    if ((has_points(kind) || is_composite(kind)) && !check_count(checker, kind, start[1].number)) {
        return false;
    }
    if (kind == PART_MAP || is_composite(kind)) {
        return check_children(checker, start, map, depth);
    }
    return (!has_points(kind) || check_points(checker, start, kind)) &&
           (kind != PART_LOOPS || check_loops(checker, start)) && check_leaf(checker, start, map);
}

bool grammar_check(const Token *tokens, size_t count, Problem *problem) {
    if (count == 0) {
        return FAIL(problem, "the geometry is missing: use %s", KNOWN_WORDS);
    }
    Checker checker = {.next = tokens, .end = tokens + count, .problem = problem};
    if (!check_part(&checker, affine_identity(), 0)) {
        return false;
    }
    unsigned long extra = (unsigned long)(checker.end - checker.next);
    if (extra > 0) {
        return FAIL(problem, "%lu extra atom%s after the end of the %s", extra,
                    extra == 1 ? "" : "s", tokens->word);
    }
    return true;
}
