// Monotone triangulation in a single plane sweep. The area is divided into monotone pieces and
// triangulated at the same time.
#include "core/polygon/triangulate.h"

#include "core/polygon/noding.h"

#include <assert.h>

enum { DOWN, UP };

typedef struct {
    uint32_t vertex;
    uint32_t neighbor[2];
} Corner;

// Each interval of the sweep line that lies inside the area has a front. This is the chain of
// corners from the edge below the interval to the edge above it. Everything to the left of the
// front is already triangulated.
typedef struct {
    int32_t winding;
    uint32_t end[2];
    uint32_t newest;
} Front;

typedef struct {
    const PlanarGraph *graph;
    Front *front_above; // There is one for each edge.
    ARRAY(Corner) corners;
    Points *triangles;
} Triangulator;

static uint32_t add_corner(Triangulator *triangulator, uint32_t vertex) {
    ARRAY_APPEND(&triangulator->corners, (Corner){vertex, {NO_INDEX, NO_INDEX}});
    return (uint32_t)triangulator->corners.count - 1;
}

// Emits each triangle that the vertex can see from one end of the front, then makes the vertex that
// end.
static void advance(Triangulator *triangulator, Front *front, int side, uint32_t vertex) {
    if (front->winding == 0) {
        return;
    }
    const PlanarGraph *graph = triangulator->graph;
    Corner *corners = triangulator->corners.items;
    uint32_t end = front->end[side];
    for (; end != front->end[!side]; end = corners[end].neighbor[!side]) {
        LatticePoint outer = graph_point(graph, corners[end].vertex);
        LatticePoint inner = graph_point(graph, corners[corners[end].neighbor[!side]].vertex);
        LatticePoint triangle[] = {side == DOWN ? outer : inner, graph_point(graph, vertex),
                                   side == DOWN ? inner : outer};
        if (lattice_side(triangle[0], triangle[1], triangle[2]) <= 0) {
            break;
        }
        for (size_t index = 0; index < COUNT_OF(triangle); index++) {
            ARRAY_APPEND(triangulator->triangles, lattice_point(graph->lattice, triangle[index]));
        }
    }
    front->newest = add_corner(triangulator, vertex);
    front->end[side] = front->newest;
    corners[front->newest].neighbor[!side] = end;
    corners[end].neighbor[side] = front->newest;
}

// Handles a split vertex by dividing the front at its newest corner, which is visible from any
// vertex ahead of it. Returns the upper part.
static Front split_front(Triangulator *triangulator, Front *lower) {
    Front upper = *lower;
    if (lower->winding == 0) {
        return upper;
    }
    Corner *corners = triangulator->corners.items;
    upper.end[DOWN] = add_corner(triangulator, corners[lower->newest].vertex);
    if (lower->newest == lower->end[UP]) {
        upper.end[UP] = upper.end[DOWN];
    } else {
        uint32_t above = corners[lower->newest].neighbor[UP];
        corners[upper.end[DOWN]].neighbor[UP] = above;
        corners[above].neighbor[DOWN] = upper.end[DOWN];
    }
    lower->end[UP] = lower->newest;
    return upper;
}

// Handles a merge vertex, to which both fronts have just advanced.
static void merge_fronts(Triangulator *triangulator, Front *lower, Front upper) {
    if (lower->winding == 0) {
        return;
    }
    assert(triangulator->corners.items[lower->end[UP]].vertex ==
           triangulator->corners.items[upper.end[DOWN]].vertex);
    Corner *corners = triangulator->corners.items;
    uint32_t above = corners[upper.end[DOWN]].neighbor[UP];
    corners[lower->end[UP]].neighbor[UP] = above;
    corners[above].neighbor[DOWN] = lower->end[UP];
    lower->end[UP] = upper.end[UP];
}

static void open_fronts(Triangulator *triangulator, const SweepEvent *event, int32_t winding) {
    for (size_t place = 0; place + 1 < event->starting_count; place++) {
        uint32_t edge = event->starting[place];
        uint32_t corner = add_corner(triangulator, event->vertex);
        winding += triangulator->graph->edges.items[edge].weight;
        triangulator->front_above[edge] = (Front){winding, {corner, corner}, corner};
    }
}

static bool triangulate_event(void *context, const SweepEvent *event) {
    Triangulator *triangulator = context;
    if (event->ending_count + event->starting_count == 0) {
        return true;
    }
    Front outside = {0};
    Front *lower =
        event->edge_below == NO_INDEX ? &outside : &triangulator->front_above[event->edge_below];
    Front upper = event->ending_count > 0
                      ? triangulator->front_above[event->ending[event->ending_count - 1]]
                      : split_front(triangulator, lower);
    advance(triangulator, lower, UP, event->vertex);
    advance(triangulator, &upper, DOWN, event->vertex);
    for (size_t place = 0; place + 1 < event->ending_count; place++) {
        advance(triangulator, &triangulator->front_above[event->ending[place]], DOWN,
                event->vertex);
    }
    if (event->starting_count == 0) {
        merge_fronts(triangulator, lower, upper);
    } else {
        open_fronts(triangulator, event, lower->winding);
        triangulator->front_above[event->starting[event->starting_count - 1]] = upper;
    }
    return true;
}

// The reserved sizes suffice because an event adds at most one corner for each of its edges, plus
// one for a split, and a planar graph has fewer than two triangles for each vertex.
static bool triangulate_graph(const PlanarGraph *graph, Points *triangles) {
    size_t edges = graph->edges.count;
    size_t vertices = graph->vertices.count;
    Triangulator triangulator = {graph, calloc(edges + 1, sizeof(Front)), {0}, triangles};
    bool reserved = triangulator.front_above &&
                    ARRAY_RESERVE(&triangulator.corners, 2 * (edges + vertices)) &&
                    ARRAY_RESERVE(triangles, triangles->count + 6 * vertices);
    bool succeeded = budget_allocated(graph->budget, reserved) &&
                     graph_sweep(graph, triangulate_event, &triangulator);
    free(triangulator.front_above);
    ARRAY_FREE(&triangulator.corners);
    return succeeded;
}

bool triangulate(const Contours *contours, Points *triangles, BuildBudget *budget) {
    Contours loops = {0};
    bool succeeded = budget_allocated(budget, contours_append(&loops, contours, APPEND_LOOPS));
    if (succeeded && loops.points.count > 0) {
        Lattice lattice = lattice_over(points_bounds(loops.points.items, loops.points.count), 0);
        LatticePaths paths;
        PlanarGraph graph = {.budget = budget};
        succeeded = budget_allocated(budget, lattice_snap_contours(&lattice, &loops, &paths)) &&
                    noding_build_graph(&graph, &paths, &lattice, budget) &&
                    triangulate_graph(&graph, triangles);
        graph_free(&graph);
        lattice_paths_free(&paths);
    }
    contours_free(&loops);
    return succeeded;
}
