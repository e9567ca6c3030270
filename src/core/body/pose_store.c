// Reserves the poses' arrays, and packs and unpacks their blocks.
#include "core/body/pose_store.h"

bool pose_store_reserve(PoseStore *store, size_t slot_count) {
    size_t block_count = (slot_count + LANES - 1) / LANES;
    if (!ARRAY_RESERVE(&store->latest_sides, block_count)) {
        return false;
    }
    while (store->latest_sides.count < block_count) {
        ARRAY_APPEND(&store->latest_sides, UNPACKED);
    }
    return ARRAY_RESERVE(&store->blocks, block_count) &&
           ARRAY_RESERVE(&store->sides[0], block_count) &&
           ARRAY_RESERVE(&store->sides[1], block_count) &&
           ARRAY_RESERVE(&store->shares_times, slot_count) &&
           ARRAY_RESERVE(&store->times, slot_count) &&
           ARRAY_RESERVE(&store->history_states, slot_count) &&
           ARRAY_RESERVE(&store->histories, slot_count);
}

static bool narrow_exactly(const double values[LANES], float narrowed[LANES]) {
    bool is_exact = true;
    for (size_t lane = 0; lane < LANES; lane++) {
        // Without `volatile`, GCC 12 may skip the rounding.
        volatile float rounded = (float)values[lane];
        narrowed[lane] = rounded;
        is_exact &= rounded == values[lane];
    }
    return is_exact;
}

bool pose_store_pack(PoseStore *store, size_t block, unsigned side) {
    const FourPoses *latest = &pose_store_block(store, block * LANES)->latest;
    PackedPoses *packed = &store->sides[side].items[block];
    bool is_exact = narrow_exactly(latest->x, packed->x) && narrow_exactly(latest->y, packed->y) &&
                    narrow_exactly(latest->angle, packed->angle);
    store->latest_sides.items[block] = is_exact ? (uint8_t)side : UNPACKED;
    return is_exact;
}

void pose_store_unpack(PoseStore *store, size_t block) {
    PoseBlock *poses = &store->blocks.items[block];
    for (size_t lane = 0; lane < LANES; lane++) {
        four_poses_set(&poses->latest, lane, pose_store_latest(store, block * LANES + lane));
        four_poses_set(&poses->earlier, lane, pose_store_earlier(store, block * LANES + lane));
    }
    store->latest_sides.items[block] = UNPACKED;
}

void pose_store_free(PoseStore *store) {
    ARRAY_FREE(&store->blocks);
    ARRAY_FREE(&store->sides[0]);
    ARRAY_FREE(&store->sides[1]);
    ARRAY_FREE(&store->latest_sides);
    ARRAY_FREE(&store->shares_times);
    ARRAY_FREE(&store->times);
    ARRAY_FREE(&store->history_states);
    ARRAY_FREE(&store->histories);
}
