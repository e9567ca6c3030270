#include "pd/runtime/shape_ids.h"

static t_class *roster_class;

void roster_setup(void) {
    roster_class =
        class_new(gensym("collide roster"), NULL, NULL, sizeof(Roster), CLASS_PD, A_NULL);
}

Roster *roster_get(void) {
    t_symbol *address = gensym("#collide roster");
    t_pd *roster = pd_findbyclass(address, roster_class);
    if (!roster) {
        roster = pd_new(roster_class);
        if (roster) {
            pd_bind(roster, address);
        }
    }
    return (Roster *)roster;
}

static uint32_t find_name(const Roster *roster, const char *name) {
    return hash_table_find(&roster->name_indexes, (uintptr_t)name);
}

bool roster_code(const Roster *roster, BodyKey key, uint64_t *code) {
    uint32_t index = find_name(roster, key.name);
    *code = hash_key(index, (uint32_t)key.id);
    return index != NO_INDEX;
}

BodyKey roster_decode(const Roster *roster, uint64_t code) {
    return (BodyKey){roster->names.items[code >> 32].name, (int32_t)(uint32_t)code};
}

static uint32_t find_or_add_name(Roster *roster, const char *name) {
    uint32_t index = find_name(roster, name);
    if (index == NO_INDEX && hash_table_reserve(&roster->name_indexes, roster->names.count + 1) &&
        ARRAY_PUSH(&roster->names, (RosterName){name, 0})) {
        index = (uint32_t)roster->names.count - 1;
        hash_table_put(&roster->name_indexes, (uintptr_t)name, index);
    }
    return index;
}

static uint32_t count_holders(const Roster *roster, uint32_t name_index, int32_t id) {
    uint32_t count = hash_table_find(&roster->holders, hash_key(name_index, (uint32_t)id));
    return count == NO_INDEX ? 0 : count;
}

bool roster_hold(Roster *roster, BodyKey *key) {
    uint32_t index = find_or_add_name(roster, key->name);
    if (index == NO_INDEX || !hash_table_reserve(&roster->holders, roster->holders.count + 1)) {
        return false;
    }
    if (key->id == ANY_ID) {
        RosterName *entry = &roster->names.items[index];
        while (count_holders(roster, index, entry->lowest_unused) > 0) {
            entry->lowest_unused++;
        }
        key->id = entry->lowest_unused;
    }
    hash_table_put(&roster->holders, hash_key(index, (uint32_t)key->id),
                   count_holders(roster, index, key->id) + 1);
    return true;
}

void roster_release(Roster *roster, BodyKey key) {
    uint32_t index = find_name(roster, key.name);
    uint64_t code = hash_key(index, (uint32_t)key.id);
    uint32_t count = count_holders(roster, index, key.id);
    if (count > 1) {
        hash_table_put(&roster->holders, code, count - 1);
        return;
    }
    hash_table_remove(&roster->holders, code);
    RosterName *entry = &roster->names.items[index];
    if (key.id >= 0 && key.id < entry->lowest_unused) {
        entry->lowest_unused = key.id;
    }
}

bool roster_is_living(const Roster *roster, uint32_t serial) {
    return hash_table_find(&roster->sources.living, serial) != NO_INDEX;
}

bool roster_enroll(Roster *roster, ShapeSource *source) {
    if (!hash_table_reserve(&roster->sources.living, roster->sources.living.count + 1)) {
        return false;
    }
    do {
        roster->last_serial = roster->last_serial % (NO_INDEX - 1) + 1;
    } while (roster_is_living(roster, roster->last_serial));
    source->serial = roster->last_serial;
    hash_table_put(&roster->sources.living, source->serial, 0);
    return true;
}

void roster_strike(Roster *roster, ShapeSource source) {
    hash_table_remove(&roster->sources.living, source.serial);
}

void roster_note_default_id(Roster *roster, ShapeSource source, bool has_default_id) {
    if (roster_is_living(roster, source.serial)) {
        hash_table_put(&roster->sources.living, source.serial, has_default_id);
    }
}

bool shape_sources_has_default_id(const ShapeSources *sources, uint32_t serial) {
    return hash_table_find(&sources->living, serial) == 1;
}
