// Sweep and prune over the edges' boxes shows that no two edges meet. Each loop is then kept,
// reversed or dropped whole, by the winding numbers on its two sides, which ray casting finds.
#include "core/polygon/simple_loops.h"

#include "core/polygon/boolean.h"
#include "core/polygon/box_sweep.h"

// Past this many ray tests for each edge, the general method is quicker.
enum { MOST_TESTS = 64 };

typedef struct {
    uint32_t first;
    uint32_t count;
    LatticePoint low;
    LatticePoint high;
    int32_t turn; // 1 if its inside is on its left, and otherwise -1.
    int32_t role; // 1 to keep it, -1 to reverse it, and 0 to drop it.
} Loop;

// The arrays share one allocation, which starts with `boxes`.
typedef struct {
    EdgeBox *boxes;
    LatticePoint *points;
    Loop *loops;
    uint32_t *ends; // The edge that starts at each point ends at this one.
    uint32_t point_count;
    uint32_t loop_count;
    int32_t margin; // Edges that are further apart than this are not welded.
    int64_t tests_left;
    bool has_memory;
} Checker;

static int32_t least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t most(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static bool same_point(LatticePoint a, LatticePoint b) {
    return a.x == b.x && a.y == b.y;
}

static bool allocate(Checker *checker, size_t points, size_t loops) {
    checker->boxes = malloc(points * (sizeof(EdgeBox) + sizeof(LatticePoint) + sizeof(uint32_t)) +
                            loops * sizeof(Loop));
    if (!checker->boxes) {
        return false;
    }
    checker->points = (LatticePoint *)(checker->boxes + points);
    checker->loops = (Loop *)(checker->points + points);
    checker->ends = (uint32_t *)(checker->loops + loops);
    return true;
}

// Drops each point that repeats the one before it, and returns how many are left.
static uint32_t drop_repeats(LatticePoint *points, uint32_t count) {
    uint32_t kept = 1;
    LatticePoint before = points[0];
    for (uint32_t index = 1; index < count; index++) {
        LatticePoint point = points[index];
        points[kept] = point;
        kept += !same_point(point, before);
        before = point;
    }
    return kept - (kept > 1 && same_point(before, points[0]));
}

// The sum may wrap round on the way, but twice the area fits in 63 bits.
static int32_t turn_of(const LatticePoint *points, uint32_t count) {
    uint64_t doubled = 0;
    for (uint32_t index = 2; index < count; index++) {
        doubled += (uint64_t)lattice_side(points[0], points[index - 1], points[index]);
    }
    return doubled >> 63 ? -1 : 1;
}

static bool add_loop(Checker *checker, const Vector *points, uint32_t count, Lattice *lattice) {
    Bounds bounds = points_bounds(points, count);
    if (!lattice_holds(lattice, bounds)) {
        return false;
    }
    LatticePoint *snapped = checker->points + checker->point_count;
    lattice_snap_all(lattice, points, count, snapped);
    count = drop_repeats(snapped, count);
    checker->loops[checker->loop_count++] = (Loop){.first = checker->point_count,
                                                   .count = count,
                                                   .low = lattice_snap(lattice, bounds.low),
                                                   .high = lattice_snap(lattice, bounds.high),
                                                   .turn = turn_of(snapped, count)};
    checker->point_count += count;
    return count >= 3;
}

// Tests whether a vertex may be within the margin of an edge. It errs toward yes.
static bool is_near(const Checker *checker, LatticePoint from, LatticePoint to,
                    LatticePoint point) {
    int32_t margin = checker->margin;
    int64_t length = (int64_t)abs(to.x - from.x) + abs(to.y - from.y);
    return llabs(lattice_side(from, to, point)) <= margin * length &&
           point.x >= least(from.x, to.x) - margin && point.x <= most(from.x, to.x) + margin &&
           point.y >= least(from.y, to.y) - margin && point.y <= most(from.y, to.y) + margin;
}

// Neighbouring edges are not tested. One of them could fold back onto the other, but in a loop of
// four or more, the edge that follows the fold then gives it away.
static bool is_flat_triangle(const Checker *checker, const Loop *loop) {
    const LatticePoint *points = checker->points + loop->first;
    return loop->count == 3 && (is_near(checker, points[0], points[1], points[2]) ||
                                is_near(checker, points[1], points[2], points[0]) ||
                                is_near(checker, points[2], points[0], points[1]));
}

static bool straddles(LatticePoint from, LatticePoint to, LatticePoint a, LatticePoint b) {
    return (lattice_side(from, to, a) < 0) != (lattice_side(from, to, b) < 0);
}

static bool edges_meet(const Checker *checker, uint32_t first, uint32_t second) {
    LatticePoint a = checker->points[first];
    LatticePoint b = checker->points[checker->ends[first]];
    LatticePoint c = checker->points[second];
    LatticePoint d = checker->points[checker->ends[second]];
    return (straddles(a, b, c, d) && straddles(c, d, a, b)) || is_near(checker, a, b, c) ||
           is_near(checker, a, b, d) || is_near(checker, c, d, a) || is_near(checker, c, d, b);
}

static void write_edges(Checker checker, Loop loop) {
    uint32_t end = loop.first + loop.count;
    for (uint32_t from = end - 1, to = loop.first; to < end; from = to++) {
        checker.boxes[from] = edge_box(checker.points[from], checker.points[to], checker.margin);
        checker.ends[from] = to;
    }
}

static bool edges_stay_clear(Checker *checker) {
    for (uint32_t index = 0; index < checker->loop_count; index++) {
        write_edges(*checker, checker->loops[index]);
    }
    BoxPairs pairs;
    checker->has_memory = box_sweep(checker->boxes, checker->point_count, &pairs);
    bool are_clear = pairs.items != NULL;
    for (size_t index = 0; are_clear && index < pairs.count; index++) {
        BoxPair pair = pairs.items[index];
        // One branch is easier to predict than two.
        int are_neighbours =
            (checker->ends[pair.first] == pair.second) + (checker->ends[pair.second] == pair.first);
        are_clear = are_neighbours > 0 || !edges_meet(checker, pair.first, pair.second);
    }
    free(pairs.items);
    return are_clear;
}

static bool encloses(Checker *checker, const Loop *outer, const Loop *inner) {
    if (inner->low.x <= outer->low.x || inner->low.y <= outer->low.y ||
        inner->high.x >= outer->high.x || inner->high.y >= outer->high.y) {
        return false;
    }
    checker->tests_left -= outer->count;
    const LatticePoint *points = checker->points + outer->first;
    LatticePoint point = checker->points[inner->first];
    bool is_inside = false;
    for (uint32_t from = outer->count - 1, to = 0; to < outer->count; from = to++) {
        bool rises = points[to].y > point.y;
        if (rises != (points[from].y > point.y)) {
            is_inside ^= rises == (lattice_side(points[from], points[to], point) > 0);
        }
    }
    return is_inside;
}

static bool find_roles(Checker *checker, int32_t least_winding) {
    for (uint32_t index = 0; index < checker->loop_count && checker->tests_left >= 0; index++) {
        Loop *loop = &checker->loops[index];
        int32_t outside = 0;
        for (uint32_t other = 0; other < checker->loop_count; other++) {
            outside +=
                encloses(checker, &checker->loops[other], loop) ? checker->loops[other].turn : 0;
        }
        checker->tests_left -= checker->loop_count;
        loop->role = loop->turn * (winding_is_inside(outside + loop->turn, least_winding) -
                                   winding_is_inside(outside, least_winding));
    }
    return checker->tests_left >= 0;
}

// Like the general method, this starts a loop with its first edge and leaves out collinear points.
static void write_loop(const Checker *checker, const Loop *loop, const Lattice *lattice,
                       Contours *contours) {
    const LatticePoint *points = checker->points + loop->first;
    uint32_t count = loop->count;
    uint32_t step = loop->role > 0 ? 1 : count - 1;
    uint32_t place = loop->role > 0 ? 0 : 1;
    LatticePoint before = points[loop->role > 0 ? count - 1 : 2];
    LatticePoint point = points[place];
    Vector *written = contours->points.items + contours->points.count;
    uint32_t kept = 0;
    Lattice frame = *lattice;
    for (uint32_t index = 0; index < count; index++) {
        place += place + step < count ? step : step - count;
        written[kept] = lattice_point(&frame, point);
        kept += lattice_side(before, point, points[place]) != 0;
        before = point;
        point = points[place];
    }
    ARRAY_APPEND(&contours->list, (Contour){(uint32_t)contours->points.count, kept, true});
    contours->points.count += kept;
}

static bool add_loops(Checker *checker, const Contours *contours, Lattice *lattice) {
    for (size_t index = 0; index < contours->list.count; index++) {
        Contour contour = contours->list.items[index];
        if (!contour.is_loop ||
            !add_loop(checker, contours->points.items + contour.first, contour.count, lattice) ||
            is_flat_triangle(checker, &checker->loops[index])) {
            return false;
        }
    }
    return true;
}

bool simple_loops_resolve(Contours *contours, int32_t least_winding, Lattice *lattice,
                          bool *is_resolved) {
    size_t count = contours->points.count;
    Checker checker = {.margin = (int32_t)lattice->weld + 1,
                       .tests_left = MOST_TESTS * (int64_t)count};
    *is_resolved = count == 0;
    if (*is_resolved) {
        return true;
    }
    checker.has_memory = allocate(&checker, count, contours->list.count);
    if (!checker.has_memory) {
        return false;
    }
    *is_resolved = add_loops(&checker, contours, lattice) && edges_stay_clear(&checker) &&
                   find_roles(&checker, least_winding);
    if (*is_resolved) {
        contours_clear(contours);
        for (uint32_t index = 0; index < checker.loop_count; index++) {
            if (checker.loops[index].role != 0) {
                write_loop(&checker, &checker.loops[index], lattice, contours);
            }
        }
    }
    free(checker.boxes);
    return checker.has_memory;
}
