// The GEOMETRY grammar: checking tokens, then reading checked ones as a tree of parts.
#pragma once

#include "core/shape/geometry.h"

typedef enum {
    PART_BOX,
    PART_CIRCLE,
    PART_ELLIPSE,
    PART_POLY,
    PART_LINE,
    PART_OR,
    PART_AND,
    PART_CUT,
    PART_MAP,
} PartKind;

// A view of some tokens. A box, circle or ellipse has one point, its centre.
typedef struct {
    PartKind kind;
    uint32_t point_count;
    uint32_t child_count;
    Vector radii;        // half sizes, or a line's radius twice; never negative
    Affine map;          // the identity, except for a map
    const Token *points; // of a poly or line
    const Token *rest;   // the first child, or else whatever follows the part
} Part;

// Whether the tokens spell exactly one geometry within the limits on numbers, points and nesting.
// Allocates nothing. Everything below takes tokens that have passed.
bool grammar_check(const Token *tokens, size_t count, Problem *problem);

// The same word, in static storage.
const char *grammar_keyword(const char *word);

Part part_read(const Token *tokens);

// The first token after the part that starts at `tokens`.
const Token *part_skip(const Token *tokens);

// Bounds that hold the mapped part: tight for a leaf, and with low above high for an `and` whose
// parts lie apart.
Bounds part_bounds(const Token *tokens, Affine map);

static inline Vector part_point(const Part *part, size_t index) {
    if (!part->points) {
        return (Vector){0, 0};
    }
    return (Vector){part->points[2 * index].number, part->points[2 * index + 1].number};
}

// The map that takes the unit circle (for a box, the square from -1 to 1) to the part's own, about
// the origin.
static inline Affine part_axes(const Part *part, Affine map) {
    Vector radii = part->radii;
    return (Affine){map.a * radii.x, map.b * radii.x, map.c * radii.y, map.d * radii.y, {0, 0}};
}
