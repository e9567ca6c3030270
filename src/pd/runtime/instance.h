// The state that all the library's objects in one Pd instance share.
#pragma once

#include "core/shape/geometry_cache.h"
#include "pd/runtime/draft_queue.h"
#include "pd/runtime/shape_owners.h"

// The struct itself lasts as long as the Pd instance, as a symbol does.
typedef struct {
    t_pd pd;
    size_t user_count;
    GeometryCache geometries;
    ARRAY(Token) tokens; // scratch space for the geometry being read
    ShapeIds ids;
    ShapeSources sources;
    struct NamedWorld *open_worlds; // a linked list, newest first
    struct Trace *traces;           // a linked list of every [shape.trace]
    DraftQueue drafts;
    bool has_search_path; // the library's folder has been added to it
    bool is_loading;      // the output under way was caused by a -pos flag, as its patch loads
} Instance;

void instance_setup(void);

// Returns the current Pd instance's state, or NULL when memory runs out.
Instance *instance_acquire(void);

// Releasing the last user empties the geometry cache.
void instance_release(Instance *instance);
