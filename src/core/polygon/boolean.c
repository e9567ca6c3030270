// Polygon booleans by winding number. The contours are noded, a plane sweep finds the winding
// number on each side of every edge, and the edges between inside and outside are joined into
// loops. If no edges meet, each loop is instead kept, reversed or dropped whole, by the winding
// numbers on its two sides, which ray casting finds.
#include "core/polygon/boolean.h"

#include "core/polygon/clearance.h"
#include "core/polygon/noding.h"

#include <assert.h>
#include <string.h>

enum { POINT_WORK = 8 };

// With more loops than this, the sweep is quicker than casting a ray from each against the others.
enum { MOST_CAST_LOOPS = 16 };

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
    bool has_polylines;
    EdgeLabel *labels; // There is one for each edge.
    ARRAY(LatticePoint) path;
    Contours *contours;
} Tracer;

static bool winding_is_inside(int32_t winding, int32_t least_winding) {
    if (least_winding == ODD_WINDING) {
        return winding % 2 != 0;
    }
    return least_winding == ANY_WINDING ? winding != 0 : winding >= least_winding;
}

static bool is_inside(const Tracer *tracer, int32_t winding) {
    return winding_is_inside(winding, tracer->least_winding);
}

// It has no branches, since the roles cannot be predicted.
static EdgeRole role_of(const Tracer *tracer, GraphEdge edge, int32_t winding_below) {
    static const EdgeRole roles[2][2] = {{ROLE_NONE, ROLE_FORWARD}, {ROLE_BACKWARD, ROLE_NONE}};
    bool below = is_inside(tracer, winding_below);
    bool above = is_inside(tracer, winding_below + edge.weight);
    return edge.is_polyline && !below && !above ? ROLE_POLYLINE : roles[below][above];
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
    // Incoming and outgoing edges alternate, so at most one comes before the first outgoing one.
    uint32_t first_leaving;
    uint32_t *waiting = &first_leaving;
    for (size_t place = 0; place < count; place++) {
        uint32_t edge = edge_around(event, place);
        EdgeLabel *label = &tracer->labels[edge];
        bool is_boundary = (label->role == ROLE_FORWARD) | (label->role == ROLE_BACKWARD);
        bool leaves = label->role == (place < event->starting_count ? ROLE_FORWARD : ROLE_BACKWARD);
        bool arrives = is_boundary & !leaves;
        waiting = (arrives & (leaving == NO_INDEX)) ? &label->next[0] : waiting;
        label->next[0] = arrives ? leaving : label->next[0];
        leaving = leaves ? edge : leaving;
    }
    *waiting = leaving;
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
    is_covered |= tracer->has_polylines && connect_polylines(tracer, event);
    if (is_covered || !graph->vertices.items[event->vertex].is_on_polyline) {
        return true;
    }
    Vector point = lattice_point(graph->lattice, graph_point(graph, event->vertex));
    return budget_allocated(graph->budget, contours_add(tracer->contours, &point, 1, false));
}

// Adds a contour, leaving out collinear points. A loop may start at any of its points.
static bool write_points(const Lattice *lattice, const LatticePoint *points, Contour shape,
                         Contours *contours) {
    if (!ARRAY_RESERVE(&contours->points, contours->points.count + shape.count)) {
        return false;
    }
    Lattice frame = *lattice;
    Vector *written = contours->points.items + contours->points.count;
    uint32_t place = shape.first;
    LatticePoint before = points[place > 0 ? place - 1 : shape.count - 1];
    for (uint32_t index = 0; index < shape.count; index++) {
        LatticePoint point = points[place];
        place = place + 1 < shape.count ? place + 1 : 0;
        bool is_end = !shape.is_loop && (index == 0 || place == 0);
        *written = lattice_point(&frame, point);
        written += is_end || lattice_side(before, point, points[place]) != 0;
        before = point;
    }
    contours->points.count = (size_t)(written - contours->points.items);
    return contours_end(contours, shape.is_loop);
}

static bool write_path(Tracer *tracer, uint32_t start, bool is_loop) {
    Contour shape = {start, (uint32_t)tracer->path.count, is_loop};
    tracer->path.count = 0;
    return write_points(tracer->graph->lattice, tracer->path.items, shape, tracer->contours);
}

// Adds all the points of a boundary edge but its last. Returns which of them starts the straight
// part that came first in the input.
static uint32_t follow_edge(Tracer *tracer, uint32_t index) {
    const PlanarGraph *graph = tracer->graph;
    GraphEdge edge = graph->edges.items[index];
    bool is_forward = tracer->labels[index].role == ROLE_FORWARD;
    if (!graph_edge_is_chain(edge)) {
        ARRAY_APPEND(&tracer->path, graph_point(graph, is_forward ? edge.from : edge.to));
        return 0;
    }
    const LatticePoint *first = graph->path_points + (is_forward ? edge.path_from : edge.path_to);
    const LatticePoint *last = graph->path_points + (is_forward ? edge.path_to : edge.path_from);
    for (const LatticePoint *point = first; point != last; point += first < last ? 1 : -1) {
        ARRAY_APPEND(&tracer->path, *point);
    }
    return first < last ? 0 : (uint32_t)(first - last - 1);
}

// A loop starts with its first edge in the input, since places along an outline count from there.
static bool write_loop(Tracer *tracer, uint32_t first) {
    uint32_t start = 0;
    for (uint32_t index = first; tracer->labels[index].role != ROLE_NONE;
         index = tracer->labels[index].next[0]) {
        uint32_t earliest = follow_edge(tracer, index);
        start = index == first ? earliest : start;
        assert(tracer->labels[index].next[0] != NO_INDEX);
        tracer->labels[index].role = ROLE_NONE;
    }
    return write_path(tracer, start, true);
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
    return write_path(tracer, 0, false);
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

static bool resolve_by_sweep(const LatticePaths *paths, int32_t least_winding, Lattice *lattice,
                             BuildBudget *budget, Contours *contours) {
    PlanarGraph graph;
    Tracer tracer = {&graph, least_winding, .contours = contours};
    for (size_t index = 0; index < paths->list.count; index++) {
        tracer.has_polylines |= !paths->list.items[index].is_loop;
    }
    bool traced = noding_build_graph(&graph, paths, lattice, budget);
    ARRAY(EdgeLabel) labels = {0};
    SCRATCH_BORROW(budget->scratch, &labels);
    size_t room = graph.edges.count + paths->points.count + 1;
    traced = traced && budget_allocated(budget, ARRAY_RESERVE(&labels, graph.edges.count + 1) &&
                                                    ARRAY_RESERVE(&tracer.path, room));
    if (traced) {
        tracer.labels = memset(labels.items, 0, graph.edges.count * sizeof(EdgeLabel));
        traced = graph_sweep(&graph, classify, &tracer) &&
                 budget_allocated(budget, write_contours(&tracer));
    }
    SCRATCH_RETURN(budget->scratch, &labels);
    ARRAY_FREE(&tracer.path);
    graph_free(&graph);
    return traced;
}

// Returns 1 if the loop's inside is on its left, and otherwise -1. The sum may wrap round on the
// way, but twice the area fits in 63 bits.
static int32_t turn_of(const LatticePoint *points, uint32_t count) {
    uint64_t doubled = 0;
    for (uint32_t index = 2; index < count; index++) {
        doubled += (uint64_t)lattice_side(points[0], points[index - 1], points[index]);
    }
    return doubled >> 63 ? -1 : 1;
}

static int32_t winding_round(const LatticePoint *loop, uint32_t count, LatticePoint point) {
    int32_t winding = 0;
    for (uint32_t index = 0; index < count; index++) {
        bool rises = loop[index + 1].y > point.y;
        if (rises != (loop[index].y > point.y) &&
            rises == (lattice_side(loop[index], loop[index + 1], point) > 0)) {
            winding += rises ? 1 : -1;
        }
    }
    return winding;
}

// Returns 1 to keep a loop that meets no other, -1 to reverse it, and 0 to drop it.
static int32_t fate_of_loop(const LatticePaths *paths, size_t index, int32_t least_winding) {
    const LatticePoint *points = paths->points.items;
    Contour own = paths->list.items[index];
    int32_t outside = 0;
    for (size_t other = 0; other < paths->list.count; other++) {
        Contour loop = paths->list.items[other];
        if (other != index) {
            outside += winding_round(points + loop.first, loop.count, points[own.first]);
        }
    }
    int32_t turn = turn_of(points + own.first, own.count);
    return turn * (winding_is_inside(outside + turn, least_winding) -
                   winding_is_inside(outside, least_winding));
}

// The first point stays in place, so the first edge comes to be the last.
static void reverse_loop(LatticePoint *points, uint32_t count) {
    for (uint32_t low = 1, high = count - 1; low < high; low++, high--) {
        LatticePoint swapped = points[low];
        points[low] = points[high];
        points[high] = swapped;
    }
}

static bool resolve_by_rays(LatticePaths *paths, int32_t least_winding, const Lattice *lattice,
                            Contours *contours) {
    size_t count = paths->list.count;
    int32_t fates[MOST_CAST_LOOPS];
    for (size_t index = 0; index < count; index++) {
        // A sliver may have collapsed on the lattice.
        bool has_area = paths->list.items[index].count >= 3;
        fates[index] = has_area ? fate_of_loop(paths, index, least_winding) : 0;
    }
    bool written = true;
    for (size_t index = 0; written && index < count; index++) {
        Contour loop = paths->list.items[index];
        LatticePoint *points = paths->points.items + loop.first;
        if (fates[index] < 0) {
            reverse_loop(points, loop.count);
        }
        loop.first = fates[index] < 0 ? loop.count - 1 : 0;
        written = fates[index] == 0 || write_points(lattice, points, loop, contours);
    }
    return written;
}

static bool are_few_and_clear(const LatticePaths *paths) {
    bool are_clear = paths->list.count <= MOST_CAST_LOOPS;
    for (size_t index = 0; are_clear && index < paths->list.count; index++) {
        Contour loop = paths->list.items[index];
        are_clear = !memchr(paths->is_clear + loop.first, false, loop.count);
    }
    return are_clear;
}

bool boolean_resolve(Contours *contours, int32_t least_winding, Lattice *lattice,
                     BuildBudget *budget) {
    assert(least_winding >= ODD_WINDING);
    LatticePaths paths;
    bool resolved = budget_allocated(budget, lattice_snap_contours(lattice, contours, &paths)) &&
                    budget_spend(budget, contours->points.count * POINT_WORK) &&
                    clearance_mark(&paths, lattice, budget);
    if (resolved) {
        contours_clear(contours);
        resolved = are_few_and_clear(&paths)
                       ? budget_allocated(budget,
                                          resolve_by_rays(&paths, least_winding, lattice, contours))
                       : resolve_by_sweep(&paths, least_winding, lattice, budget, contours);
    }
    lattice_paths_free(&paths);
    return resolved;
}
