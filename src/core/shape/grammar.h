// The GEOMETRY grammar. Tokens are checked once, and can then be read as a tree of parts.
#pragma once

#include "core/base/affine.h"
#include "core/base/problem.h"

#include <stddef.h>
#include <stdint.h>

// One atom: a word, or a number when `word` is NULL.
typedef struct {
    const char *word;
    double number;
} Token;

// The form selects how penetration depth is defined, so it depends on how the geometry was written
// and not on what the result looks like.
typedef enum {
    FORM_EMPTY,   // Nothing is left of the shape, so it never collides.
    FORM_DISC,    // A circle, perhaps moved or uniformly scaled, stored as a hull of one point.
    FORM_BOX,     // An unmapped box, stored as a hull. Its half sizes are `bounds.high`.
    FORM_HULL,    // Any other box, ellipse, convex poly or two-point line, under any map.
    FORM_OUTLINE, // Everything else, even if the result happens to be convex.
} Form;

typedef enum {
    PART_BOX,
    PART_CIRCLE,
    PART_ELLIPSE,
    PART_POLY,
    PART_LINE,
    PART_LOOPS,
    PART_OR,
    PART_AND,
    PART_CUT,
    PART_MAP,
} PartKind;

// One node of the tree, which points into the tokens. A box, circle or ellipse has one point, which
// is its centre.
typedef struct {
    PartKind kind;
    uint32_t point_count; // For `loops`, the points of all its loops.
    uint32_t child_count;
    uint32_t loop_count; // The K of `loops`, and otherwise 0.
    bool is_even_odd;    // The RULE of `loops`.
    Vector radii;        // The half sizes, or a line's radius twice. Never negative.
    Affine map;          // The identity, unless the part is a `map`.
    const Token *points; // The coordinates of a `poly` or `line`.
    const Token *loops;  // The first N of `loops`, for part_read_loop.
    const Token *rest;   // The first child, or else the token that follows the part.
} Part;

// Checks that the tokens describe exactly one geometry within the limits on numbers, points and
// nesting. It allocates nothing. The functions below need tokens that have passed this check.
bool grammar_check(const Token *tokens, size_t count, Problem *problem);

// Returns a copy of the keyword that has static storage.
const char *grammar_keyword(const char *word);

const char *grammar_word(PartKind kind);

Part part_read(const Token *tokens);

// Reads the first part that is not a `map`, and composes the maps before it into `map`.
Part part_read_through_maps(const Token *tokens, Affine *map);

// Reads one loop of `loops`, from its N, as if it were a `poly`. Its `rest` is the next loop.
Part part_read_loop(const Token *loop);

// Returns the first token after the part that starts at `tokens`.
const Token *part_skip(const Token *tokens);

// Returns bounds that contain the mapped part. They are tight for a leaf, and empty (low above
// high) for an `and` of disjoint parts.
Bounds part_bounds(const Token *tokens, Affine map);

// Returns a point of any leaf but `loops`, whose points belong to its loops.
static inline Vector part_point(const Part *part, size_t index) {
    if (!part->points) {
        return (Vector){0, 0};
    }
    return (Vector){part->points[2 * index].number, part->points[2 * index + 1].number};
}

// Returns the linear map that takes the unit circle to the part's mapped circle or ellipse. For a
// box it takes the square from -1 to 1 to the mapped box.
static inline Affine part_axes(const Part *part, Affine map) {
    Vector radii = part->radii;
    return (Affine){map.a * radii.x, map.b * radii.x, map.c * radii.y, map.d * radii.y, {0, 0}};
}
