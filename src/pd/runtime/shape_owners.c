#include "pd/runtime/shape_owners.h"

#include "core/base/sort.h"

#define RIGHT_INLET_BIT (UINT64_C(1) << 63)

typedef ARRAY(uint64_t) Codes;

static bool origin_code(const Keeper *keeper, BodyKey key, bool at_right_inlet, uint64_t *code) {
    if (!roster_code(keeper->roster, key, code)) {
        return false;
    }
    *code |= at_right_inlet ? RIGHT_INLET_BIT : 0;
    return true;
}

static bool has_departed(const Keeper *keeper, uint32_t serial) {
    return serial != NO_INDEX && !roster_is_living(keeper->roster, serial);
}

// The first slot from `place` on whose speaker is gone, or the table's capacity.
static size_t next_orphan(const Keeper *keeper, size_t place) {
    const HashTable *origins = &keeper->origins;
    while (place < origins->capacity && !has_departed(keeper, origins->slots[place].index)) {
        place++;
    }
    return place;
}

static bool code_precedes(const void *a, const void *b, const void *context) {
    (void)context;
    return *(const uint64_t *)a < *(const uint64_t *)b;
}

static Codes list_orphans(Keeper *keeper) {
    Codes codes = {0};
    for (size_t place = next_orphan(keeper, 0); place < keeper->origins.capacity;
         place = next_orphan(keeper, place + 1)) {
        if (!ARRAY_PUSH(&codes, keeper->origins.slots[place].key)) {
            // The rest must wait until there is memory.
            clock_delay(keeper->clock, 1);
            break;
        }
    }
    sort_items(codes.items, codes.count, sizeof *codes.items, code_precedes, NULL);
    return codes;
}

// Each removal leads into the patch, which may hand a later body to a living object.
static void remove_orphans(Keeper *keeper) {
    Codes codes = list_orphans(keeper);
    bool is_alive = true;
    for (size_t index = 0; is_alive && index < codes.count; index++) {
        uint64_t code = codes.items[index];
        if (has_departed(keeper, hash_table_find(&keeper->origins, code))) {
            hash_table_remove(&keeper->origins, code);
            BodyKey key = roster_decode(keeper->roster, code & ~RIGHT_INLET_BIT);
            is_alive = keeper->removal(keeper->owner, key, (code & RIGHT_INLET_BIT) != 0);
        }
    }
    ARRAY_FREE(&codes);
}

// Only sets clocks, so the list of keepers holds still.
static void wake_keepers(Roster *roster) {
    for (Keeper *keeper = roster->keepers; keeper; keeper = keeper->next) {
        if (next_orphan(keeper, 0) < keeper->origins.capacity) {
            clock_delay(keeper->clock, 0);
        }
    }
}

void keepers_bid_farewell(Roster *roster, ShapeSource source) {
    roster_strike(roster, source);
    if (!roster->departure_clock) {
        roster->departure_clock = clock_new(roster, (t_method)wake_keepers);
    }
    clock_delay(roster->departure_clock, 0);
}

void keeper_init(Keeper *keeper, Roster *roster, void *owner, Removal removal) {
    *keeper = (Keeper){.roster = roster, .owner = owner, .removal = removal};
    keeper->clock = clock_new(keeper, (t_method)remove_orphans);
    keeper->next = roster->keepers;
    if (keeper->next) {
        keeper->next->previous = keeper;
    }
    roster->keepers = keeper;
}

bool keeper_reserve(Keeper *keeper) {
    return hash_table_reserve(&keeper->origins, keeper->origins.count + 1);
}

void keeper_note(Keeper *keeper, BodyKey key, bool at_right_inlet) {
    ShapeSource source = keeper->roster->speaking;
    uint64_t code = 0;
    if (!key_equal(source.key, key)) {
        keeper_forget(keeper, key, at_right_inlet);
    } else if (origin_code(keeper, key, at_right_inlet, &code) && keeper_reserve(keeper)) {
        hash_table_put(&keeper->origins, code, source.serial);
    }
}

void keeper_forget(Keeper *keeper, BodyKey key, bool at_right_inlet) {
    uint64_t code = 0;
    if (keeper->origins.count > 0 && origin_code(keeper, key, at_right_inlet, &code)) {
        hash_table_remove(&keeper->origins, code);
    }
}

uint32_t shape_owners_find(const Keeper *keeper, BodyKey key) {
    uint64_t code = 0;
    return origin_code(keeper, key, false, &code) ? hash_table_find(&keeper->origins, code)
                                                  : NO_INDEX;
}

void keeper_free(Keeper *keeper) {
    if (!keeper->roster) {
        return;
    }
    *(keeper->previous ? &keeper->previous->next : &keeper->roster->keepers) = keeper->next;
    if (keeper->next) {
        keeper->next->previous = keeper->previous;
    }
    clock_free(keeper->clock);
    hash_table_free(&keeper->origins);
}
