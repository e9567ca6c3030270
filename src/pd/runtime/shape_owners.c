// Tracks which shape object owns each stored body. A body whose owner is deleted is an orphan.
#include "pd/runtime/shape_owners.h"

#include "core/base/sort.h"

#include <assert.h>
#include <string.h>

typedef struct {
    BodyKey key;
    bool at_right_inlet;
    uint32_t name_order;
} Orphan;

typedef ARRAY(Orphan) Orphans;

static bool is_living(const ShapeSources *sources, uint32_t serial) {
    return hash_table_find(&sources->living, serial) != NO_INDEX;
}

static KeyPair inlet_keys(BodyKey key, bool at_right_inlet) {
    return at_right_inlet ? (KeyPair){ANY_BODY, key} : key_alone(key);
}

static bool is_orphan(const ShapeOwners *owners, size_t slot) {
    uint32_t serial = owners->serials.items[slot];
    return serial != 0 && !is_living(owners->sources, serial);
}

// Returns the first orphan's slot from `slot` on, or the number of slots.
static size_t next_orphan(const ShapeOwners *owners, size_t slot) {
    while (slot < owners->serials.count && !is_orphan(owners, slot)) {
        slot++;
    }
    return slot;
}

static Orphan orphan_at(const ShapeOwners *owners, size_t slot) {
    KeyPair keys = owners->bodies.slots.items[slot].keys;
    bool at_right_inlet = keys.a.name == ANY_NAME;
    BodyKey key = at_right_inlet ? keys.b : keys.a;
    return (Orphan){key, at_right_inlet, shape_ids_name_order(owners->ids, key.name)};
}

// Orphans are ordered by inlet, then by name, then by id, whatever slots they happen to have. The
// names that no shape object has had come last, alphabetically.
static bool orphan_precedes(const void *first, const void *second, const void *context) {
    (void)context;
    const Orphan *a = first;
    const Orphan *b = second;
    if (a->at_right_inlet != b->at_right_inlet) {
        return b->at_right_inlet;
    }
    if (a->name_order != b->name_order) {
        return a->name_order < b->name_order;
    }
    return a->key.name == b->key.name ? a->key.id < b->key.id
                                      : strcmp(a->key.name, b->key.name) < 0;
}

static Orphans list_orphans(ShapeOwners *owners) {
    Orphans orphans = {0};
    for (size_t slot = next_orphan(owners, 0); slot < owners->serials.count;
         slot = next_orphan(owners, slot + 1)) {
        if (!ARRAY_PUSH(&orphans, orphan_at(owners, slot))) {
            // The rest must wait until there is memory.
            clock_delay(owners->clock, 1);
            break;
        }
    }
    sort_items(orphans.items, orphans.count, sizeof *orphans.items, orphan_precedes, NULL);
    return orphans;
}

// Each removal causes output, which may give a later orphan a new owner, so each is checked again.
static void remove_orphans(ShapeOwners *owners) {
    Orphans orphans = list_orphans(owners);
    bool is_alive = true;
    for (size_t index = 0; is_alive && index < orphans.count; index++) {
        Orphan orphan = orphans.items[index];
        uint32_t slot =
            key_map_find(&owners->bodies, inlet_keys(orphan.key, orphan.at_right_inlet));
        if (slot != NO_INDEX && is_orphan(owners, slot)) {
            shape_owners_forget(owners, orphan.key, orphan.at_right_inlet);
            is_alive = owners->remove_body(owners->receiver, orphan.key, orphan.at_right_inlet);
        }
    }
    ARRAY_FREE(&orphans);
}

// This only sets clocks, so no receiver can be deleted while the list is walked.
static void schedule_removals(ShapeSources *sources) {
    for (ShapeOwners *owners = sources->receivers; owners; owners = owners->next) {
        if (next_orphan(owners, 0) < owners->serials.count) {
            clock_delay(owners->clock, 0);
        }
    }
}

bool shape_sources_add(ShapeSources *sources, ShapeSource *source) {
    assert(source->serial == 0);
    if (!hash_table_reserve(&sources->living, sources->living.count + 1)) {
        return false;
    }
    do {
        sources->last_serial = sources->last_serial % (NO_INDEX - 1) + 1;
    } while (is_living(sources, sources->last_serial));
    source->serial = sources->last_serial;
    hash_table_put(&sources->living, source->serial, 0);
    return true;
}

void shape_sources_remove(ShapeSources *sources, ShapeSource source) {
    assert(is_living(sources, source.serial));
    hash_table_remove(&sources->living, source.serial);
    if (!sources->deletion_clock) {
        sources->deletion_clock = clock_new(sources, (t_method)schedule_removals);
    }
    clock_delay(sources->deletion_clock, 0);
}

void shape_sources_set_default_id(ShapeSources *sources, uint32_t serial, bool has_default_id) {
    if (is_living(sources, serial)) {
        hash_table_put(&sources->living, serial, has_default_id);
    }
}

bool shape_sources_has_default_id(const ShapeSources *sources, uint32_t serial) {
    return hash_table_find(&sources->living, serial) == 1;
}

void shape_owners_init(ShapeOwners *owners, ShapeSources *sources, const ShapeIds *ids,
                       void *receiver, RemoveBodyCallback remove_body) {
    *owners = (ShapeOwners){
        .sources = sources, .ids = ids, .receiver = receiver, .remove_body = remove_body};
    owners->clock = clock_new(owners, (t_method)remove_orphans);
    owners->next = sources->receivers;
    if (owners->next) {
        owners->next->previous = owners;
    }
    sources->receivers = owners;
}

bool shape_owners_reserve(ShapeOwners *owners) {
    size_t total = owners->bodies.count + 1;
    return hash_table_reserve(&owners->bodies.heads, total) &&
           ARRAY_RESERVE(&owners->bodies.slots, total) && ARRAY_RESERVE(&owners->serials, total);
}

void shape_owners_record(ShapeOwners *owners, BodyKey key, bool at_right_inlet) {
    ShapeSource source = owners->sources->current;
    if (source.serial == 0 || !key_selects(source.key, key)) {
        shape_owners_forget(owners, key, at_right_inlet);
        return;
    }
    KeyPair keys = inlet_keys(key, at_right_inlet);
    uint32_t slot = key_map_find(&owners->bodies, keys);
    if (slot == NO_INDEX) {
        if (!shape_owners_reserve(owners)) {
            return;
        }
        slot = key_map_add(&owners->bodies, keys);
        assert(slot <= owners->serials.count);
        owners->serials.count += slot == owners->serials.count;
    }
    owners->serials.items[slot] = source.serial;
}

void shape_owners_forget(ShapeOwners *owners, BodyKey key, bool at_right_inlet) {
    if (owners->bodies.count == 0) {
        return;
    }
    uint32_t slot = key_map_find(&owners->bodies, inlet_keys(key, at_right_inlet));
    if (slot != NO_INDEX) {
        key_map_remove(&owners->bodies, slot);
        owners->serials.items[slot] = 0;
    }
}

uint32_t shape_owners_find(const ShapeOwners *owners, BodyKey key) {
    uint32_t slot = key_map_find(&owners->bodies, key_alone(key));
    return slot == NO_INDEX ? NO_INDEX : owners->serials.items[slot];
}

void shape_owners_free(ShapeOwners *owners) {
    if (!owners->sources) {
        return;
    }
    *(owners->previous ? &owners->previous->next : &owners->sources->receivers) = owners->next;
    if (owners->next) {
        owners->next->previous = owners->previous;
    }
    clock_free(owners->clock);
    key_map_free(&owners->bodies);
    ARRAY_FREE(&owners->serials);
}
