#include "core/narrow_phase/concave_depth.h"

// A point of the probe's outline, in the area's transform.
typedef struct {
    Vector point;
    ClosestEdge foot;
} Sample;

// What the samples are being taken from: an edge, or an arc round `center` when it has a radius.
typedef struct {
    uint32_t edge;
    Vector center;
    double radius;
} Track;

typedef struct {
    const DepthQuery *intrusion;
    double depth;
    bool found;
    Sample deepest;
    uint32_t deepest_edge; // the probe's
} DepthSearch;

static Sample take_sample(DepthSearch *sounding, uint32_t edge, Vector point) {
    const DepthQuery *intrusion = sounding->intrusion;
    Sample sample = {point, edge_tree_closest(intrusion->area, point, intrusion->budget)};
    if (-sample.foot.distance > sounding->depth) {
        *sounding = (DepthSearch){intrusion, -sample.foot.distance, true, sample, edge};
    }
    return sample;
}

// Only what may lie deeper than this is worth a look.
static double depth_to_beat(const DepthSearch *sounding) {
    return sounding->depth + sounding->intrusion->accuracy;
}

// Where along the chord the nearest edges of its two ends are about equally far.
static double balance_point(const Outline *area, Sample from, Sample to) {
    double before = edge_distance(area->edges[to.foot.edge], from.point) - fabs(from.foot.distance);
    double after = edge_distance(area->edges[from.foot.edge], to.point) - fabs(to.foot.distance);
    return before + after > 0 ? clamp(before / (before + after), 0, 1) : 0.5;
}

// No point of the chord is further than this from the boundary. The distance to any one edge is
// convex, so on each side of the split it is greatest at an end.
static double chord_ceiling(const Outline *area, Sample from, Sample to, double split) {
    Vector point = edge_point((Edge){from.point, to.point}, split);
    double at_split = greater(edge_distance(area->edges[from.foot.edge], point),
                              edge_distance(area->edges[to.foot.edge], point));
    return greater(at_split, greater(fabs(from.foot.distance), fabs(to.foot.distance)));
}

// Given that its middle is outside, whether all of the chord is that could matter. Its ends may
// well rest on the boundary, and near them it cannot yet be deep.
static bool stays_outside(const DepthSearch *sounding, Sample from, Sample to, double bulge) {
    Edge chord = {from.point, to.point};
    double length = vector_length(edge_direction(chord));
    double allowance = depth_to_beat(sounding) - bulge;
    double start = clamp((allowance + from.foot.distance) / length, 0, 0.5);
    double end = 1 - clamp((allowance + to.foot.distance) / length, 0, 0.5);
    Edge middle = {edge_point(chord, start), edge_point(chord, end)};
    const DepthQuery *intrusion = sounding->intrusion;
    double margin = bulge + slack_noise(intrusion->slack);
    return edge_tree_edge_near(intrusion->area, middle, margin, intrusion->budget) == NO_EDGE;
}

static Vector track_point(const Track *track, Edge chord, double fraction) {
    Vector point = edge_point(chord, fraction);
    if (track->radius == 0) {
        return point;
    }
    Vector outward = vector_unit(vector_subtract(point, track->center), (Vector){1, 0});
    return vector_add_scaled(track->center, outward, track->radius);
}

static void sound_between(DepthSearch *sounding, const Track *track, Sample from, Sample to) {
    const DepthQuery *intrusion = sounding->intrusion;
    Edge chord = {from.point, to.point};
    double length = vector_length(edge_direction(chord));
    double bulge =
        vector_length(vector_subtract(track_point(track, chord, 0.5), edge_point(chord, 0.5)));
    double steepest = (length - from.foot.distance - to.foot.distance) / 2;
    if (steepest + bulge <= depth_to_beat(sounding) || length <= intrusion->accuracy ||
        !work_budget_spend(intrusion->budget, 10)) {
        return;
    }
    double split = balance_point(intrusion->area, from, to);
    if (chord_ceiling(intrusion->area, from, to, split) + bulge <= depth_to_beat(sounding)) {
        return;
    }
    bool is_inside = from.foot.distance < 0 && to.foot.distance < 0;
    split = is_inside && track->radius == 0 ? clamp(split, 0.125, 0.875) : 0.5;
    Sample middle = take_sample(sounding, track->edge, track_point(track, chord, split));
    if (split == 0.5 && middle.foot.distance > 0 &&
        greater(-from.foot.distance, -to.foot.distance) <= intrusion->slack &&
        stays_outside(sounding, from, to, bulge)) {
        return;
    }
    // The deeper half first, so that it may spare the other.
    bool from_first = from.foot.distance <= to.foot.distance;
    sound_between(sounding, track, from_first ? from : to, middle);
    sound_between(sounding, track, middle, from_first ? to : from);
}

static void sound_leaf(DepthSearch *sounding, const EdgeNode *node) {
    const DepthQuery *intrusion = sounding->intrusion;
    Sample ends[LEAF_EDGES][2];
    for (uint32_t index = 0; index < node->count; index++) {
        uint32_t edge = node->first + index;
        Edge placed = edge_placed(intrusion->transform, intrusion->probe->edges[edge]);
        bool follows = index > 0 && vector_equal(ends[index - 1][1].point, placed.from);
        ends[index][0] = follows ? ends[index - 1][1] : take_sample(sounding, edge, placed.from);
        ends[index][1] = take_sample(sounding, edge, placed.to);
    }
    for (uint32_t index = 0; index < node->count; index++) {
        Track track = {.edge = node->first + index};
        sound_between(sounding, &track, ends[index][0], ends[index][1]);
    }
}

// Nothing under the node lies deeper than this.
static double node_ceiling(DepthSearch *sounding, const EdgeNode *node) {
    const DepthQuery *intrusion = sounding->intrusion;
    Vector gaps = bounds_gaps(intrusion->area->nodes->bounds,
                              bounds_placed(intrusion->transform, node->bounds));
    double overlap = -greater(gaps.x, gaps.y);
    if (overlap <= depth_to_beat(sounding)) {
        return overlap;
    }
    uint32_t edge = node->first + node->count / 2;
    Vector point = intrusion->probe->edges[edge].from;
    Vector off_center = vector_absolute(vector_subtract(point, bounds_center(node->bounds)));
    double reach = vector_length(vector_add(off_center, bounds_half(node->bounds)));
    Sample sample = take_sample(sounding, edge, transform_apply(intrusion->transform, point));
    return lesser(overlap, reach - sample.foot.distance);
}

static void sound_node(DepthSearch *sounding, const EdgeNode *node) {
    if (!work_budget_spend(sounding->intrusion->budget, 4)) {
        return;
    }
    if (node_is_leaf(node)) {
        sound_leaf(sounding, node);
        return;
    }
    const EdgeNode *children[2] = {node + 1, node + node->second_child};
    double ceilings[2];
    ceilings[0] = node_ceiling(sounding, children[0]);
    ceilings[1] = node_ceiling(sounding, children[1]);
    int deeper = ceilings[1] > ceilings[0];
    if (ceilings[deeper] > depth_to_beat(sounding)) {
        sound_node(sounding, children[deeper]);
    }
    if (ceilings[!deeper] > depth_to_beat(sounding)) {
        sound_node(sounding, children[!deeper]);
    }
}

// Round each end in two quarter circles, and along the side that follows.
static void sound_capsule(DepthSearch *sounding) {
    const DepthQuery *intrusion = sounding->intrusion;
    Edge core = edge_placed(intrusion->transform, intrusion->probe->edges[0]);
    const Vector centers[2] = {core.to, core.from};
    Vector spoke = vector_scale(edge_outward(core), intrusion->probe_radius);
    Sample samples[2][3];
    for (int end = 0; end < 2; end++) {
        for (int quarter = 0; quarter < 3; quarter++) {
            spoke = quarter > 0 ? vector_left(spoke) : spoke;
            samples[end][quarter] = take_sample(sounding, 0, vector_add(centers[end], spoke));
        }
    }
    for (int end = 0; end < 2; end++) {
        Track arc = {0, centers[end], intrusion->probe_radius};
        sound_between(sounding, &(Track){0}, samples[end][2], samples[!end][0]);
        sound_between(sounding, &arc, samples[end][0], samples[end][1]);
        sound_between(sounding, &arc, samples[end][1], samples[end][2]);
    }
}

// Where the deepest point is one of many along parallel faces, moves it to their middle.
static void center_on_faces(const DepthSearch *sounding, Separation *deepest) {
    const DepthQuery *intrusion = sounding->intrusion;
    Edge face = intrusion->area->edges[sounding->deepest.foot.edge];
    uint32_t edges[3] = {sounding->deepest_edge};
    edge_tree_neighbours(intrusion->probe, sounding->deepest_edge, edges + 1);
    for (int index = 0; index < 3; index++) {
        Edge run = edge_tree_straight_run(intrusion->probe, edges[index], intrusion->slack);
        Facing facing =
            edges_facing(face, edge_placed(intrusion->transform, run), intrusion->slack);
        if (facing.length <= intrusion->slack) {
            continue;
        }
        Vector point =
            vector_add_scaled(facing.middle, edge_outward(face), -intrusion->probe_radius);
        ClosestEdge foot = edge_tree_closest(intrusion->area, point, intrusion->budget);
        if (fabs(foot.distance + sounding->depth) <= intrusion->slack &&
            edge_distance(face, point) <= sounding->depth + intrusion->slack) {
            deepest->normal = edge_outward(face);
            deepest->point = vector_add_scaled(point, deepest->normal, sounding->depth / 2);
            return;
        }
    }
}

bool depth_deepen(const DepthQuery *intrusion, Separation *deepest) {
    if (intrusion->area->loop_count == 0) {
        return false;
    }
    DepthSearch sounding = {.intrusion = intrusion, .depth = -deepest->gap};
    if (intrusion->probe_radius > 0) {
        sound_capsule(&sounding);
    } else if (node_ceiling(&sounding, intrusion->probe->nodes) > depth_to_beat(&sounding)) {
        sound_node(&sounding, intrusion->probe->nodes);
    }
    if (sounding.found) {
        *deepest = edge_tree_separation(intrusion->area, sounding.deepest.point,
                                        sounding.deepest.foot, slack_noise(intrusion->slack));
        center_on_faces(&sounding, deepest);
    }
    return sounding.found;
}
