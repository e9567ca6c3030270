// Remembers what sent each body of a world, so that saving can leave out those that come and go,
// and lists the editors that have a say in what the world takes. A zeroed BodyOrigins is empty.
#pragma once

#include "core/edit/body_records.h"

// An editor's part in the changes that come to its world. No callback sends any output.
typedef struct BodyKeeper {
    // Returns the change that the world must take in place of this shape, or NULL.
    const BodyRecord *(*on_shape)(void *owner, Shape shape, BodyOrigin origin);
    // Returns false if the body must stay.
    bool (*on_removal)(void *owner, BodyKey selector, BodyOrigin origin);
    void (*on_read)(void *owner, Names replaced_groups);
    void (*on_edit)(void *owner, Edit edit); // The edit may be any editor's.
    void *owner;
    struct BodyKeeper *next;
} BodyKeeper;

typedef struct {
    BodyKeyMap keys;        // These are only the transient bodies and those of drawings.
    ARRAY(BodyOrigin) list; // It is indexed by slot of `keys`.
    RecordTable unclaimed;  // These were read for shape objects that do not exist yet.
    BodyKeeper *keepers;
} BodyOrigins;

// The id ANY_ID stands for a group, which is transient once it has had an `alive` message.
BodyOrigin body_origins_find(const BodyOrigins *origins, BodyKey key);

// Makes room for one more body. Returns false when memory runs out.
bool body_origins_reserve(BodyOrigins *origins);

// Returns false when memory runs out. A transient body stays so until it is removed, so an object
// that adds such bodies itself calls this once for each.
bool body_origins_set(BodyOrigins *origins, BodyKey key, BodyOrigin origin);

void body_origins_on_removed(BodyOrigins *origins, BodyKey key);

// A keeper must not move in memory until it is removed.
void body_origins_add_keeper(BodyOrigins *origins, BodyKeeper *keeper);
void body_origins_remove_keeper(BodyOrigins *origins, const BodyKeeper *keeper);

// Forgets every body when the world closes. The keepers stay.
void body_origins_clear(BodyOrigins *origins);
