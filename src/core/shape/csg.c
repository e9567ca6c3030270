#include "core/shape/csg.h"

#include "core/polygon/boolean.h"
#include "core/shape/hull.h"
#include "core/shape/projection.h"
#include "core/shape/stroke.h"

// For a curve much larger than the result, of which an `and` or a `cut` uses a little.
enum { MOST_SEGMENTS = 4 * FINE_SEGMENTS };

// Maps are pushed down to the leaves, so all parts share one lattice.
typedef struct {
    Lattice lattice;
    BuildBudget *budget;
    int segments;
    double size;
    double error;
} Builder;

// A union in the making: loops that wind at least once round its area, and its strings.
typedef struct {
    Contours figure;
    bool wants_strings; // `and` and `cut` work on areas alone
    bool is_resolved;   // it is a true boundary already
} Cover;

static bool add_part(Builder *builder, const Token *tokens, Affine map, Cover *cover);

static double weld_distance(const Builder *builder) {
    return builder->lattice.weld * builder->lattice.step;
}

static bool resolve(Builder *builder, Contours *figure, int32_t least_winding) {
    return boolean_resolve(figure, least_winding, &builder->lattice, builder->budget);
}

static bool add_resolved(Builder *builder, const Contours *resolved, Cover *cover) {
    cover->is_resolved = cover->figure.points.count == 0;
    return budget_allocated(builder->budget, contours_append(&cover->figure, resolved, APPEND_ALL));
}

static bool add_string(Builder *builder, const Points *path, bool is_closed, Contours *figure) {
    bool added = contours_add_points(figure, path->items, path->count) &&
                 contours_add(figure, path->items, is_closed ? 1 : 0, false);
    return budget_allocated(builder->budget, added);
}

static Ellipse oval_of(Builder *builder, const Part *part, Affine map) {
    Ellipse oval = ellipse_from_axes(part_axes(part, map), builder->segments);
    if (builder->segments == SEGMENTS_TO_COLLIDE) {
        // Not quite 8, so that no round proportion falls on the step between two counts.
        double share = sqrt(7.99) * oval.longest / greater(builder->size, LEAST_SIZE);
        double wanted = clamp(FINE_SEGMENTS * sqrt(share), 1, MOST_SEGMENTS);
        oval.segments = 8 * (int)ceil(wanted / 8);
    }
    builder->error = greater(builder->error, ellipse_error(&oval));
    return oval;
}

static bool is_sliver(const Builder *builder, const Points *loop) {
    double perimeter = 0;
    for (size_t index = 0; index < loop->count; index++) {
        Vector before = loop->items[index > 0 ? index - 1 : loop->count - 1];
        perimeter += vector_length(vector_subtract(loop->items[index], before));
    }
    return 2 * fabs(loop_area(loop->items, loop->count)) <= perimeter * weld_distance(builder);
}

// A whole part never vanishes for being thin or small: it becomes a string or a dot.
static bool add_convex(Builder *builder, Points *loop, Cover *cover) {
    if (is_sliver(builder, loop)) {
        return !cover->wants_strings || add_string(builder, loop, true, &cover->figure);
    }
    if (loop_area(loop->items, loop->count) < 0) {
        points_reverse(loop->items, loop->count);
    }
    return budget_allocated(builder->budget,
                            contours_add(&cover->figure, loop->items, loop->count, true));
}

static bool add_ellipse(Builder *builder, const Part *part, Affine map, Cover *cover) {
    Ellipse oval = oval_of(builder, part, map);
    if (oval.longest <= weld_distance(builder)) {
        builder->error = greater(builder->error, oval.longest);
        return !cover->wants_strings ||
               budget_allocated(builder->budget,
                                contours_add(&cover->figure, &map.offset, 1, false));
    }
    Contours own = {0};
    bool added = budget_trace(builder->budget, (size_t)oval.segments) &&
                 budget_allocated(builder->budget, ellipse_add_whole(&oval, map.offset, &own)) &&
                 add_convex(builder, &own.points, cover);
    contours_free(&own);
    return added;
}

static bool add_poly(Builder *builder, const Points *loop, Cover *cover) {
    Contours own = {0};
    bool added =
        budget_allocated(builder->budget, contours_add(&own, loop->items, loop->count, true)) &&
        resolve(builder, &own, ANY_WINDING);
    if (added && own.points.count == 0 && cover->wants_strings) {
        added = add_string(builder, loop, true, &own) && resolve(builder, &own, ANY_WINDING);
    }
    added = added && add_resolved(builder, &own, cover);
    contours_free(&own);
    return added;
}

static void drop_repeats(Points *path) {
    size_t count = 1;
    for (size_t index = 1; index < path->count; index++) {
        Vector step = vector_subtract(path->items[index], path->items[count - 1]);
        if (vector_dot(step, step) > LEAST_SIZE * LEAST_SIZE) {
            path->items[count++] = path->items[index];
        }
    }
    path->count = count;
}

static bool add_line(Builder *builder, const Part *part, Affine map, Points *path, Cover *cover) {
    Ellipse oval = oval_of(builder, part, map);
    double weld = weld_distance(builder);
    drop_repeats(path);
    if (oval.longest <= weld) {
        // A string on its own may cross itself as it likes.
        cover->is_resolved = cover->figure.points.count == 0;
        builder->error = greater(builder->error, oval.longest);
    } else if (!stroke_path(path, &oval, &cover->figure, &builder->lattice, builder->budget)) {
        return false;
    }
    return oval.shortest > weld || !cover->wants_strings ||
           (budget_trace(builder->budget, path->count) &&
            add_string(builder, path, false, &cover->figure));
}

static bool add_listed(Builder *builder, const Part *part, Affine map, Cover *cover) {
    Points points = {0};
    bool added = budget_allocated(builder->budget, hull_written_points(part, map, &points));
    if (added && part->kind == PART_LINE) {
        added = add_line(builder, part, map, &points, cover);
    } else if (added) {
        added = budget_trace(builder->budget, points.count) &&
                (part->kind == PART_BOX ? add_convex(builder, &points, cover)
                                        : add_poly(builder, &points, cover));
    }
    ARRAY_FREE(&points);
    return added;
}

static bool winds_once(const Token *tokens) {
    Part part = part_read(tokens);
    if (part.kind == PART_MAP) {
        return winds_once(part.rest);
    }
    return part.kind != PART_OR && part.kind != PART_LINE;
}

// Adds a part's area with a winding number of exactly 1 or, to cut it away, of -1 or less.
static bool add_operand(Builder *builder, const Token *tokens, Affine map, bool is_cut_away,
                        Contours *figure) {
    Cover own = {0};
    Appended how = is_cut_away ? APPEND_LOOPS_REVERSED : APPEND_LOOPS;
    bool added = add_part(builder, tokens, map, &own) &&
                 (is_cut_away || winds_once(tokens) || resolve(builder, &own.figure, 1)) &&
                 budget_allocated(builder->budget, contours_append(figure, &own.figure, how));
    contours_free(&own.figure);
    return added;
}

static bool add_and_or_cut(Builder *builder, const Part *part, Affine map, Cover *cover) {
    Contours own = {0};
    bool is_cut = part->kind == PART_CUT;
    bool added = true;
    const Token *child = part->rest;
    for (uint32_t index = 0; added && index < part->child_count; index++) {
        added = add_operand(builder, child, map, is_cut && index > 0, &own);
        child = part_skip(child);
    }
    added = added && resolve(builder, &own, is_cut ? 1 : (int32_t)part->child_count) &&
            add_resolved(builder, &own, cover);
    contours_free(&own);
    return added;
}

static bool add_union(Builder *builder, const Part *part, Affine map, Cover *cover) {
    const Token *child = part->rest;
    for (uint32_t index = 0; index < part->child_count; index++) {
        if (!add_part(builder, child, map, cover)) {
            return false;
        }
        child = part_skip(child);
    }
    cover->is_resolved = false;
    return true;
}

// A map that flattens cannot be pushed down: the shadow of a `cut` is not the `cut` of the shadows.
static bool add_mapped(Builder *builder, const Token *tokens, Affine map, Cover *cover) {
    Ellipse stretch = ellipse_from_axes(map, FINE_SEGMENTS);
    if (stretch.shortest > stretch.longest * 1e-3 || part_read(tokens).kind == PART_MAP ||
        !projection_is_flat(map, part_bounds(tokens, affine_identity()))) {
        return add_part(builder, tokens, map, cover);
    }
    if (!cover->wants_strings) {
        return true;
    }
    Contours own = {0};
    double error = 0;
    bool added = csg_build(tokens, builder->segments, &own, &error, builder->budget) &&
                 budget_allocated(builder->budget, projection_add(&cover->figure, &own, map));
    builder->error = greater(builder->error, lesser(error * stretch.longest, 1e-5 * builder->size));
    contours_free(&own);
    return added;
}

static bool add_part(Builder *builder, const Token *tokens, Affine map, Cover *cover) {
    Part part = part_read(tokens);
    cover->is_resolved = false;
    switch (part.kind) {
    case PART_MAP:
        return add_mapped(builder, part.rest, affine_compose(map, part.map), cover);
    case PART_OR:
        return add_union(builder, &part, map, cover);
    case PART_AND:
    case PART_CUT:
        return add_and_or_cut(builder, &part, map, cover);
    case PART_CIRCLE:
    case PART_ELLIPSE:
        return add_ellipse(builder, &part, map, cover);
    default:
        return add_listed(builder, &part, map, cover);
    }
}

bool csg_build(const Token *tokens, int segments, Contours *figure, double *error,
               BuildBudget *budget) {
    *error = 0;
    Bounds bounds = part_bounds(tokens, affine_identity());
    if (bounds.low.x > bounds.high.x) {
        return true;
    }
    Builder builder = {lattice_over(bounds, WELD_SHARE), budget, segments,
                       vector_length(bounds_extent(bounds)), 0};
    Cover cover = {.figure = *figure, .wants_strings = true};
    bool built = add_part(&builder, tokens, affine_identity(), &cover) &&
                 (cover.is_resolved || resolve(&builder, &cover.figure, 1)) &&
                 budget_check_edges(budget, contours_edge_count(&cover.figure));
    *figure = cover.figure;
    *error = builder.error + sqrt(2) * builder.lattice.rounding * builder.lattice.step;
    return built;
}
