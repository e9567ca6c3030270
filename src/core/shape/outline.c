// Builds an outline and its edge bounding volume hierarchy (BVH). Consecutive edges lie close
// together, so each node halves its range of edges without sorting them.
#include "core/shape/outline.h"

#include <assert.h>
#include <string.h>

// Halving keeps the nodes of one level within one edge of each other. So all are leaves at some
// level, and on the level above only the larger ones may still be split.
static uint32_t count_nodes(uint32_t edge_count) {
    uint32_t level_size = 1;
    while (edge_count / level_size > LEAF_EDGES) {
        level_size *= 2;
    }
    uint32_t still_split = edge_count / level_size == LEAF_EDGES ? edge_count % level_size : 0;
    return 2 * (level_size + still_split) - 1;
}

size_t outline_bytes(const Contours *contours) {
    uint32_t edge_count = contours_edge_count(contours);
    return sizeof(Outline) + edge_count * sizeof(Edge) + contours->list.count * sizeof(Chain) +
           count_nodes(edge_count) * sizeof(EdgeNode);
}

static inline EdgeNode *write_leaf(EdgeNode *node, const Edge *edges, uint32_t first,
                                   uint32_t count) {
    Bounds bounds = edge_bounds(edges[first]);
    for (uint32_t index = first + 1; index < first + count; index++) {
        bounds = bounds_merge(bounds, edge_bounds(edges[index]));
    }
    *node = (EdgeNode){bounds, first, count, 0};
    return node + 1;
}

// Returns the place after the last node written. There are more edges than a leaf holds.
static EdgeNode *write_branch(EdgeNode *node, const Edge *edges, uint32_t first, uint32_t count) {
    uint32_t half = count / 2;
    uint32_t rest = count - half;
    EdgeNode *second = half <= LEAF_EDGES ? write_leaf(node + 1, edges, first, half)
                                          : write_branch(node + 1, edges, first, half);
    EdgeNode *end = rest <= LEAF_EDGES ? write_leaf(second, edges, first + half, rest)
                                       : write_branch(second, edges, first + half, rest);
    *node = (EdgeNode){bounds_merge(node[1].bounds, second->bounds), first, count,
                       (uint32_t)(second - node)};
    return end;
}

static void write_chains(Outline *outline, Edge *edges, Chain *chains, const Contours *contours,
                         bool loops) {
    for (size_t index = 0; index < contours->list.count; index++) {
        Contour contour = contours->list.items[index];
        if (contour.is_loop != loops) {
            continue;
        }
        const Vector *points = contours->points.items + contour.first;
        uint32_t count = contour_edge_count(contour);
        chains[outline->chain_count++] = (Chain){outline->edge_count, count};
        Edge *own = edges + outline->edge_count;
        for (size_t from = 0; from + 1 < count; from++) {
            memcpy(&own[from], &points[from], sizeof(Edge));
        }
        own[count - 1] = (Edge){points[count - 1], points[count % contour.count]};
        outline->edge_count += count;
    }
}

const Outline *outline_write(void *memory, const Contours *contours) {
    Outline *outline = memory;
    Edge *edges = (Edge *)(outline + 1);
    Chain *chains = (Chain *)(edges + contours_edge_count(contours));
    EdgeNode *nodes = (EdgeNode *)(chains + contours->list.count);
    *outline = (Outline){.edges = edges, .chains = chains, .nodes = nodes};
    write_chains(outline, edges, chains, contours, true);
    outline->loop_count = outline->chain_count;
    outline->loop_edge_count = outline->edge_count;
    write_chains(outline, edges, chains, contours, false);
    assert((const void *)(edges + outline->edge_count) == chains);
    (outline->edge_count <= LEAF_EDGES ? write_leaf : write_branch)(nodes, edges, 0,
                                                                    outline->edge_count);
    return outline;
}
