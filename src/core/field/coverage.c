// Scanline conversion with the non-zero winding rule, integrated by the midpoint rule.
#include "core/field/coverage.h"

#include "core/base/hash_table.h"
#include "core/base/sort.h"

enum { SCANLINES = 128 };

// Scanlines run at an angle that nobody draws, since an edge parallel to them is sampled worst.
static const Transform SCAN_FRAME = {{0, 0}, {0.9284766908852593, 0.3713906763541037}};

// Walks the scanlines beside a chain of edges, so that no edge has to search for its first one.
typedef struct {
    Coverage *coverage;
    const Scanline *lines;
    size_t count;
    size_t above; // the first scanline at or above the latest point
    Vector latest;
} EdgeWalk;

static inline void add_crossing(Coverage *coverage, size_t line, double x, int32_t winding) {
    uint32_t *first = &coverage->first_crossings.items[line];
    if (ARRAY_PUSH(&coverage->crossings, (ScanCrossing){x, winding, *first})) {
        *first = (uint32_t)coverage->crossings.count - 1;
    } else {
        coverage->is_out_of_memory = true;
    }
}

static EdgeWalk walk_from(Coverage *coverage, Vector start) {
    EdgeWalk walk = {coverage, coverage->table->lines.items, coverage->table->lines.count, 0,
                     start};
    size_t end = walk.count;
    while (walk.above < end) {
        size_t middle = (walk.above + end) / 2;
        if (walk.lines[middle].y < start.y) {
            walk.above = middle + 1;
        } else {
            end = middle;
        }
    }
    return walk;
}

static inline void cross_line(EdgeWalk *walk, size_t line, Vector to, int32_t winding) {
    Vector from = walk->latest;
    double fraction = (walk->lines[line].y - from.y) / (to.y - from.y);
    add_crossing(walk->coverage, line, from.x + fraction * (to.x - from.x), winding);
}

// The area lies on an edge's left, so a rising edge ends it and a falling one begins it.
static inline void walk_to(EdgeWalk *walk, Vector to) {
    while (walk->above < walk->count && walk->lines[walk->above].y < to.y) {
        cross_line(walk, walk->above++, to, -1);
    }
    while (walk->above > 0 && walk->lines[walk->above - 1].y >= to.y) {
        cross_line(walk, --walk->above, to, 1);
    }
    walk->latest = to;
}

static void add_polygon(Coverage *coverage, Transform transform, const Vector *points,
                        size_t count) {
    EdgeWalk walk = walk_from(coverage, transform_apply(transform, points[count - 1]));
    for (size_t index = 0; index < count; index++) {
        walk_to(&walk, transform_apply(transform, points[index]));
    }
}

static void add_loops(Coverage *coverage, Transform transform, const Outline *outline) {
    for (uint32_t loop = 0; loop < outline->loop_count; loop++) {
        Chain chain = outline->chains[loop];
        const Edge *edges = outline->edges + chain.first;
        EdgeWalk walk = walk_from(coverage, transform_apply(transform, edges[0].from));
        for (uint32_t index = 0; index < chain.count; index++) {
            walk_to(&walk, transform_apply(transform, edges[index].to));
        }
    }
}

static void add_disc(Coverage *coverage, Vector center, double radius) {
    EdgeWalk walk = walk_from(coverage, (Vector){center.x, center.y - radius});
    for (size_t line = walk.above; line < walk.count && walk.lines[line].y < center.y + radius;
         line++) {
        double height = walk.lines[line].y - center.y;
        double half_chord = sqrt(greater((radius - height) * (radius + height), 0));
        add_crossing(coverage, line, center.x + half_chord, -1);
        add_crossing(coverage, line, center.x - half_chord, 1);
    }
}

static void add_capsule(Coverage *coverage, Transform transform, Edge core, double radius) {
    Vector side = vector_scale(edge_outward(core), radius);
    const Vector corners[] = {vector_add(core.from, side), vector_add(core.to, side),
                              vector_subtract(core.to, side), vector_subtract(core.from, side)};
    add_polygon(coverage, transform, corners, COUNT_OF(corners));
    add_disc(coverage, transform_apply(transform, core.from), radius);
    add_disc(coverage, transform_apply(transform, core.to), radius);
}

void coverage_begin(Coverage *coverage, const SpanTable *table) {
    coverage->table = table;
    coverage->crossings.count = 0;
    coverage->is_out_of_memory = !ARRAY_RESERVE(&coverage->first_crossings, table->lines.count);
    for (size_t line = 0; !coverage->is_out_of_memory && line < table->lines.count; line++) {
        coverage->first_crossings.items[line] = NO_INDEX;
    }
}

void coverage_add(Coverage *coverage, Placed shape) {
    const Geometry *geometry = shape.geometry;
    Transform transform = transform_relative(SCAN_FRAME, shape.transform);
    if (coverage->is_out_of_memory || geometry->form == FORM_EMPTY) {
        return;
    }
    if (geometry->form == FORM_OUTLINE) {
        add_loops(coverage, transform, geometry_outline(geometry));
    } else if (geometry->point_count == 1) {
        add_disc(coverage, transform_apply(transform, geometry_points(geometry)[0]),
                 geometry->radius);
    } else if (geometry->point_count == 2) {
        Edge core = {geometry_points(geometry)[0], geometry_points(geometry)[1]};
        add_capsule(coverage, transform, core, geometry->radius);
    } else {
        add_polygon(coverage, transform, geometry_points(geometry), geometry->point_count);
    }
}

static bool crossing_precedes(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const ScanCrossing *)a)->x < ((const ScanCrossing *)b)->x;
}

// Leaves the covered parts of one scanline in `spans`, from left to right.
static void find_spans(Coverage *coverage, size_t line) {
    coverage->sorted.count = 0;
    coverage->spans.count = 0;
    for (uint32_t index = coverage->first_crossings.items[line]; index != NO_INDEX;
         index = coverage->crossings.items[index].next) {
        ARRAY_APPEND(&coverage->sorted, coverage->crossings.items[index]);
    }
    ScanCrossing *sorted = coverage->sorted.items;
    sort_few(sorted, coverage->sorted.count, &(ScanCrossing){0}, sizeof *sorted, crossing_precedes);
    int32_t winding = 0;
    for (size_t index = 0; index + 1 < coverage->sorted.count; index++) {
        winding += sorted[index].winding;
        if (winding != 0) {
            ARRAY_APPEND(&coverage->spans, (Span){sorted[index].x, sorted[index + 1].x});
        }
    }
}

static bool reserve_spans(Coverage *coverage) {
    return !coverage->is_out_of_memory &&
           ARRAY_RESERVE(&coverage->sorted, coverage->crossings.count) &&
           ARRAY_RESERVE(&coverage->spans, coverage->crossings.count);
}

// The length that two ordered lists of spans have in common.
static double shared_length(const Span *a, size_t a_count, const Span *b, size_t b_count) {
    double length = 0;
    for (size_t i = 0, j = 0; i < a_count && j < b_count;) {
        length += greater(lesser(a[i].high, b[j].high) - greater(a[i].low, b[j].low), 0);
        if (a[i].high < b[j].high) {
            i++;
        } else {
            j++;
        }
    }
    return length;
}

// Most scanlines cross one visitor once, and their two crossings need no sorting.
static double covered_length(Coverage *coverage, size_t index) {
    Scanline line = coverage->table->lines.items[index];
    const Span *own = coverage->table->spans.items + line.first_span;
    const ScanCrossing *crossings = coverage->crossings.items;
    ScanCrossing first = crossings[coverage->first_crossings.items[index]];
    if (first.next != NO_INDEX && crossings[first.next].next == NO_INDEX) {
        double other = crossings[first.next].x;
        Span span = {lesser(first.x, other), greater(first.x, other)};
        return shared_length(own, line.span_count, &span, 1);
    }
    find_spans(coverage, index);
    return shared_length(own, line.span_count, coverage->spans.items, coverage->spans.count);
}

bool coverage_finish(Coverage *coverage, double *share) {
    const SpanTable *table = coverage->table;
    if (!reserve_spans(coverage)) {
        return false;
    }
    double covered = 0;
    for (size_t index = 0; index < table->lines.count; index++) {
        Scanline line = table->lines.items[index];
        if (line.span_count > 0 && coverage->first_crossings.items[index] != NO_INDEX) {
            covered += line.thickness * covered_length(coverage, index);
        }
    }
    *share = table->area > 0 ? lesser(covered / table->area, 1) : 0;
    return true;
}

void coverage_free(Coverage *coverage) {
    ARRAY_FREE(&coverage->first_crossings);
    ARRAY_FREE(&coverage->crossings);
    ARRAY_FREE(&coverage->sorted);
    ARRAY_FREE(&coverage->spans);
}

static double line_area(const SpanTable *table, Scanline line) {
    double length = 0;
    for (uint32_t index = line.first_span; index < line.first_span + line.span_count; index++) {
        length += table->spans.items[index].high - table->spans.items[index].low;
    }
    return length * line.thickness;
}

// Finds the geometry's own spans on the table's scanlines.
static bool fill_spans(SpanTable *table, const Geometry *geometry, Coverage *scratch) {
    coverage_begin(scratch, table);
    coverage_add(scratch, placed_at(geometry, (Pose){{0, 0}, 0}));
    table->spans.count = 0;
    table->area = 0;
    if (!reserve_spans(scratch) || !ARRAY_RESERVE(&table->spans, scratch->crossings.count)) {
        return false;
    }
    for (size_t index = 0; index < table->lines.count; index++) {
        Scanline *line = &table->lines.items[index];
        find_spans(scratch, index);
        line->first_span = (uint32_t)table->spans.count;
        line->span_count = (uint32_t)scratch->spans.count;
        for (size_t span = 0; span < scratch->spans.count; span++) {
            ARRAY_APPEND(&table->spans, scratch->spans.items[span]);
        }
        table->area += line_area(table, *line);
    }
    return true;
}

static bool level_precedes(const void *a, const void *b, const void *context) {
    (void)context;
    return *(const double *)a < *(const double *)b;
}

// The heights of the geometry's top, its bottom and up to SCANLINES of its corners, in order.
// Small parts have corners of their own, so they get bands however far apart they lie.
static size_t find_levels(const Geometry *geometry, double *levels) {
    bool is_outline = geometry->form == FORM_OUTLINE;
    size_t corners =
        is_outline ? geometry_outline(geometry)->loop_edge_count : geometry->point_count;
    size_t stride = corners / SCANLINES + 1;
    size_t count = 2;
    levels[0] = INFINITY;
    levels[1] = -INFINITY;
    for (size_t index = 0; index < corners; index++) {
        Vector corner = is_outline ? geometry_outline(geometry)->edges[index].from
                                   : geometry_points(geometry)[index];
        double level = transform_undo(SCAN_FRAME, corner).y;
        levels[0] = lesser(levels[0], level - geometry->radius);
        levels[1] = greater(levels[1], level + geometry->radius);
        if (index % stride == 0) {
            levels[count++] = level;
        }
    }
    count = corners > 0 ? count : 0;
    sort_items(levels, count, sizeof *levels, level_precedes, NULL);
    return count;
}

static void add_band(SpanTable *table, double low, double high, size_t line_count) {
    double thickness = (high - low) / (double)line_count;
    for (size_t line = 0; line < line_count; line++) {
        ARRAY_APPEND(&table->lines,
                     (Scanline){low + ((double)line + 0.5) * thickness, thickness, 0, 0});
    }
}

// A first pass finds the area of each band between levels, and a second shares out the scanlines.
bool span_table_build(SpanTable *table, const Geometry *geometry, Coverage *scratch) {
    double levels[SCANLINES + 2];
    size_t line_counts[SCANLINES + 2];
    size_t level_count = find_levels(geometry, levels);
    table->lines.count = 0;
    if (!ARRAY_RESERVE(&table->lines, SCANLINES + level_count)) {
        return false;
    }
    for (size_t band = 0; band + 1 < level_count; band++) {
        add_band(table, levels[band], levels[band + 1], 1);
    }
    if (!fill_spans(table, geometry, scratch)) {
        return false;
    }
    size_t band_count = table->area > 0 ? table->lines.count : 0;
    for (size_t band = 0; band < band_count; band++) {
        double share = line_area(table, table->lines.items[band]) / table->area;
        line_counts[band] = 1 + (size_t)(share * SCANLINES);
    }
    table->lines.count = 0;
    for (size_t band = 0; band < band_count; band++) {
        add_band(table, levels[band], levels[band + 1], line_counts[band]);
    }
    return fill_spans(table, geometry, scratch);
}

void span_table_free(SpanTable *table) {
    ARRAY_FREE(&table->lines);
    ARRAY_FREE(&table->spans);
}
