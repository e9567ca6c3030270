// Puts off building a composite until all the parts that arrive together have come.
//
// For each part, a composite outputs a draft: a geometry that is checked but not built. It queues
// its own build here. An object that only stores shapes queues the `shape` message too, and a later
// draft of the same body at the same pose replaces it. The queue runs before any message, event or
// timeout that could tell the difference, and otherwise at the end of the logical instant.
#pragma once

#include "pd/runtime/shape_owners.h"

struct Object;

// Builds a composite's draft. It sends nothing.
typedef void (*DraftBuilder)(void *composite);

typedef struct {
    struct Object *object; // NULL once the entry is cancelled
    DraftBuilder build;    // NULL for a message, which the rest describe
    ShapeSource source;
    ARRAY(t_atom) atoms;
} DraftEntry;

// A zeroed one is empty.
typedef struct {
    ARRAY(DraftEntry) entries;
    size_t next; // the entries before this one have been run
    t_clock *clock;
} DraftQueue;

// Makes room for one entry. Returns false when the work must be done at once instead.
bool draft_queue_reserve(struct Object *object);

// Queues the composite's build, unless it is queued already. Room must have been reserved.
void draft_queue_add_build(struct Object *composite, DraftBuilder build);

// Drops the messages that hold a composite's draft, which could not be built.
void draft_queue_drop_messages(const struct Object *composite);

// While the queue has entries, this sees each message before its handler. It returns true when it
// has queued the message, and otherwise it may run the queue.
bool draft_queue_intercept(struct Object *object, bool at_right_inlet, const char *name, int count,
                           const t_atom *atoms);

// Builds and delivers all that is queued. This causes no output.
void draft_queue_run(DraftQueue *queue);

static inline bool draft_queue_is_running(const DraftQueue *queue) {
    return queue->next > 0;
}

// Frees a queue whose objects have all been deleted.
void draft_queue_free(DraftQueue *queue);

// Cancels the entries of an object that is being deleted.
void draft_queue_forget(struct Object *object);
