// Puts off building a composite until all the parts that arrive together have come.
//
// For each part, a composite outputs a draft: a geometry that is checked but not built. It queues
// its own build here. An object that only stores shapes queues the `shape` message too, and a later
// draft of the same body at the same pose replaces it. The queue runs before any message, event or
// timeout that could tell the difference, and otherwise at the end of the logical instant.
#pragma once

#include "pd/runtime/shape_owners.h"

typedef struct DraftEntry DraftEntry;

// Builds a composite's draft, or delivers a message. It sends nothing.
typedef void (*DraftTask)(void *object, const DraftEntry *entry);

// An object's place in the queue, which must not move in memory while it has entries.
typedef struct {
    void *object;
    uint32_t entry_count;
} DraftOwner;

struct DraftEntry {
    DraftOwner *owner; // NULL once the entry is cancelled
    DraftTask task;
    ShapeSource source; // This and the atoms describe a message. They are zero for a build.
    ARRAY(t_atom) atoms;
};

// A zeroed one is empty.
typedef struct {
    ARRAY(DraftEntry) entries;
    size_t next; // the entries before this one have been run
    t_clock *clock;
} DraftQueue;

// Makes room for one entry. Returns false when the work must be done at once instead.
bool draft_queue_reserve(DraftQueue *queue);

// Queues a composite's build, unless it is queued already. Room must have been reserved.
void draft_queue_add_build(DraftQueue *queue, DraftOwner *composite, DraftTask build);

// Queues the checked atoms of a `shape` message, in place of any that the owner has for that body.
// Returns false when the message must be handled at once instead.
bool draft_queue_add_message(DraftQueue *queue, DraftOwner *owner, DraftTask deliver,
                             ShapeSource source, const t_atom *atoms, size_t count);

// Drops the messages that hold a composite's draft, which could not be built.
void draft_queue_drop_messages(DraftQueue *queue, ShapeSource composite);

// Builds and delivers all that is queued. This causes no output.
void draft_queue_run(DraftQueue *queue);

static inline bool draft_queue_is_running(const DraftQueue *queue) {
    return queue->next > 0;
}

// Frees a queue whose objects have all been deleted.
void draft_queue_free(DraftQueue *queue);

// Cancels the entries of an object that is being deleted.
void draft_queue_forget(DraftQueue *queue, DraftOwner *owner);
