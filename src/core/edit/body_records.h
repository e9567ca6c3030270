// Remembers which bodies were changed on site, and keeps those changes in force while the patch
// goes on sending its own bodies. Whatever the patch sends for a body is that body's original.
// A zeroed BodyRecords is empty.
#pragma once

#include "core/body/body_key_map.h"
#include "core/edit/edit_settings.h"
#include "core/edit/history.h"

typedef enum {
    RECORD_NONE,
    RECORD_DRAWN, // The body is as a drawing sent it.
    RECORD_SENT,  // The body is as anything else in the patch sent it.
    RECORD_CHANGED,
    RECORD_ADDED,
    RECORD_DELETED, // Its id is ANY_ID once the original has left the drawing.
} RecordKind;

// Tells one shape object from another without its id, by checksums of its box. Both may be 0.
typedef struct {
    uint64_t text;
    uint64_t place;
} BoxIdentity;

// What a file says of one body.
typedef struct {
    Shape shape; // The geometry is retained, and is NULL for a deleted body.
    RecordKind kind;
    uint64_t base; // This is the checksum of the original at the last merge, or 0 if it had none.
    BoxIdentity box;
} SavedBody;

typedef struct {
    SavedBody saved;
    Shape original;    // Only a change has one. The geometry is retained, and NULL if unknown.
    bool is_displaced; // The world has lost this body, as by `clear`, but the file must keep it.
    bool is_restored;  // The patch has not sent it. Its original came from the file.
} BodyRecord;

typedef struct {
    BodyKeyMap keys;
    ARRAY(BodyRecord) list; // It is indexed by slot of `keys`.
} RecordTable;

typedef struct {
    RecordTable table;
    Torus torus;          // The checksums of the last merge are of positions on this.
    bool holds_changes;   // The owner sets this. Without it, the patch overrides every change.
    bool is_merge_due;    // The patch has sent its bodies again since the last merge.
    bool has_new_drawing; // A drawing was among them.
} BodyRecords;

static inline bool record_is_change(const BodyRecord *record) {
    return record && record->saved.kind >= RECORD_CHANGED;
}

// The key for a map of saved bodies. Deletions that have no id are told apart by their index.
static inline KeyPair key_of_saved(BodyKey key, size_t index) {
    return (KeyPair){key, {ANY_NAME, key.id == ANY_ID ? (int32_t)index : ANY_ID}};
}

// These two use a map as a set of groups. The second returns false when memory runs out.
bool group_set_has(const BodyKeyMap *groups, const char *name);
bool group_set_add(BodyKeyMap *groups, const char *name);

// Covers the pose and the geometry, as exactly as a file holds them. It is 0 with no geometry.
uint64_t shape_checksum(const World *world, Shape shape);

// Returns NULL if there is none. The record may be of the kind RECORD_NONE.
BodyRecord *record_table_find(const RecordTable *table, BodyKey key);

// Does the same, but first tries the record after `last`, which may be NULL. That saves a search
// for most of the world's bodies, when they are taken in order.
BodyRecord *record_table_find_after(const RecordTable *table, const BodyRecord *last, BodyKey key);

// Makes room for one more record, which is all that an edit needs.
bool record_table_reserve(RecordTable *table);

// Adds a record of a new key, and retains its geometries. Returns NULL when memory runs out.
BodyRecord *record_table_add(RecordTable *table, BodyRecord record);

// Finds a record, or adds an empty one. Returns NULL when memory runs out.
BodyRecord *record_table_make(RecordTable *table, BodyKey key);

// Leaves an empty record under the same key.
void record_forget(BodyRecord *record);

void record_table_free(RecordTable *table);

// Tells whether a body that the world may lack is being kept under this key.
bool records_reserve_key(const BodyRecords *records, BodyKey key);

// Records an edit that has been made in the world. Returns false when memory runs out.
bool records_note_edit(BodyRecords *records, const EditSettings *settings, Edit edit);

// Call these two before the world takes a `shape` or a `remove` from the patch. The first returns
// the change that the world must take in its place, or NULL. The second returns false if the body
// must stay. Neither allocates.
const BodyRecord *records_offer_shape(BodyRecords *records, const EditSettings *settings,
                                      Shape shape, BodyOrigin origin);
bool records_offer_removal(BodyRecords *records, const EditSettings *settings, BodyKey selector,
                           BodyOrigin origin);

// Call this once some groups have been replaced whole. It takes their bodies as the
// originals, and the next merge puts the changes back.
void records_take_originals(BodyRecords *records, const EditSettings *settings, Names groups);
