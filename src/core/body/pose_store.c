// The memory of the pose columns.
#include "core/body/pose_store.h"

bool pose_store_reserve(PoseStore *store, size_t slot_count) {
    return ARRAY_RESERVE(&store->blocks, (slot_count + LANES - 1) / LANES) &&
           ARRAY_RESERVE(&store->shares_times, slot_count) &&
           ARRAY_RESERVE(&store->times, slot_count) &&
           ARRAY_RESERVE(&store->has_history, slot_count) &&
           ARRAY_RESERVE(&store->histories, slot_count);
}

void pose_store_free(PoseStore *store) {
    ARRAY_FREE(&store->blocks);
    ARRAY_FREE(&store->shares_times);
    ARRAY_FREE(&store->times);
    ARRAY_FREE(&store->has_history);
    ARRAY_FREE(&store->histories);
}
