// Ray casting: where a ray first hits a shape, and every place where it crosses one.
#pragma once

#include "core/base/work_budget.h"
#include "core/narrow_phase/pair.h"

// On a hit, `contact` holds the wrapped point and the shape's outward normal. Its gap is the
// distance along the ray, which is 0 if the ray starts inside.
bool ray_cast(Placed shape, Vector from, Vector to, const Torus *torus, ContactPoint *contact);

// Fails when the ray would cross more than LIMIT_COPIES copies of the area.
bool ray_check(Vector from, Vector to, const Torus *torus, Problem *problem);

// Finds every place where a segment crosses the outline of a shape, or the path of a `line`, on the
// plane or on a torus.

typedef struct {
    double distance; // from the start of the segment
    Vector normal;   // out of the area or, for a path, toward the start of the segment
    double along;
} OutlineCrossing;

// Returns false to end the search.
typedef bool (*CrossingCallback)(void *context, OutlineCrossing crossing);

typedef struct {
    Edge segment; // must pass ray_check
    const Torus *torus;
    WorkBudget *budget; // in edges visited
    CrossingCallback on_crossing;
    void *context;
} CrossingQuery;

// Crossings of one shape that are no further apart than this are the same place.
double crossings_tolerance(Placed shape, Edge segment);

// Reports the crossings in no particular order, and one place perhaps more than once. A corner that
// lies on the segment counts. Returns false if the callback or the budget ended the search.
bool crossings_find(const CrossingQuery *query, Placed shape);
