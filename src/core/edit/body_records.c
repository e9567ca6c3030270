// Keeps one record for each body, and updates it for each edit and each message from the patch.
#include "core/edit/body_records.h"

#include "core/base/text.h"
#include "core/edit/matching.h"

#include <string.h>

// Adding zero turns -0 into 0, as writing a file does.
static uint64_t with_number(uint64_t label, double number) {
    float rounded = (float)number + 0.0F;
    uint32_t bits = 0;
    memcpy(&bits, &rounded, sizeof bits);
    return label_with(label, bits);
}

uint64_t shape_checksum(const World *world, Shape shape) {
    if (!shape.geometry) {
        return 0;
    }
    Vector position = torus_wrap(&world_settings(world)->torus, shape.pose.position);
    uint64_t label = with_number(with_number(HASH_START, position.x), position.y);
    label = with_number(label, shape.pose.angle);
    const Token *tokens = GEOMETRY_TOKENS(shape.geometry);
    for (uint32_t i = 0; i < shape.geometry->token_count; i++) {
        label = tokens[i].word ? label_with(label, hash_text(tokens[i].word))
                               : with_number(label, tokens[i].number);
    }
    return label_checksum(label);
}

static bool are_alike(const EditSettings *settings, Shape a, Shape b) {
    return a.geometry && shape_checksum(settings->world, a) == shape_checksum(settings->world, b);
}

static void replace_shape(Shape *held, Shape shape) {
    geometry_retain(shape.geometry);
    geometry_release(held->geometry);
    *held = shape;
}

bool group_set_has(const BodyKeyMap *groups, const char *name) {
    return key_map_find(groups, key_alone((BodyKey){name, ANY_ID})) != NO_INDEX;
}

bool group_set_add(BodyKeyMap *groups, const char *name) {
    return group_set_has(groups, name) ||
           key_map_add(groups, key_alone((BodyKey){name, ANY_ID})) != NO_INDEX;
}

// The table

BodyRecord *record_table_find(const RecordTable *table, BodyKey key) {
    uint32_t slot = key_map_find(&table->keys, key_alone(key));
    return slot == NO_INDEX ? NULL : &table->list.items[slot];
}

BodyRecord *record_table_find_after(const RecordTable *table, const BodyRecord *last, BodyKey key) {
    size_t next = last ? (size_t)(last - table->list.items) + 1 : 0;
    return next < table->list.count && key_equal(table->list.items[next].saved.shape.key, key)
               ? &table->list.items[next]
               : record_table_find(table, key);
}

bool record_table_reserve(RecordTable *table) {
    size_t total = table->list.count + 1;
    return ARRAY_RESERVE(&table->list, total) && key_map_reserve(&table->keys, total);
}

// No key is ever removed, so the slots count up.
BodyRecord *record_table_add(RecordTable *table, BodyRecord record) {
    KeyPair keys = key_of_saved(record.saved.shape.key, table->list.count);
    if (!record_table_reserve(table)) {
        return NULL;
    }
    (void)key_map_add(&table->keys, keys);
    geometry_retain(record.saved.shape.geometry);
    geometry_retain(record.original.geometry);
    record.original.key = record.saved.shape.key;
    ARRAY_APPEND(&table->list, record);
    return &table->list.items[table->list.count - 1];
}

BodyRecord *record_table_make(RecordTable *table, BodyKey key) {
    BodyRecord *record = record_table_find(table, key);
    return record ? record : record_table_add(table, (BodyRecord){.saved.shape.key = key});
}

void record_forget(BodyRecord *record) {
    Shape none = {.key = record->saved.shape.key};
    geometry_release(record->saved.shape.geometry);
    geometry_release(record->original.geometry);
    *record = (BodyRecord){.saved.shape = none, .original = none};
}

void record_table_free(RecordTable *table) {
    for (size_t i = 0; i < table->list.count; i++) {
        record_forget(&table->list.items[i]);
    }
    ARRAY_FREE(&table->list);
    key_map_free(&table->keys);
}

bool records_reserve_key(const BodyRecords *records, BodyKey key) {
    const BodyRecord *record = record_table_find(&records->table, key);
    return record && record->saved.shape.geometry &&
           (record_is_change(record) || record->is_displaced);
}

// Edits

// If the body once had an original, that must not return with an earlier drawing.
static bool delete_added(RecordTable *table, BodyRecord *record) {
    SavedBody deletion = {.shape.key = {record->saved.shape.key.name, ANY_ID},
                          .kind = RECORD_DELETED,
                          .base = record->saved.base};
    record_forget(record);
    return deletion.base == 0 || record_table_add(table, (BodyRecord){.saved = deletion});
}

bool records_note_edit(BodyRecords *records, const EditSettings *settings, Edit edit) {
    RecordTable *table = &records->table;
    BodyRecord *record = record_table_make(table, edit.after.key);
    if (!record) {
        return false;
    }
    SavedBody *saved = &record->saved;
    if (!record_is_change(record)) {
        replace_shape(&record->original, edit.before);
        saved->base = shape_checksum(settings->world, edit.before);
        saved->kind = edit.before.geometry ? RECORD_CHANGED : RECORD_ADDED;
    }
    replace_shape(&saved->shape, edit.after);
    record->is_displaced = false;
    if (saved->kind == RECORD_ADDED) {
        return edit.after.geometry || delete_added(table, record);
    }
    saved->kind = edit.after.geometry ? RECORD_CHANGED : RECORD_DELETED;
    if (are_alike(settings, record->original, edit.after)) {
        saved->kind = RECORD_SENT; // The next merge finds out whether it is a drawing's.
        saved->base = shape_checksum(settings->world, edit.after);
        replace_shape(&record->original, (Shape){.key = edit.after.key});
    }
    return true;
}

// Messages from the patch

// A change may come back from the patch, as when that reads the editor's own file. It is then no
// original, unless the file could not tell whether it is a change at all.
static bool is_echo(const EditSettings *settings, const SavedBody *saved, Shape shape) {
    return (saved->base != 0 || saved->kind == RECORD_ADDED) &&
           are_alike(settings, saved->shape, shape);
}

// A shape object that has been moved or resized since the edit takes its body back.
static bool is_overruled(const EditSettings *settings, const BodyRecord *record, Shape shape,
                         BodyOrigin origin) {
    return origin == ORIGIN_WIRED_OBJECT && record->original.geometry &&
           !are_alike(settings, record->original, shape);
}

const BodyRecord *records_offer_shape(BodyRecords *records, const EditSettings *settings,
                                      Shape shape, BodyOrigin origin) {
    records->has_new_drawing |= origin == ORIGIN_DRAWING;
    records->is_merge_due |= origin == ORIGIN_DRAWING;
    BodyRecord *record = record_table_find(&records->table, shape.key);
    if (!record) {
        return NULL;
    }
    if (origin == ORIGIN_TRANSIENT) {
        // A file of version 1 may hold a visitor, which looks like a change with no original.
        if (record->saved.kind == RECORD_CHANGED && record->saved.base == 0) {
            record_forget(record);
        }
        return NULL;
    }
    records->is_merge_due |= record->is_displaced;
    record->is_displaced = false;
    record->is_restored = false;
    if (!record_is_change(record)) {
        return NULL;
    }
    if (!records->holds_changes || is_overruled(settings, record, shape, origin)) {
        record_forget(record);
        return NULL;
    }
    if (origin == ORIGIN_DRAWING || !is_echo(settings, &record->saved, shape)) {
        replace_shape(&record->original, shape);
        records->is_merge_due |= record->saved.kind == RECORD_ADDED;
    }
    return record;
}

static void displace(BodyRecords *records, const EditSettings *settings, BodyKey selector) {
    for (size_t i = 0; i < records->table.list.count; i++) {
        BodyRecord *record = &records->table.list.items[i];
        BodyState body;
        if (!key_selects(selector, record->saved.shape.key)) {
            continue;
        }
        if (records->holds_changes) {
            record->is_displaced |= record_is_change(record) ||
                                    world_find(settings->world, record->saved.shape.key, &body);
        } else {
            record_forget(record);
        }
    }
}

bool records_offer_removal(BodyRecords *records, const EditSettings *settings, BodyKey selector,
                           BodyOrigin origin) {
    if (selector.name == ANY_NAME || selector.id == ANY_ID) {
        displace(records, settings, selector);
        return true;
    }
    records->has_new_drawing |= origin == ORIGIN_DRAWING;
    records->is_merge_due |= origin == ORIGIN_DRAWING;
    BodyRecord *record = record_table_find(&records->table, selector);
    if (!record || origin == ORIGIN_TRANSIENT) {
        return true;
    }
    if (!records->holds_changes) {
        record_forget(record);
    }
    // An unchanged body's record waits for the merge, which may find the shape under another id.
    bool is_change = record_is_change(record);
    replace_shape(&record->original, (Shape){.key = selector});
    record->is_displaced = is_change && (record->is_displaced || origin != ORIGIN_DRAWING);
    record->is_restored = false;
    return !is_change || origin != ORIGIN_DRAWING;
}

void records_take_originals(BodyRecords *records, const EditSettings *settings, Names groups) {
    records->is_merge_due = true;
    for (size_t i = 0; i < records->table.list.count; i++) {
        BodyRecord *record = &records->table.list.items[i];
        BodyKey key = record->saved.shape.key;
        BodyState body;
        if (!is_edited_group(groups, key.name)) {
            continue;
        }
        if (!records->holds_changes) {
            record_forget(record);
        }
        record->is_displaced |= record_is_change(record);
        if (record_is_change(record) && key.id != ANY_ID &&
            world_find(settings->world, key, &body) &&
            settings_origin(settings, key) != ORIGIN_TRANSIENT &&
            !is_echo(settings, &record->saved, body.shape)) {
            replace_shape(&record->original, body.shape);
        }
    }
}
