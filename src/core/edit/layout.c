// Places a frame with eight size handles and a turn handle round a body, and handles on its paths.
#include "core/edit/layout.h"

#include "core/edit/transform.h"

// These lengths are in radii of a handle.
#define FRAME_MARGIN 2.0    // The frame stands this far off a body's points, to be reachable.
#define LEAST_HALF 1.5      // A small body can still be grabbed between its size handles.
#define STEM_LENGTH 3.5     // This leads from the frame to the turn handle.
#define TURN_RADIUS 1.25    // The turn handle is larger than the others.
#define SPLITTABLE_EDGE 3.0 // A shorter edge has no room for a handle at its middle.

// Past this many points, only a sample is shown, so that drawing stays quick.
enum { MOST_SHOWN = 2048 };

static const Vector SIDES[] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                               {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};

enum { SIDE_COUNT = COUNT_OF(SIDES), FRAME_GRIPS = SIDE_COUNT + 6 };

static void add_grip(Layout *layout, HandleKind kind, Vector from, Vector to) {
    ARRAY_APPEND(&layout->grips, (Grip){.kind = kind, .place = {from, to}});
}

static Vector frame_point(Bounds frame, Vector side) {
    Vector half = bounds_half(frame);
    return vector_add(bounds_center(frame), (Vector){side.x * half.x, side.y * half.y});
}

static Bounds frame_of(const Layout *layout) {
    double radius = layout->request.radius;
    Bounds bounds = layout->request.shape.geometry->bounds;
    bool has_points = layout->paths.points.count > 0 && !layout->request.is_rigid;
    Vector half = bounds_half(bounds_grow(bounds, has_points ? FRAME_MARGIN * radius : 0));
    return bounds_around(bounds_center(bounds), (Vector){greater(half.x, LEAST_HALF * radius),
                                                         greater(half.y, LEAST_HALF * radius)});
}

static bool is_in_view(const LayoutRequest *request, Vector local) {
    Vector point = transform_apply(transform_from_pose(request->shape.pose), local);
    return vector_is_zero(bounds_offset(request->view_area, torus_wrap(&request->torus, point)));
}

// The stem stands on the top of the frame, or else on the first side where its end is in view.
static Edge turn_stem(const LayoutRequest *request, Bounds frame) {
    Edge stem = {0};
    for (int i = 0; i <= SIDE_COUNT; i += 2) {
        Vector side = SIDES[i % SIDE_COUNT];
        stem.from = frame_point(frame, side);
        stem.to = vector_add_scaled(stem.from, side, STEM_LENGTH * request->radius);
        if (is_in_view(request, stem.to)) {
            break;
        }
    }
    return stem;
}

static void add_frame(Layout *layout) {
    Bounds frame = frame_of(layout);
    Edge stem = turn_stem(&layout->request, frame);
    for (int i = 1; i < SIDE_COUNT; i += 2) {
        add_grip(layout, HANDLE_GUIDE, frame_point(frame, SIDES[i]),
                 frame_point(frame, SIDES[(i + 2) % SIDE_COUNT]));
    }
    add_grip(layout, HANDLE_GUIDE, stem.from, stem.to);
    add_grip(layout, HANDLE_TURN, stem.to, stem.to);
    Vector extent = bounds_extent(stretched_bounds(layout->request.shape.geometry));
    for (int i = 0; i < SIDE_COUNT && !layout->request.is_rigid; i++) {
        Vector place = frame_point(frame, SIDES[i]);
        if (vector_dot(vector_absolute(SIDES[i]), extent) > 0) {
            ARRAY_APPEND(&layout->grips, (Grip){HANDLE_SIZE, {place, place}, SIDES[i], false});
        }
    }
}

static double distance_between(Vector a, Vector b) {
    return vector_length(vector_subtract(a, b));
}

// Each edge adds at most two grips.
static void add_edges(Layout *layout, const EditPath *path) {
    double radius = layout->request.radius;
    Vector guide_start = layout->paths.points.items[path->run.first];
    for (uint32_t i = 0; i < path_edge_count(path); i++) {
        Edge edge = path_edge(&layout->paths, path, i);
        if (distance_between(edge.from, edge.to) >= SPLITTABLE_EDGE * radius) {
            add_grip(layout, HANDLE_MIDPOINT, edge.from, edge.to);
        }
        // Edges that are too short to see share a guide.
        if (distance_between(guide_start, edge.to) >= radius / 2 ||
            i + 1 == path_edge_count(path)) {
            add_grip(layout, HANDLE_GUIDE, guide_start, edge.to);
            guide_start = edge.to;
        }
    }
}

static void add_points(Layout *layout, const EditPath *path, size_t stride) {
    const Vector *points = layout->paths.points.items + path->run.first;
    double spacing = DENSE_EDGE * layout->request.radius;
    Vector last_shown = points[0];
    for (uint32_t i = 0; i < path->run.count; i++) {
        bool is_last = i + 1 == path->run.count;
        bool is_end = i == 0 || (is_last && !path->run.is_loop);
        bool starts_long_edge = distance_between(points[i], points[is_last ? 0 : i + 1]) >= spacing;
        bool is_shown = is_end || starts_long_edge || path->run.count < DENSE_RUN ||
                        distance_between(points[i], last_shown) >= spacing;
        is_shown = is_shown && (path->run.first + i) % stride == 0;
        last_shown = is_shown ? points[i] : last_shown;
        ARRAY_APPEND(&layout->grips,
                     (Grip){HANDLE_POINT, {points[i], points[i]}, .is_hidden = !is_shown});
    }
}

bool layout_build(Layout *layout, LayoutRequest request, Problem *problem) {
    EditPaths *paths = &layout->paths;
    layout->request = request;
    layout->grips.count = 0;
    if (!paths_read(paths, request.shape.geometry, problem)) {
        return false;
    }
    if (!ARRAY_RESERVE(&layout->grips, FRAME_GRIPS + 3 * paths->points.count)) {
        return FAIL_MEMORY(problem);
    }
    add_frame(layout);
    size_t stride = 1 + paths->points.count / MOST_SHOWN;
    for (size_t i = 0; i < paths->list.count && !request.is_rigid; i++) {
        if (stride == 1) {
            add_edges(layout, &paths->list.items[i]);
        }
        add_points(layout, &paths->list.items[i], stride);
    }
    return true;
}

static const Grip *nearest_grip(const Layout *layout, Vector point, HandleKind one,
                                HandleKind other) {
    const LayoutRequest *request = &layout->request;
    Transform transform = transform_from_pose(request->shape.pose);
    const Grip *nearest = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < layout->grips.count; i++) {
        const Grip *grip = &layout->grips.items[i];
        Vector offset = vector_subtract(point, transform_apply(transform, grip_position(grip)));
        double distance = vector_length(torus_shortest(&request->torus, offset));
        double reach = request->radius * (grip->kind == HANDLE_TURN ? TURN_RADIUS : 1);
        if ((grip->kind == one || grip->kind == other) && distance <= reach && distance < least) {
            nearest = grip;
            least = distance;
        }
    }
    return nearest;
}

const Grip *layout_pick(const Layout *layout, Vector point) {
    const Grip *on_path = nearest_grip(layout, point, HANDLE_POINT, HANDLE_MIDPOINT);
    return on_path ? on_path : nearest_grip(layout, point, HANDLE_SIZE, HANDLE_TURN);
}

bool layout_list(const Layout *layout, const Vector *selected_point, Handles *handles) {
    Transform transform = transform_from_pose(layout->request.shape.pose);
    if (!ARRAY_RESERVE(handles, handles->count + layout->grips.count + 1)) {
        return false;
    }
    for (HandleKind kind = HANDLE_GUIDE; kind <= HANDLE_POINT; kind++) {
        for (size_t i = 0; i < layout->grips.count; i++) {
            const Grip *grip = &layout->grips.items[i];
            Vector middle = grip_position(grip);
            Edge place = kind == HANDLE_GUIDE ? grip->place : (Edge){middle, middle};
            if (grip->kind == kind && !grip->is_hidden) {
                ARRAY_APPEND(handles, (Handle){kind, edge_placed(transform, place)});
            }
        }
    }
    if (selected_point && paths_have_point(&layout->paths, *selected_point)) {
        Edge place = edge_placed(transform, (Edge){*selected_point, *selected_point});
        ARRAY_APPEND(handles, (Handle){HANDLE_SELECTED_POINT, place});
    }
    return true;
}

void layout_free(Layout *layout) {
    paths_free(&layout->paths);
    ARRAY_FREE(&layout->grips);
}
