// Walks a k-d tree of the sources breadth first, so that a walk which is cut short is equally
// coarse everywhere.
#include "core/force/source_discs.h"

enum { SOURCES_IN_LEAF = 8 };

// Sources are lumped if their width is at most this share of their distance from the nearest point
// of the batch. An attraction needs finer lumps, because its distant sources count for more.
#define ORBIT_OPENING 1.0
#define OPENING 0.7

static void set_center(SourceDisc *disc, Vector center) {
    // Without `volatile`, GCC 12 may skip the rounding.
    volatile float x = (float)center.x;
    volatile float y = (float)center.y;
    disc->x = x;
    disc->y = y;
    disc->x_rest = (float)(center.x - x);
    disc->y_rest = (float)(center.y - y);
}

// A body can reach the centre of a ring or a bowl without touching it, so the pull of an orbit also
// stops growing at a quarter of the source's width, and at the limit on numbers.
SourceDisc source_disc_from(const Force *force, const ForceSource *source) {
    const Geometry *geometry = source->placed.geometry;
    Vector extent = bounds_extent(geometry->bounds);
    Vector wind = rotation_apply(source->placed.transform.rotation, force->velocity);
    double closest = sqrt(fabs(force->strength) / LIMIT_NUMBER);
    bool is_disc = geometry->form == FORM_DISC;
    bool is_off_center = force->kind == FORCE_ORBIT && !is_disc;
    SourceDisc disc = {.radius = (float)(is_disc ? geometry->radius : (extent.x + extent.y) / 4),
                       .bound = (float)(is_off_center ? geometry->size : geometry->bounding_radius),
                       .strength = (float)force->strength,
                       .closest = (float)greater(closest, lesser(extent.x, extent.y) / 4),
                       .wind_x = (float)wind.x,
                       .wind_y = (float)wind.y,
                       .pivot_x = (float)source->pivot.x,
                       .pivot_y = (float)source->pivot.y,
                       .slot = (float)source->slot,
                       .is_inexact = !is_disc,
                       .source = source};
    set_center(&disc, source->center);
    return disc;
}

bool source_discs_reset(SourceDiscs *sources, size_t most) {
    sources->discs.count = sources->lumps.count = 0;
    return point_tree_reset(&sources->tree, most) && ARRAY_RESERVE(&sources->discs, most) &&
           ARRAY_RESERVE(&sources->lumps, 2 * most) && ARRAY_RESERVE(&sources->queue, 2 * most) &&
           ARRAY_RESERVE(&sources->listed, most + 1);
}

// The circle is wider than the source by what its centre and the targets' have lost in rounding.
void source_discs_add(SourceDiscs *sources, SourceDisc disc) {
    ARRAY_APPEND(&sources->tree.circles,
                 (Circle){disc.x, disc.y, disc.bound + rounding_at(disc.x, disc.y),
                          (uint32_t)sources->discs.count});
    ARRAY_APPEND(&sources->discs, disc);
}

void source_discs_sort(SourceDiscs *sources) {
    point_tree_build(&sources->tree, SOURCES_IN_LEAF);
}

// The sums over some sources, from which their lump takes the means.
typedef struct {
    Vector center;
    Vector wind;
    double radius;
} Totals;

static Totals totals_add(Totals a, Totals b) {
    return (Totals){vector_add(a.center, b.center), vector_add(a.wind, b.wind),
                    a.radius + b.radius};
}

static const SourceDisc *disc_at(const SourceDiscs *sources, size_t place) {
    return &sources->discs.items[sources->tree.circles.items[place].slot];
}

// A lump is only ever near a target when the walk was cut short. Its pull then stops growing inside
// it.
static Totals make_lumps(SourceDiscs *sources, const PointNode *node) {
    Totals totals = {0};
    if (node->size > 1) {
        totals =
            totals_add(make_lumps(sources, node + 1), make_lumps(sources, point_node_second(node)));
    }
    for (size_t place = node->first; node->size == 1 && place < node->first + node->count;
         place++) {
        const SourceDisc *disc = disc_at(sources, place);
        totals = totals_add(
            totals, (Totals){disc->source->center, {disc->wind_x, disc->wind_y}, disc->radius});
    }
    SourceDisc lump = *disc_at(sources, node->first);
    double share = 1.0 / node->count;
    set_center(&lump, vector_scale(totals.center, share));
    lump.radius = (float)(totals.radius * share);
    lump.strength *= (float)node->count;
    lump.closest = (float)greater(lump.closest, greater(node->half.x, node->half.y));
    lump.wind_x = (float)(totals.wind.x * share);
    lump.wind_y = (float)(totals.wind.y * share);
    lump.slot = node->count == 1 ? lump.slot : -1;
    lump.is_inexact &= node->count == 1;
    sources->lumps.items[node - sources->tree.nodes.items] = lump;
    return totals;
}

// What a walk needs to know of a batch.
typedef struct {
    Space space;
    Vector center;
    Vector half;
    double reach; // from a target's centre to a source's bounding circle
    double opening;
} Walk;

// Along each axis, the gap from the batch's box to a point, which is negative inside.
static inline Vector gaps_to(const Walk *walk, Vector point) {
    Vector offset = space_shortest(&walk->space, vector_subtract(point, walk->center));
    return vector_subtract(vector_absolute(offset), walk->half);
}

static inline bool is_in_reach(const Walk *walk, Vector gaps, double radius) {
    return walk->reach == INFINITY ||
           gaps_square(gaps) <= (walk->reach + radius) * (walk->reach + radius);
}

// All are tested before any is listed, because a load would wait for the address of every store
// before it.
static inline void list_leaf(SourceDiscs *sources, const Walk *walk, const PointNode *node) {
    const Circle *circles = sources->tree.circles.items + node->first;
    bool is_wanted[SOURCES_IN_LEAF];
    uint32_t places[SOURCES_IN_LEAF];
    for (size_t index = 0; index < node->count; index++) {
        Circle circle = circles[index];
        is_wanted[index] =
            is_in_reach(walk, gaps_to(walk, (Vector){circle.x, circle.y}), circle.radius);
        places[index] = circle.slot;
    }
    const SourceDisc **end = sources->listed.items + sources->listed.count;
    const SourceDisc *discs = sources->discs.items;
    for (size_t index = 0; index < node->count; index++) {
        *end = &discs[places[index]];
        end += is_wanted[index];
    }
    sources->listed.count = (size_t)(end - sources->listed.items);
}

static inline bool is_distant(const Walk *walk, const PointNode *node, Vector gaps) {
    return 4 * vector_square(node->half) + node->largest * node->largest <=
           walk->opening * walk->opening * gaps_square(gaps);
}

// Without `may_lump`, it returns false if more than so many are in reach.
static bool walk_tree(SourceDiscs *sources, const Walk walk, size_t allowed, bool may_lump) {
    const PointNode *root = sources->tree.nodes.items;
    const PointNode **next = sources->queue.items;
    const PointNode **end = next;
    sources->listed.count = 0;
    for (*end++ = root; next < end; next++) {
        const PointNode *node = *next;
        Vector gaps = gaps_to(&walk, node->center);
        if (!is_in_reach(&walk, vector_subtract(gaps, node->half), node->largest)) {
            continue;
        }
        bool is_full = sources->listed.count + (size_t)(end - next) > allowed;
        if (is_full && !may_lump) {
            return false;
        }
        if (is_full || (may_lump && is_distant(&walk, node, gaps))) {
            ARRAY_APPEND(&sources->listed, &sources->lumps.items[node - root]);
        } else if (node->size == 1) {
            list_leaf(sources, &walk, node);
        } else {
            *end++ = node + 1;
            *end++ = point_node_second(node);
        }
    }
    return true;
}

// The number of sources in the largest node round the batch's centre that is wholly in reach. If
// those alone are too many, the walk that does not lump can be spared.
static size_t surely_in_reach(const SourceDiscs *sources, const Walk *walk) {
    const PointNode *node = sources->tree.nodes.items;
    while (!is_in_reach(walk, vector_add(gaps_to(walk, node->center), node->half), 0)) {
        if (node->size == 1) {
            return 0;
        }
        const PointNode *second = point_node_second(node);
        bool is_first = gaps_square(gaps_to(walk, node[1].center)) <=
                        gaps_square(gaps_to(walk, second->center));
        node = is_first ? node + 1 : second;
    }
    return node->count;
}

// A source is in reach of only a few leaves that are much wider than that reach, so their lists
// need no limit.
void source_discs_list(SourceDiscs *sources, const ForceJob *job, size_t allowed) {
    const PointNode *root = sources->tree.nodes.items;
    bool is_orbit = job->force->kind == FORCE_ORBIT;
    Walk walk = {*job->space, job->batch->center, job->batch->half,
                 is_orbit ? INFINITY
                          : job->force->range + job->batch->largest + job->space->padding,
                 is_orbit ? ORBIT_OPENING : OPENING};
    if (greater(job->batch->half.x, job->batch->half.y) > 2 * (walk.reach + root->largest)) {
        allowed = root->count;
    }
    if (surely_in_reach(sources, &walk) <= allowed && walk_tree(sources, walk, allowed, false)) {
        return;
    }
    if (sources->lumps.count == 0) {
        make_lumps(sources, root);
        sources->lumps.count = root->size;
    }
    walk_tree(sources, walk, allowed, true);
}

void source_discs_free(SourceDiscs *sources) {
    ARRAY_FREE(&sources->discs);
    point_tree_free(&sources->tree);
    ARRAY_FREE(&sources->lumps);
    ARRAY_FREE(&sources->queue);
    ARRAY_FREE(&sources->listed);
}
