// Pairs the records with the patch's present bodies, builds the new records from those pairs, and
// only then changes the world.
#include "core/edit/merge.h"

#include "core/base/text.h"
#include "core/edit/matching.h"

// A body as the patch last sent it. The geometry is borrowed.
typedef struct {
    Shape shape;
    uint64_t checksum;
    BodyOrigin origin;
} Original;

typedef struct {
    BodyRecords *records;
    const EditSettings *settings;
    MergeNews *news;
    ARRAY(Original) originals;
    MatchList before; // It has an item for each record,
    MatchList after;  // and this has one for each original.
    BodyKeyMap drawn; // These are the groups to which a new drawing has given bodies.
    RecordTable merged;
    ARRAY(Shape) vacated; // These go under the keys that changes have left. They are borrowed.
} Merge;

static BodyRecord *record_at(const Merge *merge, size_t index) {
    return &merge->records->table.list.items[index];
}

// Gathering

// Bodies from the file stood in for a drawing that had not come. Those that it lacks now go.
static void drop_stand_ins(const Merge *merge) {
    for (size_t i = 0; i < merge->records->table.list.count; i++) {
        BodyRecord *record = record_at(merge, i);
        BodyKey key = record->saved.shape.key;
        if (!record->is_restored || settings_origin(merge->settings, key) != ORIGIN_DRAWING) {
            continue;
        }
        if (!record_is_change(record)) {
            world_remove(merge->settings->world, key, merge->settings->now);
        }
        geometry_release(record->original.geometry);
        record->original.geometry = NULL;
        record->is_restored = false;
    }
}

static bool add_original(Merge *merge, Shape shape, BodyOrigin origin) {
    Original original = {shape, shape_checksum(merge->settings->world, shape), origin};
    bool adds_group = origin == ORIGIN_DRAWING && merge->records->has_new_drawing;
    return ARRAY_PUSH(&merge->originals, original) &&
           ARRAY_PUSH(&merge->after, (MatchItem){.key = shape.key, .partner = NO_INDEX}) &&
           (!adds_group || group_set_add(&merge->drawn, shape.key.name));
}

static bool gather(Merge *merge) {
    const EditSettings *settings = merge->settings;
    BodyStates bodies = {0};
    Problem unused;
    bool done = world_list(settings->world, settings->groups, &bodies, &unused);
    for (size_t i = 0; done && i < bodies.count; i++) {
        Shape shape = bodies.items[i].shape;
        BodyOrigin origin = settings_origin(settings, shape.key);
        done = origin == ORIGIN_TRANSIENT ||
               record_is_change(record_table_find(&merge->records->table, shape.key)) ||
               add_original(merge, shape, origin);
    }
    ARRAY_FREE(&bodies);
    for (size_t i = 0; done && i < merge->records->table.list.count; i++) {
        Shape original = record_at(merge, i)->original;
        done = ARRAY_PUSH(&merge->before, (MatchItem){.key = original.key, .partner = NO_INDEX}) &&
               (!original.geometry ||
                add_original(merge, original, settings_origin(settings, original.key)));
    }
    return done;
}

// Pairing

typedef enum { BY_CHECKSUM_AND_ID, BY_CHECKSUM, BY_ID, ROUNDS } Round;

static uint64_t label_for(Round round, uint64_t checksum, int32_t id) {
    if (round == BY_ID) {
        return label_with(HASH_START, (uint32_t)id);
    }
    return round == BY_CHECKSUM || checksum == 0 ? checksum : label_with(checksum, (uint32_t)id);
}

// An added body is paired only with its former original, or with an exact copy of itself.
static uint64_t record_label(const Merge *merge, const SavedBody *saved, Round round) {
    bool is_added = saved->kind == RECORD_ADDED;
    if (saved->kind == RECORD_NONE || (is_added && round == BY_ID)) {
        return 0;
    }
    uint64_t checksum = is_added && saved->base == 0
                            ? shape_checksum(merge->settings->world, saved->shape)
                            : saved->base;
    return label_for(round, checksum, saved->shape.key.id);
}

// Only a drawing changes ids by itself.
static uint64_t original_label(const Original *original, Round round) {
    return round == BY_CHECKSUM && original->origin != ORIGIN_DRAWING
               ? 0
               : label_for(round, original->checksum, original->shape.key.id);
}

static bool pair(Merge *merge) {
    for (Round round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < merge->before.count; i++) {
            merge->before.items[i].label = record_label(merge, &record_at(merge, i)->saved, round);
        }
        for (size_t i = 0; i < merge->after.count; i++) {
            merge->after.items[i].label = original_label(&merge->originals.items[i], round);
        }
        if (!match_by_label(&merge->before, &merge->after, MATCH_IN_ORDER)) {
            return false;
        }
    }
    return true;
}

// Building the new records

// Adds a change under the key and the kind that it now has.
static bool carry_change(Merge *merge, const BodyRecord *old, BodyRecord record) {
    bool has_moved = !key_equal(record.saved.shape.key, old->saved.shape.key);
    merge->news->has_renumbered |= has_moved;
    merge->news->has_outdated_file |= has_moved || record.saved.kind != old->saved.kind;
    record.is_displaced |= has_moved;
    bool vacates = has_moved && old->saved.shape.key.id != ANY_ID &&
                   (old->original.geometry || !old->is_displaced);
    return record_table_add(&merge->merged, record) &&
           (!vacates || ARRAY_PUSH(&merge->vacated, old->original));
}

static RecordKind kind_of_original(BodyOrigin origin) {
    return origin == ORIGIN_DRAWING ? RECORD_DRAWN : RECORD_SENT;
}

static bool carry_original(Merge *merge, const Original *original, const BodyRecord *old) {
    BodyKey key = original->shape.key;
    merge->news->has_renumbered |= old && !key_equal(old->saved.shape.key, key);
    merge->news->has_outdated_file |=
        group_set_has(&merge->drawn, key.name) && original->origin == ORIGIN_DRAWING &&
        !(old && old->saved.base == original->checksum && key_equal(old->saved.shape.key, key));
    if (!record_is_change(old)) {
        RecordKind kind = kind_of_original(original->origin);
        BodyRecord record = {
            .saved = {.shape = original->shape, .kind = kind, .base = original->checksum},
            .is_restored = old && old->is_restored};
        return record_table_add(&merge->merged, record);
    }
    BodyRecord record = *old;
    record.saved.shape.key = key;
    record.saved.kind = old->saved.shape.geometry ? RECORD_CHANGED : RECORD_DELETED;
    record.saved.base = original->checksum;
    record.original = original->shape;
    return carry_change(merge, old, record);
}

static bool is_free(const Merge *merge, BodyKey key) {
    BodyState body;
    return !record_table_find(&merge->merged, key) && !records_reserve_key(merge->records, key) &&
           !record_is_change(record_table_find(&merge->records->table, key)) &&
           !world_find(merge->settings->world, key, &body) &&
           settings_origin(merge->settings, key) != ORIGIN_LINKED_OBJECT;
}

// A change whose original has gone lets go of its id, which the drawing may give to a new shape.
// `free_key` is the last key that was given out, from which the search goes on.
static bool carry_unpaired_change(Merge *merge, const BodyRecord *old, BodyKey *free_key) {
    BodyRecord record = {.saved = old->saved, .is_displaced = old->is_displaced};
    BodyKey *key = &record.saved.shape.key;
    bool is_taken = record_table_find(&merge->merged, *key) != NULL;
    if (!is_taken && !group_set_has(&merge->drawn, key->name)) {
        return carry_change(merge, old, record);
    }
    if (record.saved.kind == RECORD_DELETED) {
        key->id = ANY_ID;
        return carry_change(merge, old, record);
    }
    record.saved.kind = RECORD_ADDED;
    if (is_taken) {
        *free_key = free_key->name == key->name ? *free_key : (BodyKey){key->name, 0};
        while (!is_free(merge, *free_key)) {
            free_key->id++;
        }
        merge->news->evicted = *key = *free_key;
    }
    return carry_change(merge, old, record);
}

// An unchanged body that the world has lost stays in the file, until a drawing comes without it.
static bool carry_unpaired_body(Merge *merge, const BodyRecord *old) {
    bool stays = old->is_displaced && old->saved.kind != RECORD_NONE &&
                 !(old->saved.kind == RECORD_DRAWN && merge->records->has_new_drawing) &&
                 !record_table_find(&merge->merged, old->saved.shape.key);
    merge->news->has_outdated_file |= !stays && old->saved.kind == RECORD_DRAWN;
    return !stays || record_table_add(&merge->merged, *old);
}

static bool build(Merge *merge) {
    bool done = true;
    for (size_t i = 0; done && i < merge->after.count; i++) {
        uint32_t partner = merge->after.items[i].partner;
        done = carry_original(merge, &merge->originals.items[i],
                              partner == NO_INDEX ? NULL : record_at(merge, partner));
    }
    BodyKey free_key = ANY_BODY;
    for (size_t i = 0; done && i < merge->before.count; i++) {
        const BodyRecord *old = record_at(merge, i);
        if (merge->before.items[i].partner == NO_INDEX) {
            done = record_is_change(old) ? carry_unpaired_change(merge, old, &free_key)
                                         : carry_unpaired_body(merge, old);
        }
    }
    return done;
}

// Changing the world

// One body that the world refuses does not keep the others out.
static bool put_changes(Merge *merge, Problem *problem) {
    bool done = true;
    for (size_t i = 0; i < merge->vacated.count; i++) {
        done &= settings_put_body(merge->settings, merge->vacated.items[i], problem);
    }
    for (size_t i = 0; i < merge->merged.list.count; i++) {
        BodyRecord *record = &merge->merged.list.items[i];
        Shape shape = record->saved.shape;
        if (record_is_change(record) && record->is_displaced && shape.key.id != ANY_ID) {
            record->is_displaced = !settings_put_body(merge->settings, shape, problem);
            done &= !record->is_displaced;
        }
    }
    return done;
}

static bool rebuild(BodyRecords *records, const EditSettings *settings, MergeNews *news,
                    Problem *problem) {
    Merge merge = {.records = records, .settings = settings, .news = news};
    if (records->has_new_drawing) {
        drop_stand_ins(&merge);
    }
    bool done = (gather(&merge) && pair(&merge) && build(&merge)) || FAIL_MEMORY(problem);
    if (done) {
        done = !(records->is_merge_due || news->has_renumbered) || put_changes(&merge, problem);
        RecordTable old = records->table;
        *records = (BodyRecords){merge.merged, world_settings(settings->world)->torus,
                                 .holds_changes = records->holds_changes};
        merge.merged = old;
    }
    record_table_free(&merge.merged);
    key_map_free(&merge.drawn);
    ARRAY_FREE(&merge.originals);
    ARRAY_FREE(&merge.before);
    ARRAY_FREE(&merge.after);
    ARRAY_FREE(&merge.vacated);
    return done;
}

// Updating in place

static bool is_present_original(const BodyRecord *record) {
    return record->saved.kind != RECORD_NONE && !record_is_change(record) && !record->is_displaced;
}

// Returns false if the body has no record to update.
static bool update_record(const EditSettings *settings, BodyRecord *record, Shape shape,
                          BodyOrigin origin) {
    if (!record || !is_present_original(record)) {
        return false;
    }
    SavedBody *saved = &record->saved;
    bool is_same =
        saved->shape.geometry == shape.geometry && pose_equal(saved->shape.pose, shape.pose);
    geometry_retain(shape.geometry);
    geometry_release(saved->shape.geometry);
    *saved = (SavedBody){shape, kind_of_original(origin),
                         .base = is_same ? saved->base : shape_checksum(settings->world, shape)};
    return true;
}

// While the patch does not send its bodies again, no id shifts, and nothing needs pairing. Returns
// false if a body has come or gone.
static bool update_in_place(BodyRecords *records, const EditSettings *settings) {
    BodyStates bodies = {0};
    bool is_whole = world_list(settings->world, settings->groups, &bodies, &(Problem){0});
    size_t count = 0;
    BodyRecord *record = NULL;
    for (size_t i = 0; is_whole && i < bodies.count; i++) {
        Shape shape = bodies.items[i].shape;
        BodyOrigin origin = settings_origin(settings, shape.key);
        record = record_table_find_after(&records->table, record, shape.key);
        if (origin != ORIGIN_TRANSIENT && !record_is_change(record)) {
            is_whole = update_record(settings, record, shape, origin);
            count++;
        }
    }
    ARRAY_FREE(&bodies);
    for (size_t i = 0; is_whole && i < records->table.list.count; i++) {
        record = &records->table.list.items[i];
        count -= is_present_original(record);
        if (record->original.geometry) {
            record->saved.base = shape_checksum(settings->world, record->original);
        }
    }
    return is_whole && count == 0;
}

bool records_merge(BodyRecords *records, const EditSettings *settings, MergeNews *news,
                   Problem *problem) {
    *news = (MergeNews){0};
    bool is_steady = !records->is_merge_due &&
                     torus_equal(&records->torus, &world_settings(settings->world)->torus);
    return (is_steady && update_in_place(records, settings)) ||
           rebuild(records, settings, news, problem);
}

bool records_withdraw(BodyRecords *records, const EditSettings *settings, Problem *problem) {
    bool done = true;
    for (size_t i = 0; i < records->table.list.count; i++) {
        const BodyRecord *record = &records->table.list.items[i];
        Shape original =
            record->is_restored ? (Shape){.key = record->original.key} : record->original;
        if ((record_is_change(record) || record->is_restored) && !record->is_displaced &&
            original.key.id != ANY_ID) {
            done &= settings_put_body(settings, original, problem);
        }
    }
    record_table_free(&records->table);
    return done;
}
