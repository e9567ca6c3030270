// A first-in, first-out queue of deferred builds and messages, in which repeats are coalesced.
#include "pd/runtime/draft_queue.h"

#include <assert.h>
#include <string.h>

static void cancel(DraftEntry *entry) {
    if (entry->owner) {
        entry->owner->entry_count--;
    }
    ARRAY_FREE(&entry->atoms);
    entry->owner = NULL;
}

void draft_queue_run(DraftQueue *queue) {
    assert(!draft_queue_is_running(queue));
    while (queue->next < queue->entries.count) {
        DraftEntry entry = queue->entries.items[queue->next++];
        if (entry.owner) {
            entry.owner->entry_count--;
            entry.task(entry.owner->object, &entry);
            ARRAY_FREE(&entry.atoms);
        }
    }
    queue->entries.count = 0;
    queue->next = 0;
}

bool draft_queue_reserve(DraftQueue *queue) {
    assert(!draft_queue_is_running(queue));
    return ARRAY_RESERVE(&queue->entries, queue->entries.count + 1);
}

static DraftEntry *add_entry(DraftQueue *queue, DraftOwner *owner, DraftTask task) {
    ARRAY_APPEND(&queue->entries, (DraftEntry){.owner = owner, .task = task});
    if (!queue->clock) {
        queue->clock = clock_new(queue, (t_method)draft_queue_run);
    }
    if (queue->entries.count == 1) {
        clock_delay(queue->clock, 0);
    }
    owner->entry_count++;
    return &queue->entries.items[queue->entries.count - 1];
}

void draft_queue_add_build(DraftQueue *queue, DraftOwner *composite, DraftTask build) {
    if (composite->entry_count == 0) {
        add_entry(queue, composite, build);
    }
}

// The search starts from the newest entry, where a run of parts finds its own.
static DraftEntry *find_message(const DraftQueue *queue, const DraftOwner *owner,
                                ShapeSource source) {
    for (size_t index = queue->entries.count; owner->entry_count > 0 && index-- > queue->next;) {
        DraftEntry *entry = &queue->entries.items[index];
        if (entry->owner == owner && entry->source.serial == source.serial &&
            key_equal(entry->source.key, source.key)) {
            return entry;
        }
    }
    return NULL;
}

// The atoms are NAME ID X Y ANGLE GEOMETRY, and have been checked.
static bool has_same_pose(const t_atom *a, const t_atom *b) {
    enum { POSE_START = 2, POSE_END = 5 };
    for (int index = POSE_START; index < POSE_END; index++) {
        if (atom_getfloat(&a[index]) != atom_getfloat(&b[index])) {
            return false;
        }
    }
    return true;
}

bool draft_queue_add_message(DraftQueue *queue, DraftOwner *owner, DraftTask deliver,
                             ShapeSource source, const t_atom *atoms, size_t count) {
    if (!draft_queue_reserve(queue)) {
        return false;
    }
    DraftEntry *entry = find_message(queue, owner, source);
    // A body's speed depends on every pose that it is given, so no pose may be left out.
    if (entry && !has_same_pose(entry->atoms.items, atoms)) {
        return false;
    }
    entry = entry ? entry : add_entry(queue, owner, deliver);
    if (!ARRAY_RESERVE(&entry->atoms, count)) {
        cancel(entry);
        return false;
    }
    entry->source = source;
    entry->atoms.count = count;
    memcpy(entry->atoms.items, atoms, count * sizeof *atoms);
    return true;
}

void draft_queue_drop_messages(DraftQueue *queue, ShapeSource composite) {
    assert(composite.serial != 0);
    for (size_t index = queue->next; index < queue->entries.count; index++) {
        if (queue->entries.items[index].source.serial == composite.serial) {
            cancel(&queue->entries.items[index]);
        }
    }
}

void draft_queue_forget(DraftQueue *queue, DraftOwner *owner) {
    for (size_t index = queue->next; owner->entry_count > 0; index++) {
        if (queue->entries.items[index].owner == owner) {
            cancel(&queue->entries.items[index]);
        }
    }
}

void draft_queue_free(DraftQueue *queue) {
    ARRAY_FREE(&queue->entries);
    queue->next = 0;
}
