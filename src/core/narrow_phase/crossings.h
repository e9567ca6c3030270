// Finds every place where a segment crosses the outline of a shape, or the path of a `line`, on the
// plane or on a torus.
#pragma once

#include "core/base/work_budget.h"
#include "core/narrow_phase/pair.h"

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
