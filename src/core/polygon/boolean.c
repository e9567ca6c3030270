// Polygon booleans by winding number. The contours are noded, a plane sweep finds the winding
// number on each side of every edge, and the edges between inside and outside are joined into
// loops.
#include "core/polygon/boolean.h"

#include "core/polygon/noding.h"
#include "core/polygon/simple_loops.h"
#include "core/polygon/sweep_line.h"

#include <assert.h>

enum { SHORTCUT_WORK = 20 };

typedef enum {
    ROLE_NONE,     // It is not part of the result, or has already been written.
    ROLE_FORWARD,  // It is on the boundary, with the area on its left.
    ROLE_BACKWARD, // It is on the boundary, with the area on its right.
    ROLE_POLYLINE,
} EdgeRole;

typedef struct {
    int32_t winding_above;
    EdgeRole role;
    // In a loop, next[0] is the following edge. In a polyline, next[0] and next[1] are the
    // neighbours at `from` and at `to`.
    uint32_t next[2];
} EdgeLabel;

typedef struct {
    const PlanarGraph *graph;
    int32_t least_winding;
    EdgeLabel *labels; // There is one for each edge.
    ARRAY(LatticePoint) path;
    Contours *contours;
} Tracer;

static bool is_inside(const Tracer *tracer, int32_t winding) {
    return winding_is_inside(winding, tracer->least_winding);
}

static EdgeRole role_of(const Tracer *tracer, GraphEdge edge, int32_t winding_below) {
    bool below = is_inside(tracer, winding_below);
    bool above = is_inside(tracer, winding_below + edge.weight);
    if (below != above) {
        return above ? ROLE_FORWARD : ROLE_BACKWARD;
    }
    return edge.is_polyline && !below ? ROLE_POLYLINE : ROLE_NONE;
}

// Returns one of the edges at an event, counting anticlockwise from straight down.
static uint32_t edge_around(const SweepEvent *event, size_t place) {
    size_t count = event->starting_count + event->ending_count;
    return place < event->starting_count ? event->starting[place]
                                         : event->ending[count - 1 - place];
}

// Connects each incoming boundary edge to the outgoing edge that turns furthest left, so that areas
// which touch at a point get separate loops. Returns whether any loop passes the vertex.
static bool connect_loops(const Tracer *tracer, const SweepEvent *event) {
    size_t count = event->starting_count + event->ending_count;
    uint32_t leaving = NO_INDEX;
    for (int lap = 0; lap < 2; lap++) {
        for (size_t place = 0; place < count; place++) {
            uint32_t edge = edge_around(event, place);
            EdgeLabel *label = &tracer->labels[edge];
            if (label->role == (place < event->starting_count ? ROLE_FORWARD : ROLE_BACKWARD)) {
                leaving = edge;
            } else if (label->role == ROLE_FORWARD || label->role == ROLE_BACKWARD) {
                label->next[0] = leaving;
            }
        }
    }
    return leaving != NO_INDEX;
}

// Connects the polyline edges at a vertex in pairs. Returns whether there are any.
static bool connect_polylines(const Tracer *tracer, const SweepEvent *event) {
    uint32_t *loose_end = NULL;
    uint32_t last = NO_INDEX;
    for (size_t place = 0; place < event->starting_count + event->ending_count; place++) {
        uint32_t edge = edge_around(event, place);
        if (tracer->labels[edge].role != ROLE_POLYLINE) {
            continue;
        }
        uint32_t *end = &tracer->labels[edge].next[place >= event->starting_count];
        if (loose_end) {
            *loose_end = edge;
            *end = last;
        }
        loose_end = loose_end ? NULL : end;
        last = edge;
    }
    return last != NO_INDEX;
}

static bool classify(void *context, const SweepEvent *event) {
    Tracer *tracer = context;
    const PlanarGraph *graph = tracer->graph;
    int32_t winding =
        event->edge_below == NO_INDEX ? 0 : tracer->labels[event->edge_below].winding_above;
    bool is_covered = is_inside(tracer, winding);
    for (size_t place = 0; place < event->starting_count; place++) {
        GraphEdge edge = graph->edges.items[event->starting[place]];
        tracer->labels[event->starting[place]] = (EdgeLabel){
            winding + edge.weight, role_of(tracer, edge, winding), {NO_INDEX, NO_INDEX}};
        winding += edge.weight;
    }
    is_covered |= connect_loops(tracer, event);
    is_covered |= connect_polylines(tracer, event);
    if (is_covered || !graph->vertices.items[event->vertex].is_on_polyline) {
        return true;
    }
    Vector point = lattice_point(graph->lattice, graph_point(graph, event->vertex));
    return budget_allocated(graph->budget, contours_add(tracer->contours, &point, 1, false));
}

// Writes the path as a contour, leaving out collinear points.
static bool write_path(Tracer *tracer, bool is_loop) {
    const LatticePoint *path = tracer->path.items;
    size_t count = tracer->path.count;
    Points *points = &tracer->contours->points;
    if (!ARRAY_RESERVE(points, points->count + count)) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        LatticePoint before = path[index > 0 ? index - 1 : count - 1];
        LatticePoint after = path[index + 1 < count ? index + 1 : 0];
        bool is_end = !is_loop && (index == 0 || index + 1 == count);
        if (is_end || lattice_side(before, path[index], after) != 0) {
            ARRAY_APPEND(points, lattice_point(tracer->graph->lattice, path[index]));
        }
    }
    tracer->path.count = 0;
    return contours_end(tracer->contours, is_loop);
}

static bool write_loop(Tracer *tracer, uint32_t index) {
    const PlanarGraph *graph = tracer->graph;
    for (; tracer->labels[index].role != ROLE_NONE; index = tracer->labels[index].next[0]) {
        GraphEdge edge = graph->edges.items[index];
        bool is_forward = tracer->labels[index].role == ROLE_FORWARD;
        ARRAY_APPEND(&tracer->path, graph_point(graph, is_forward ? edge.from : edge.to));
        assert(tracer->labels[index].next[0] != NO_INDEX);
        tracer->labels[index].role = ROLE_NONE;
    }
    return write_path(tracer, true);
}

static bool write_polyline(Tracer *tracer, uint32_t index, uint32_t vertex) {
    const PlanarGraph *graph = tracer->graph;
    ARRAY_APPEND(&tracer->path, graph_point(graph, vertex));
    while (index != NO_INDEX && tracer->labels[index].role == ROLE_POLYLINE) {
        GraphEdge edge = graph->edges.items[index];
        bool is_forward = edge.from == vertex;
        vertex = is_forward ? edge.to : edge.from;
        ARRAY_APPEND(&tracer->path, graph_point(graph, vertex));
        tracer->labels[index].role = ROLE_NONE;
        index = tracer->labels[index].next[is_forward];
    }
    return write_path(tracer, false);
}

// An open polyline must be written from one of its ends, so closed polylines are written last.
static bool write_contours(Tracer *tracer) {
    const PlanarGraph *graph = tracer->graph;
    bool written = true;
    for (uint32_t index = 0; written && index < graph->edges.count; index++) {
        EdgeLabel label = tracer->labels[index];
        GraphEdge edge = graph->edges.items[index];
        if (label.role == ROLE_FORWARD || label.role == ROLE_BACKWARD) {
            written = write_loop(tracer, index);
        } else if (label.role == ROLE_POLYLINE && label.next[0] == NO_INDEX) {
            written = write_polyline(tracer, index, edge.from);
        } else if (label.role == ROLE_POLYLINE && label.next[1] == NO_INDEX) {
            written = write_polyline(tracer, index, edge.to);
        }
    }
    for (uint32_t index = 0; written && index < graph->edges.count; index++) {
        if (tracer->labels[index].role == ROLE_POLYLINE) {
            written = write_polyline(tracer, index, graph->edges.items[index].from);
        }
    }
    return written;
}

static bool trace(const PlanarGraph *graph, int32_t least_winding, Contours *contours) {
    size_t room = graph->edges.count + 1;
    Tracer tracer = {graph, least_winding, calloc(room, sizeof(EdgeLabel)), {0}, contours};
    contours_clear(contours);
    bool traced =
        budget_allocated(graph->budget, tracer.labels && ARRAY_RESERVE(&tracer.path, room)) &&
        sweep_line_run(graph, classify, &tracer) &&
        budget_allocated(graph->budget, write_contours(&tracer));
    free(tracer.labels);
    ARRAY_FREE(&tracer.path);
    return traced;
}

bool boolean_resolve(Contours *contours, int32_t least_winding, Lattice *lattice,
                     BuildBudget *budget) {
    assert(least_winding >= ODD_WINDING);
    bool is_simple = false;
    if (!budget_spend(budget, contours->points.count * SHORTCUT_WORK) ||
        !budget_allocated(budget,
                          simple_loops_resolve(contours, least_winding, lattice, &is_simple))) {
        return false;
    }
    if (is_simple) {
        return true;
    }
    PlanarGraph graph;
    bool resolved = graph_from_contours(&graph, contours, lattice, budget) &&
                    noding_split_edges(&graph) && trace(&graph, least_winding, contours);
    graph_free(&graph);
    return resolved;
}
