// A first-in, first-out queue of deferred builds and messages, in which repeats are coalesced.
#include "pd/runtime/draft_queue.h"

#include "pd/runtime/object.h"
#include "pd/runtime/shape_reader.h"

#include <assert.h>
#include <string.h>

static DraftQueue *queue_of(const Object *object) {
    return &object->instance->drafts;
}

static void cancel(DraftEntry *entry) {
    if (entry->object) {
        entry->object->queued_drafts--;
    }
    ARRAY_FREE(&entry->atoms);
    entry->object = NULL;
}

static void deliver(Object *object, DraftEntry *entry) {
    ShapeSources *sources = &object->instance->sources;
    ShapeSource interrupted = sources->current;
    sources->current = entry->source;
    sources->current.sends_draft = false;
    object_receive(object, false, gensym("shape"), (int)entry->atoms.count, entry->atoms.items);
    sources->current = interrupted;
}

void draft_queue_run(DraftQueue *queue) {
    assert(!draft_queue_is_running(queue));
    while (queue->next < queue->entries.count) {
        DraftEntry entry = queue->entries.items[queue->next++];
        Object *object = entry.object;
        if (!object) {
            continue;
        }
        object->queued_drafts--;
        if (entry.build) {
            entry.build(object);
        } else {
            deliver(object, &entry);
        }
        ARRAY_FREE(&entry.atoms);
    }
    queue->entries.count = 0;
    queue->next = 0;
}

bool draft_queue_reserve(Object *object) {
    DraftQueue *queue = queue_of(object);
    assert(!draft_queue_is_running(queue));
    return ARRAY_RESERVE(&queue->entries, queue->entries.count + 1);
}

static DraftEntry *add_entry(Object *object, DraftBuilder build) {
    DraftQueue *queue = queue_of(object);
    ARRAY_APPEND(&queue->entries, (DraftEntry){.object = object, .build = build});
    if (!queue->clock) {
        queue->clock = clock_new(queue, (t_method)draft_queue_run);
    }
    if (queue->entries.count == 1) {
        clock_delay(queue->clock, 0);
    }
    object->queued_drafts++;
    return &queue->entries.items[queue->entries.count - 1];
}

void draft_queue_add_build(Object *composite, DraftBuilder build) {
    if (composite->queued_drafts == 0) {
        add_entry(composite, build);
    }
}

void draft_queue_drop_messages(const Object *composite) {
    DraftQueue *queue = queue_of(composite);
    for (size_t index = queue->next; index < queue->entries.count; index++) {
        DraftEntry *entry = &queue->entries.items[index];
        if (!entry->build && entry->source.serial == composite->source.serial) {
            cancel(entry);
        }
    }
}

// The search starts from the newest entry, where a run of parts finds its own.
static DraftEntry *find_message(const Object *object, ShapeSource source) {
    DraftQueue *queue = queue_of(object);
    for (size_t index = queue->entries.count; object->queued_drafts > 0 && index-- > queue->next;) {
        DraftEntry *entry = &queue->entries.items[index];
        if (entry->object == object && entry->source.serial == source.serial &&
            key_equal(entry->source.key, source.key)) {
            return entry;
        }
    }
    return NULL;
}

// A body's first shape is never queued, so bodies are still added in the order that they came.
static bool is_known_draft(const Object *object, Reader reader, ShapeSource source) {
    Shape shape;
    if (!source.sends_draft || reader.at_right_inlet || !read_draft_shape(&reader, &shape)) {
        return false;
    }
    geometry_release(shape.geometry);
    return key_equal(shape.key, source.key) &&
           shape_owners_find(&object->owners, shape.key) == source.serial;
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

static bool queue_message(Object *object, const Reader *reader) {
    ShapeSource source = object->instance->sources.current;
    if (!is_known_draft(object, *reader, source) || !draft_queue_reserve(object)) {
        return false;
    }
    DraftEntry *entry = find_message(object, source);
    // A body's speed depends on every pose that it is given, so no pose may be left out.
    if (entry && !has_same_pose(entry->atoms.items, reader->atoms)) {
        return false;
    }
    entry = entry ? entry : add_entry(object, NULL);
    if (!ARRAY_RESERVE(&entry->atoms, reader->count)) {
        cancel(entry);
        return false;
    }
    entry->source = source;
    entry->atoms.count = (size_t)reader->count;
    memcpy(entry->atoms.items, reader->atoms, entry->atoms.count * sizeof(t_atom));
    return true;
}

// Parts are moved by messages to shape objects, and may be wired to a view or a world as well. Such
// messages leave the queue alone. Any other might ask about a body that has a draft.
static bool must_run_first(const Object *object, bool is_shape) {
    bool is_shape_object = object->source.serial != 0 && !object->spec->sends_shapes;
    if (is_shape_object) {
        return false;
    }
    return !is_shape || !object->spec->keeps_shapes || object->queued_drafts > 0;
}

bool draft_queue_intercept(Object *object, bool at_right_inlet, const char *name, int count,
                           const t_atom *atoms) {
    DraftQueue *queue = queue_of(object);
    // The queue's own deliveries pass through here too.
    if (draft_queue_is_running(queue)) {
        return false;
    }
    Problem unused;
    Reader reader = {atoms, count, &unused, at_right_inlet, false, object->instance};
    bool is_shape = strcmp(name, "shape") == 0;
    if (is_shape && object->spec->only_stores_shapes && queue_message(object, &reader)) {
        return true;
    }
    if (must_run_first(object, is_shape)) {
        draft_queue_run(queue);
    }
    return false;
}

void draft_queue_forget(Object *object) {
    DraftQueue *queue = queue_of(object);
    for (size_t index = queue->next; object->queued_drafts > 0; index++) {
        if (queue->entries.items[index].object == object) {
            cancel(&queue->entries.items[index]);
        }
    }
}

void draft_queue_free(DraftQueue *queue) {
    ARRAY_FREE(&queue->entries);
    queue->next = 0;
}
