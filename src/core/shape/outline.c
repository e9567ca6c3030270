// Builds an outline and its edge bounding volume hierarchy (BVH). Consecutive edges lie close
// together, so each node halves its range of edges without sorting them.
#include "core/shape/outline.h"

#include <assert.h>

static uint32_t count_nodes(uint32_t edge_count) {
    if (edge_count <= LEAF_EDGES) {
        return 1;
    }
    return 1 + count_nodes(edge_count / 2) + count_nodes(edge_count - edge_count / 2);
}

size_t outline_bytes(const Contours *contours) {
    uint32_t edge_count = contours_edge_count(contours);
    return sizeof(Outline) + edge_count * sizeof(Edge) + contours->list.count * sizeof(Chain) +
           count_nodes(edge_count) * sizeof(EdgeNode);
}

// Returns the number of nodes written.
static uint32_t write_tree(EdgeNode *node, const Edge *edges, uint32_t first, uint32_t count) {
    *node = (EdgeNode){bounds_empty(), first, count, 0};
    if (count <= LEAF_EDGES) {
        for (uint32_t index = first; index < first + count; index++) {
            node->bounds = bounds_include(node->bounds, edges[index].from);
            node->bounds = bounds_include(node->bounds, edges[index].to);
        }
        return 1;
    }
    uint32_t half = count / 2;
    node->second_child = 1 + write_tree(node + 1, edges, first, half);
    EdgeNode *second = node + node->second_child;
    uint32_t written = node->second_child + write_tree(second, edges, first + half, count - half);
    node->bounds = bounds_merge(node[1].bounds, second->bounds);
    return written;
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
        for (uint32_t from = 0; from < count; from++) {
            uint32_t to = from + 1 < contour.count ? from + 1 : 0;
            edges[outline->edge_count++] = (Edge){points[from], points[to]};
        }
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
    write_tree(nodes, edges, 0, outline->edge_count);
    return outline;
}
