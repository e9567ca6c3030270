// A GEOMETRY, built from the words and numbers of a `shape` message. It lies in the body's own
// frame, never changes, and is shared by counting references.
#pragma once

#include "core/base/problem.h"
#include "core/base/vector.h"
#include "core/shape/outline.h"

#include <stddef.h>
#include <stdint.h>

// One atom: a word, or a number when `word` is NULL.
typedef struct {
    const char *word;
    double number;
} Token;

// Which rule of depth applies follows from the form, so it is decided by the geometry as written.
typedef enum {
    FORM_EMPTY,   // no area left: hits nothing
    FORM_DISC,    // a circle, also moved or evenly scaled: a hull of one point
    FORM_BOX,     // an unmapped box: a hull whose half sizes are `bounds.high`
    FORM_HULL,    // any other box, ellipse, convex poly or two-point line, under any map
    FORM_OUTLINE, // everything else, even where the result happens to be convex
} Form;

// A hull of more points than this also has an outline, for the sake of its tree.
enum { SMALL_HULL = 8 };

typedef struct Geometry {
    uint32_t references;
    Form form;
    uint32_t point_count;
    uint32_t token_count;
    // A hull is these points thickened by `radius`: one point, two, or a strictly convex loop of
    // positive area that starts at its lowest y (then lowest x). Outlines have neither.
    const Vector *points;
    double radius;
    const Outline *outline;
    const Token *tokens; // as given, with the keywords in static storage
    Bounds bounds;       // the radius included; all zero when empty
    double size;         // the diagonal of the bounds
    double reach;        // the radius of a circle round the bounds' centre that holds it all
    double error;        // how far the true outline may lie from this one, curves being flattened

    // Its place in a GeometryCache. `cache_link` is the pointer that leads to it, or NULL.
    struct Geometry *next_cached;
    struct Geometry **cache_link;
} Geometry;

// A geometry at a pose.
typedef struct {
    const Geometry *geometry;
    // The struct is copied 16 bytes at a time, and a load that spans two such stores stalls.
    _Alignas(16) Transform transform;
} Placed;

static inline Placed placed_at(const Geometry *geometry, Pose pose) {
    return (Placed){geometry, transform_from_pose(pose)};
}

// Builds the one geometry that the tokens spell, with one reference. NULL on a problem.
Geometry *geometry_build(const Token *tokens, size_t count, Problem *problem);

// Whether the geometry was built from these very tokens, so that there is no need to rebuild.
bool geometry_matches(const Geometry *geometry, const Token *tokens, size_t count);

static inline bool geometry_equal(const Geometry *a, const Geometry *b) {
    return a == b || geometry_matches(a, b->tokens, b->token_count);
}

// Both accept NULL.
Geometry *geometry_retain(Geometry *geometry);
void geometry_release(Geometry *geometry);

double geometry_area(const Geometry *geometry);

// The centroid of the area; without area, of the strings; without those, of the points.
Vector geometry_centroid(const Geometry *geometry);

static inline bool geometry_is_hull(const Geometry *geometry) {
    return geometry->form != FORM_EMPTY && geometry->form != FORM_OUTLINE;
}
