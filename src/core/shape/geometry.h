// A geometry is built from the words and numbers of a `shape` message. It lies in the body's local
// frame, is immutable, and is shared by reference counting.
#pragma once

#include "core/polygon/budget.h"
#include "core/shape/grammar.h"
#include "core/shape/outline.h"

// A hull with more points than this also has an outline, so that queries can use its edge BVH.
enum { SMALL_HULL = 8 };

// A member of a circular list. A GeometryCache has one such list for each bucket.
typedef struct CacheLink {
    struct CacheLink *next;
} CacheLink;

// One block holds this header, then the tokens, the points and the outline. A world may have a
// million different boxes, so the header is kept small and a plain box or circle stores no tokens.
typedef struct Geometry {
    CacheLink cache_link; // Its `next` is NULL outside a cache.
    uint32_t hash;        // of the tokens, kept so that a cache can grow without reading them again
    uint32_t references;
    Form form;
    uint32_t token_count;
    uint16_t point_count;
    bool stores_tokens : 1;
    bool is_draft : 1;
    bool awaits_flattening : 1; // The points have room, but are not written yet.
    bool awaits_outline : 1;    // The same for the outline.
    // A hull is these points expanded by `radius`. There is one point, or two, or a strictly convex
    // loop of positive area that starts at its lowest y (then lowest x). FORM_OUTLINE has no points
    // and no radius.
    const Vector *stored_points; // Read these through geometry_points.
    double radius;
    const Outline *stored_outline; // Read this through geometry_outline.
    Bounds bounds;                 // These include the radius. They are all zero for FORM_EMPTY.
    double size;                   // The diagonal of the bounds.
    double bounding_radius;        // The bounding circle is centred on the centre of the bounds.
    double error;                  // How far the true outline may lie from this flattened one.
    // The form for solid contact is made at first use, and freed with the geometry.
    struct SolidShape *solid_shape;
} Geometry;

// An ellipse may change size at every step, and touch nothing or only other hulls. So its points
// and its outline are each written when they are first read, which allocates nothing and changes no
// result.
void geometry_flatten(const Geometry *geometry);
void geometry_write_outline(const Geometry *geometry);

static inline const Vector *geometry_points(const Geometry *geometry) {
    if (geometry->awaits_flattening) {
        geometry_flatten(geometry);
    }
    return geometry->stored_points;
}

// Returns NULL for a small hull.
static inline const Outline *geometry_outline(const Geometry *geometry) {
    if (geometry->awaits_outline) {
        geometry_write_outline(geometry);
    }
    return geometry->stored_outline;
}

static inline uint32_t geometry_edge_count(const Geometry *geometry) {
    return geometry->form == FORM_OUTLINE ? geometry->stored_outline->edge_count
                                          : geometry->point_count;
}

// A geometry at a pose.
typedef struct {
    const Geometry *geometry;
    // The struct is copied 16 bytes at a time, and a load that spans two such stores stalls.
    _Alignas(16) Transform transform;
} Placed;

static inline Placed placed_at(const Geometry *geometry, Pose pose) {
    return (Placed){geometry, transform_from_pose(pose)};
}

// Gives the tokens as they were given, with the keywords in static storage. Those of a plain box or
// circle are made on demand, and last only until the end of the enclosing block.
#define GEOMETRY_TOKENS(geometry)                                                                  \
    geometry_recall_tokens(geometry, (Token[MOST_UNSTORED_TOKENS]){{0}})
enum { MOST_UNSTORED_TOKENS = 3 };
const Token *geometry_recall_tokens(const Geometry *geometry, Token spare[MOST_UNSTORED_TOKENS]);

// Builds the geometry that the tokens describe, with one reference. Returns NULL on failure.
Geometry *geometry_build(const Token *tokens, size_t count, Problem *problem);

// The same, with the work charged to a budget.
Geometry *geometry_build_within(const Token *tokens, size_t count, BuildBudget *budget);

// Checks the tokens and keeps them, without building anything. The draft has FORM_EMPTY, and serves
// only to pass the tokens on. Returns NULL on failure.
Geometry *geometry_draft(const Token *tokens, size_t count, Problem *problem);

// Tests whether the geometry was built from exactly these tokens. The geometry may be NULL.
bool geometry_matches(const Geometry *geometry, const Token *tokens, size_t count);

static inline bool geometry_equal(const Geometry *a, const Geometry *b) {
    return a == b || geometry_matches(a, GEOMETRY_TOKENS(b), b->token_count);
}

// Both functions accept NULL.
Geometry *geometry_retain(Geometry *geometry);
void geometry_release(Geometry *geometry);

static inline bool geometry_is_hull(const Geometry *geometry) {
    return geometry->form != FORM_EMPTY && geometry->form != FORM_OUTLINE;
}
