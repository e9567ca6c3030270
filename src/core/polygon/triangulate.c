#include "core/polygon/triangulate.h"

#include "core/polygon/noding.h"
#include "core/polygon/sweep_line.h"

enum { DOWN, UP };

typedef struct {
    uint32_t vertex;
    uint32_t neighbor[2];
} Corner;

// Behind the scanning line, each stretch of area has a front: the corners between the link under
// it and the link over it, left of which everything is already triangles.
typedef struct {
    int32_t winding;
    uint32_t end[2];
    uint32_t newest;
} Front;

typedef struct {
    const PlanarGraph *mesh;
    Front *front_above; // for each link
    ARRAY(Corner) corners;
    Points *triangles;
} Cutter;

static uint32_t add_corner(Cutter *cutter, uint32_t vertex) {
    ARRAY_APPEND(&cutter->corners, (Corner){vertex, {NO_INDEX, NO_INDEX}});
    return (uint32_t)cutter->corners.count - 1;
}

// Cuts off each triangle that the vertex sees from one end of the front, then becomes that end.
static void advance(Cutter *cutter, Front *front, int side, uint32_t vertex) {
    if (front->winding == 0) {
        return;
    }
    const PlanarGraph *mesh = cutter->mesh;
    Corner *corners = cutter->corners.items;
    uint32_t end = front->end[side];
    for (; end != front->end[!side]; end = corners[end].neighbor[!side]) {
        LatticePoint outer = graph_point(mesh, corners[end].vertex);
        LatticePoint inner = graph_point(mesh, corners[corners[end].neighbor[!side]].vertex);
        LatticePoint spots[] = {side == DOWN ? outer : inner, graph_point(mesh, vertex),
                                side == DOWN ? inner : outer};
        if (lattice_side(spots[0], spots[1], spots[2]) <= 0) {
            break;
        }
        for (size_t index = 0; index < COUNT_OF(spots); index++) {
            ARRAY_APPEND(cutter->triangles, lattice_point(mesh->lattice, spots[index]));
        }
    }
    front->newest = add_corner(cutter, vertex);
    front->end[side] = front->newest;
    corners[front->newest].neighbor[!side] = end;
    corners[end].neighbor[side] = front->newest;
}

// Parts a front at its newest corner, which any vertex ahead of it can see. Returns the upper part.
static Front split_front(Cutter *cutter, Front *lower) {
    Front upper = *lower;
    if (lower->winding == 0) {
        return upper;
    }
    Corner *corners = cutter->corners.items;
    upper.end[DOWN] = add_corner(cutter, corners[lower->newest].vertex);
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

// Both fronts have just advanced to the same vertex.
static void merge_fronts(Cutter *cutter, Front *lower, Front upper) {
    if (lower->winding == 0) {
        return;
    }
    Corner *corners = cutter->corners.items;
    uint32_t above = corners[upper.end[DOWN]].neighbor[UP];
    corners[lower->end[UP]].neighbor[UP] = above;
    corners[above].neighbor[DOWN] = lower->end[UP];
    lower->end[UP] = upper.end[UP];
}

static void open_fronts(Cutter *cutter, const SweepEvent *stop, int32_t winding) {
    for (size_t place = 0; place + 1 < stop->starting_count; place++) {
        uint32_t link = stop->starting[place];
        uint32_t corner = add_corner(cutter, stop->vertex);
        winding += cutter->mesh->links.items[link].weight;
        cutter->front_above[link] = (Front){winding, {corner, corner}, corner};
    }
}

static bool cut_at(void *context, const SweepEvent *stop) {
    Cutter *cutter = context;
    if (stop->ending_count + stop->starting_count == 0) {
        return true;
    }
    Front outside = {0};
    Front *lower = stop->link_below == NO_INDEX ? &outside : &cutter->front_above[stop->link_below];
    Front upper = stop->ending_count > 0 ? cutter->front_above[stop->ending[stop->ending_count - 1]]
                                         : split_front(cutter, lower);
    advance(cutter, lower, UP, stop->vertex);
    advance(cutter, &upper, DOWN, stop->vertex);
    for (size_t place = 0; place + 1 < stop->ending_count; place++) {
        advance(cutter, &cutter->front_above[stop->ending[place]], DOWN, stop->vertex);
    }
    if (stop->starting_count == 0) {
        merge_fronts(cutter, lower, upper);
    } else {
        open_fronts(cutter, stop, lower->winding);
        cutter->front_above[stop->starting[stop->starting_count - 1]] = upper;
    }
    return true;
}

// A stop makes at most one corner for each of its links, and one more if it splits a front. A plane
// graph has fewer than two triangles for each vertex.
static bool cut_mesh(const PlanarGraph *mesh, Points *triangles) {
    size_t links = mesh->links.count;
    size_t vertices = mesh->vertices.count;
    Cutter cutter = {mesh, calloc(links + 1, sizeof(Front)), {0}, triangles};
    bool reserved = cutter.front_above && ARRAY_RESERVE(&cutter.corners, 2 * (links + vertices)) &&
                    ARRAY_RESERVE(triangles, triangles->count + 6 * vertices);
    bool is_cut = budget_allocated(mesh->budget, reserved) && sweep_line_run(mesh, cut_at, &cutter);
    free(cutter.front_above);
    ARRAY_FREE(&cutter.corners);
    return is_cut;
}

bool triangulate(const Contours *figure, Points *triangles, BuildBudget *budget) {
    Contours loops = {0};
    bool is_cut = budget_allocated(budget, contours_append(&loops, figure, APPEND_LOOPS));
    if (is_cut && loops.points.count > 0) {
        Lattice lattice = lattice_over(points_bounds(loops.points.items, loops.points.count), 0);
        PlanarGraph mesh;
        is_cut = graph_from_contours(&mesh, &loops, &lattice, budget) &&
                 noding_split_edges(&mesh) && cut_mesh(&mesh, triangles);
        graph_free(&mesh);
    }
    contours_free(&loops);
    return is_cut;
}
