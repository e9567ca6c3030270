#include "core/polygon/boolean.h"

#include "core/polygon/noding.h"
#include "core/polygon/sweep_line.h"

typedef enum {
    ROLE_NONE,     // inside the area, or outside and no string, or already written
    ROLE_FORWARD,  // on the boundary, with the area on its left
    ROLE_BACKWARD, // on the boundary, with the area on its right
    ROLE_STRING,
} Role;

typedef struct {
    int32_t winding_above;
    Role role;
    // The link that follows, in a loop; in a string, those at its `from` and at its `to`.
    uint32_t next[2];
} Course;

typedef struct {
    const PlanarGraph *mesh;
    int32_t least_winding;
    Course *courses; // one for each link
    ARRAY(LatticePoint) path;
    Contours *figure;
} Tracer;

static bool is_inside(const Tracer *tracer, int32_t winding) {
    return tracer->least_winding == ANY_WINDING ? winding != 0 : winding >= tracer->least_winding;
}

static Role role_of(const Tracer *tracer, GraphEdge link, int32_t winding_below) {
    bool below = is_inside(tracer, winding_below);
    bool above = is_inside(tracer, winding_below + link.weight);
    if (below != above) {
        return above ? ROLE_FORWARD : ROLE_BACKWARD;
    }
    return link.is_string && !below ? ROLE_STRING : ROLE_NONE;
}

// The links round a stop, turning left from straight down.
static uint32_t link_round(const SweepEvent *stop, size_t place) {
    size_t count = stop->starting_count + stop->ending_count;
    return place < stop->starting_count ? stop->starting[place] : stop->ending[count - 1 - place];
}

// A loop leaves by its leftmost turn, so areas that touch at a point get a loop each. Returns
// whether any loop passes.
static bool connect_loops(const Tracer *tracer, const SweepEvent *stop) {
    size_t count = stop->starting_count + stop->ending_count;
    uint32_t leaving = NO_INDEX;
    for (int lap = 0; lap < 2; lap++) {
        for (size_t place = 0; place < count; place++) {
            uint32_t link = link_round(stop, place);
            Course *course = &tracer->courses[link];
            if (course->role == (place < stop->starting_count ? ROLE_FORWARD : ROLE_BACKWARD)) {
                leaving = link;
            } else if (course->role == ROLE_FORWARD || course->role == ROLE_BACKWARD) {
                course->next[0] = leaving;
            }
        }
    }
    return leaving != NO_INDEX;
}

// Ties the strings that meet in twos. Returns whether there are any.
static bool connect_strings(const Tracer *tracer, const SweepEvent *stop) {
    uint32_t *loose_end = NULL;
    uint32_t last = NO_INDEX;
    for (size_t place = 0; place < stop->starting_count + stop->ending_count; place++) {
        uint32_t link = link_round(stop, place);
        if (tracer->courses[link].role != ROLE_STRING) {
            continue;
        }
        uint32_t *end = &tracer->courses[link].next[place >= stop->starting_count];
        if (loose_end) {
            *loose_end = link;
            *end = last;
        }
        loose_end = loose_end ? NULL : end;
        last = link;
    }
    return last != NO_INDEX;
}

static bool classify(void *context, const SweepEvent *stop) {
    Tracer *tracer = context;
    const PlanarGraph *mesh = tracer->mesh;
    int32_t winding =
        stop->link_below == NO_INDEX ? 0 : tracer->courses[stop->link_below].winding_above;
    bool is_covered = is_inside(tracer, winding);
    for (size_t place = 0; place < stop->starting_count; place++) {
        GraphEdge link = mesh->links.items[stop->starting[place]];
        tracer->courses[stop->starting[place]] =
            (Course){winding + link.weight, role_of(tracer, link, winding), {NO_INDEX, NO_INDEX}};
        winding += link.weight;
    }
    is_covered |= connect_loops(tracer, stop);
    is_covered |= connect_strings(tracer, stop);
    if (is_covered || !mesh->vertices.items[stop->vertex].is_on_string) {
        return true;
    }
    Vector dot = lattice_point(mesh->lattice, graph_point(mesh, stop->vertex));
    return budget_allocated(mesh->budget, contours_add(tracer->figure, &dot, 1, false));
}

// Writes the path without the points that it runs straight through.
static bool write_path(Tracer *tracer, bool is_loop) {
    const LatticePoint *spots = tracer->path.items;
    size_t count = tracer->path.count;
    Points *points = &tracer->figure->points;
    if (!ARRAY_RESERVE(points, points->count + count)) {
        return false;
    }
    for (size_t index = 0; index < count; index++) {
        LatticePoint before = spots[index > 0 ? index - 1 : count - 1];
        LatticePoint after = spots[index + 1 < count ? index + 1 : 0];
        bool is_end = !is_loop && (index == 0 || index + 1 == count);
        if (is_end || lattice_side(before, spots[index], after) != 0) {
            ARRAY_APPEND(points, lattice_point(tracer->mesh->lattice, spots[index]));
        }
    }
    tracer->path.count = 0;
    return contours_end(tracer->figure, is_loop);
}

static bool write_loop(Tracer *tracer, uint32_t index) {
    const PlanarGraph *mesh = tracer->mesh;
    for (; tracer->courses[index].role != ROLE_NONE; index = tracer->courses[index].next[0]) {
        GraphEdge link = mesh->links.items[index];
        bool is_forward = tracer->courses[index].role == ROLE_FORWARD;
        ARRAY_APPEND(&tracer->path, graph_point(mesh, is_forward ? link.from : link.to));
        tracer->courses[index].role = ROLE_NONE;
    }
    return write_path(tracer, true);
}

static bool write_string(Tracer *tracer, uint32_t index, uint32_t vertex) {
    const PlanarGraph *mesh = tracer->mesh;
    ARRAY_APPEND(&tracer->path, graph_point(mesh, vertex));
    while (index != NO_INDEX && tracer->courses[index].role == ROLE_STRING) {
        GraphEdge link = mesh->links.items[index];
        bool is_forward = link.from == vertex;
        vertex = is_forward ? link.to : link.from;
        ARRAY_APPEND(&tracer->path, graph_point(mesh, vertex));
        tracer->courses[index].role = ROLE_NONE;
        index = tracer->courses[index].next[is_forward];
    }
    return write_path(tracer, false);
}

// Open strings must start at an end, so closed ones wait until those are all written.
static bool write_strokes(Tracer *tracer) {
    const PlanarGraph *mesh = tracer->mesh;
    bool written = true;
    for (uint32_t index = 0; written && index < mesh->links.count; index++) {
        Course course = tracer->courses[index];
        GraphEdge link = mesh->links.items[index];
        if (course.role == ROLE_FORWARD || course.role == ROLE_BACKWARD) {
            written = write_loop(tracer, index);
        } else if (course.role == ROLE_STRING && course.next[0] == NO_INDEX) {
            written = write_string(tracer, index, link.from);
        } else if (course.role == ROLE_STRING && course.next[1] == NO_INDEX) {
            written = write_string(tracer, index, link.to);
        }
    }
    for (uint32_t index = 0; written && index < mesh->links.count; index++) {
        if (tracer->courses[index].role == ROLE_STRING) {
            written = write_string(tracer, index, mesh->links.items[index].from);
        }
    }
    return written;
}

static bool trace(const PlanarGraph *mesh, int32_t least_winding, Contours *figure) {
    size_t room = mesh->links.count + 1;
    Tracer tracer = {mesh, least_winding, calloc(room, sizeof(Course)), {0}, figure};
    contours_clear(figure);
    bool traced =
        budget_allocated(mesh->budget, tracer.courses && ARRAY_RESERVE(&tracer.path, room)) &&
        sweep_line_run(mesh, classify, &tracer) &&
        budget_allocated(mesh->budget, write_strokes(&tracer));
    free(tracer.courses);
    ARRAY_FREE(&tracer.path);
    return traced;
}

bool boolean_resolve(Contours *figure, int32_t least_winding, Lattice *lattice,
                     BuildBudget *budget) {
    PlanarGraph mesh;
    bool resolved = graph_from_contours(&mesh, figure, lattice, budget) &&
                    noding_split_edges(&mesh) && trace(&mesh, least_winding, figure);
    graph_free(&mesh);
    return resolved;
}
