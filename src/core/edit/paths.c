// Walks a geometry's tokens for its paths, and rewrites the tokens with some points changed. A soft
// selection falls off along the path by smoothstep.
#include "core/edit/paths.h"

#include "core/base/affine.h"
#include "core/shape/grammar.h"

// A fill and its stroke may have been rounded to Pd's precision under different maps.
#define COINCIDENT_FRACTION 1e-5

// A soft selection reaches at least this many radii of a handle, and stops at any longer edge.
enum { SOFT_REACH = 6 };

// The reach grows with the drag, so that a long pull makes a bulge and not a spike.
#define REACH_PER_DRAG 1.5

static Vector unmap_direction(Affine map, Vector direction) {
    Vector adjugate = {map.d * direction.x - map.c * direction.y,
                       map.a * direction.y - map.b * direction.x};
    return vector_scale(adjugate, 1 / affine_determinant(map));
}

// Reading

static bool add_path(EditPaths *paths, const Part *part, EditPath path) {
    uint32_t count = part->point_count;
    if (!ARRAY_RESERVE(&paths->points, paths->points.count + count)) {
        return false;
    }
    bool is_line = part->kind == PART_LINE;
    path.repeats_first =
        is_line && count > 3 && vector_equal(part_point(part, 0), part_point(part, count - 1));
    path.run = (Contour){(uint32_t)paths->points.count, count - path.repeats_first,
                         is_line ? path.repeats_first : count > 2};
    path.points_at = path.count_at + (is_line ? 2 : 1);
    for (uint32_t i = 0; i < path.run.count; i++) {
        ARRAY_APPEND(&paths->points, affine_apply(path.map, part_point(part, i)));
    }
    return path.run.count == 0 || ARRAY_PUSH(&paths->list, path);
}

static bool add_loops(EditPaths *paths, const Token *tokens, const Part *part, Affine map) {
    const Token *next = part->loops;
    EditPath path = {.map = map, .loops_at = (size_t)(part->loops - tokens) - 1};
    for (uint32_t i = 0; i < part->loop_count; i++) {
        Part loop = part_read_loop(next);
        path.count_at = (size_t)(next - tokens);
        if (!add_path(paths, &loop, path)) {
            return false;
        }
        next = loop.rest;
    }
    return true;
}

// The recursion is as deep as the geometry's nesting, which is limited.
static bool add_part(EditPaths *paths, const Token *tokens, const Token *start, Affine map) {
    Part part = part_read(start);
    map = affine_compose(map, part.map);
    // No drag could be mapped back into a part that is flattened.
    if (affine_determinant(map) == 0) {
        return true;
    }
    if (part.kind == PART_POLY || part.kind == PART_LINE) {
        return add_path(paths, &part,
                        (EditPath){.map = map, .count_at = (size_t)(start - tokens) + 1});
    }
    if (part.kind == PART_LOOPS) {
        return add_loops(paths, tokens, &part, map);
    }
    const Token *child = part.rest;
    for (uint32_t i = 0; i < part.child_count; i++, child = part_skip(child)) {
        if (!add_part(paths, tokens, child, map)) {
            return false;
        }
    }
    return true;
}

bool paths_read(EditPaths *paths, const Geometry *geometry, Problem *problem) {
    const Token *tokens = GEOMETRY_TOKENS(geometry);
    paths->geometry = geometry;
    paths->list.count = 0;
    paths->points.count = 0;
    paths->weld = COINCIDENT_FRACTION * geometry->size;
    return add_part(paths, tokens, tokens, affine_identity()) || FAIL_MEMORY(problem);
}

bool paths_have_point(const EditPaths *paths, Vector point) {
    for (size_t i = 0; i < paths->points.count; i++) {
        if (paths_coincide(paths, paths->points.items[i], point)) {
            return true;
        }
    }
    return false;
}

void paths_free(EditPaths *paths) {
    ARRAY_FREE(&paths->list);
    ARRAY_FREE(&paths->points);
    ARRAY_FREE(&paths->changes);
    ARRAY_FREE(&paths->tokens);
}

// Rewriting

// Reserves all the memory that a rewrite can need. At most, every edge is split.
static bool begin_changes(EditPaths *paths, Problem *problem) {
    size_t count = paths->points.count;
    if (!ARRAY_RESERVE(&paths->changes, count) ||
        !ARRAY_RESERVE(&paths->tokens, paths->geometry->token_count + 2 * count)) {
        return FAIL_MEMORY(problem);
    }
    for (size_t i = 0; i < count; i++) {
        paths->changes.items[i] = (PointChange){0};
    }
    return true;
}

static void copy_tokens(EditPaths *paths, const Token *tokens, size_t from, size_t to) {
    for (size_t i = from; i < to; i++) {
        ARRAY_APPEND(&paths->tokens, tokens[i]);
    }
}

static Vector point_at(const Token *coordinates, size_t index) {
    return (Vector){coordinates[2 * index].number, coordinates[2 * index + 1].number};
}

static void write_point(EditPaths *paths, Vector point) {
    ARRAY_APPEND(&paths->tokens, (Token){NULL, point.x});
    ARRAY_APPEND(&paths->tokens, (Token){NULL, point.y});
}

// The points that are not changed keep every digit. Returns the number of points written.
static size_t write_points(EditPaths *paths, const EditPath *path, const Token *coordinates) {
    size_t start = paths->tokens.count;
    for (uint32_t i = 0; i < path->run.count; i++) {
        PointChange change = paths->changes.items[path->run.first + i];
        Vector point = point_at(coordinates, i);
        if (!change.is_removed) {
            write_point(paths, vector_add(point, unmap_direction(path->map, change.shift)));
        }
        if (change.splits_edge) {
            Vector next = point_at(coordinates, (i + 1) % path->run.count);
            write_point(paths, vector_midpoint(point, next));
        }
    }
    if (path->repeats_first) {
        write_point(paths, point_at(paths->tokens.items + start, 0));
    }
    return (paths->tokens.count - start) / 2;
}

static Geometry *build_changed(EditPaths *paths, Problem *problem) {
    const Token *tokens = GEOMETRY_TOKENS(paths->geometry);
    size_t done = 0;
    paths->tokens.count = 0;
    for (size_t i = 0; i < paths->list.count; i++) {
        const EditPath *path = &paths->list.items[i];
        copy_tokens(paths, tokens, done, path->count_at);
        size_t count_at = paths->tokens.count;
        copy_tokens(paths, tokens, path->count_at, path->points_at);
        size_t count = write_points(paths, path, tokens + path->points_at);
        paths->tokens.items[count_at].number = (double)count;
        // A loop that is removed is the only change, so its K is still where it was.
        if (count == 0) {
            paths->tokens.count = count_at;
            paths->tokens.items[path->loops_at].number--;
        }
        done = path->points_at + 2 * (size_t)tokens[path->count_at].number;
    }
    copy_tokens(paths, tokens, done, paths->geometry->token_count);
    return geometry_build(paths->tokens.items, paths->tokens.count, problem);
}

// Moving

// Steps to the next or the previous point, and returns the distance, or INFINITY at an end.
static double step_along(const EditPaths *paths, const EditPath *path, uint32_t *index,
                         bool is_forward) {
    uint32_t count = path->run.count;
    uint32_t next = (*index + (is_forward ? 1 : count - 1)) % count;
    uint32_t edge = is_forward ? *index : next;
    if (edge >= path_edge_count(path)) {
        return INFINITY;
    }
    *index = next;
    return vector_length(edge_direction(path_edge(paths, path, edge)));
}

static bool is_on_curve(const EditPaths *paths, const EditPath *path, uint32_t index,
                        double radius) {
    int run = 0;
    for (int side = 0; side < 2; side++) {
        uint32_t at = index;
        while (run < DENSE_RUN && step_along(paths, path, &at, side) < DENSE_EDGE * radius) {
            run++;
        }
    }
    return run == DENSE_RUN && path_edge_count(path) >= DENSE_RUN;
}

// The closing edge is left out, so that a fill and its open stroke have one length.
static double open_length(const EditPaths *paths, const EditPath *path) {
    double length = 0;
    for (uint32_t i = 0; i + 1 < path->run.count; i++) {
        length += vector_length(edge_direction(path_edge(paths, path, i)));
    }
    return length;
}

static void take_neighbors(EditPaths *paths, const EditPath *path, uint32_t index, Vector shift,
                           double radius) {
    double wanted = greater(SOFT_REACH * radius, REACH_PER_DRAG * vector_length(shift));
    double reach = lesser(wanted, open_length(paths, path) / 4);
    for (int side = 0; side < 2; side++) {
        uint32_t at = index;
        double distance = 0;
        for (uint32_t i = 1; i < path->run.count; i++) {
            double step = step_along(paths, path, &at, side);
            distance += step;
            if (step > SOFT_REACH * radius || distance >= reach) {
                break;
            }
            double nearness = 1 - distance / reach;
            paths->changes.items[path->run.first + at].shift =
                vector_scale(shift, nearness * nearness * (3 - 2 * nearness));
        }
    }
}

// Points that lie under one handle, as in a tightly rounded corner, move as one.
static void take_cluster(EditPaths *paths, const EditPath *path, uint32_t index, Vector shift,
                         double radius) {
    double reach = lesser(radius / 2, open_length(paths, path) / 8);
    for (int side = 0; side < 2; side++) {
        uint32_t at = index;
        double distance = step_along(paths, path, &at, side);
        for (uint32_t i = 1; i < path->run.count && distance < reach; i++) {
            paths->changes.items[path->run.first + at].shift = shift;
            distance += step_along(paths, path, &at, side);
        }
    }
}

Geometry *paths_move_point(EditPaths *paths, Vector point, Vector shift, double radius,
                           Problem *problem) {
    if (!begin_changes(paths, problem)) {
        return NULL;
    }
    for (size_t i = 0; i < paths->list.count; i++) {
        const EditPath *path = &paths->list.items[i];
        bool is_first = true;
        for (uint32_t at = 0; at < path->run.count; at++) {
            if (!paths_coincide(paths, paths->points.items[path->run.first + at], point)) {
                continue;
            }
            if (is_first && is_on_curve(paths, path, at, radius)) {
                take_neighbors(paths, path, at, shift, radius);
            } else if (is_first) {
                take_cluster(paths, path, at, shift, radius);
            }
            is_first = false;
            paths->changes.items[path->run.first + at].shift = shift;
        }
    }
    return build_changed(paths, problem);
}

// Adding and removing

static bool runs_along(const EditPaths *paths, Edge a, Edge b) {
    return paths_coincide(paths, a.from, b.from) && paths_coincide(paths, a.to, b.to);
}

Geometry *paths_split_edge(EditPaths *paths, Edge edge, Problem *problem) {
    if (!begin_changes(paths, problem)) {
        return NULL;
    }
    for (size_t i = 0; i < paths->list.count; i++) {
        const EditPath *path = &paths->list.items[i];
        for (uint32_t at = 0; at < path_edge_count(path); at++) {
            Edge own = path_edge(paths, path, at);
            paths->changes.items[path->run.first + at].splits_edge =
                runs_along(paths, own, edge) || runs_along(paths, own, (Edge){edge.to, edge.from});
        }
    }
    return build_changed(paths, problem);
}

// Returns the number of points that it marked.
static uint32_t mark_removed(EditPaths *paths, const EditPath *path, Vector point) {
    uint32_t count = 0;
    for (uint32_t at = path->run.first; at < path->run.first + path->run.count; at++) {
        paths->changes.items[at].is_removed = paths_coincide(paths, paths->points.items[at], point);
        count += paths->changes.items[at].is_removed;
    }
    return count;
}

Geometry *paths_remove_point(EditPaths *paths, Vector point, Problem *problem) {
    if (!begin_changes(paths, problem)) {
        return NULL;
    }
    const EditPath *too_short = NULL;
    size_t paths_changed = 0;
    for (size_t i = 0; i < paths->list.count; i++) {
        const EditPath *path = &paths->list.items[i];
        uint32_t count = mark_removed(paths, path, point);
        paths_changed += count > 0;
        if (count > 0 && path->run.count - count < (path->run.is_loop ? 3U : 2U)) {
            too_short = path;
        }
    }
    if (too_short && (paths_changed > 1 || too_short->loops_at == 0 ||
                      GEOMETRY_TOKENS(paths->geometry)[too_short->loops_at].number < 2)) {
        problem_describe(problem, "too few points would be left: to delete the whole body, click "
                                  "it away from its points first");
        return NULL;
    }
    for (uint32_t i = 0; too_short && i < too_short->run.count; i++) {
        paths->changes.items[too_short->run.first + i].is_removed = true;
    }
    return build_changed(paths, problem);
}
