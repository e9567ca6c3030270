// [collide.grid] holds lists until the next tick of a steady grid. The ticks are the multiples of
// its interval in Pd's logical time, so grids with one interval tick together.
#include "core/base/hash_table.h"
#include "pd/runtime/object.h"

#include <string.h>

#define DEFAULT_INTERVAL 125

// Rounding may leave logical time this many milliseconds short of the tick that it is at.
#define ROUNDING 1e-4

enum { MOST_LISTS = 16384, LONGEST_LIST = 32 };

typedef struct {
    int count;
    t_atom atoms[LONGEST_LIST];
} HeldList;

typedef struct {
    Object object;
    t_outlet *outlet;
    t_clock *clock;
    double interval;
    ARRAY(HeldList) lists; // in the order in which their first numbers came
    HashTable lists_by_number;
} Grid;

static void schedule(Grid *self) {
    double now = logical_now();
    double tick = floor((now + ROUNDING) / self->interval) + 1;
    clock_delay(self->clock, tick * self->interval - now);
}

static void forget_lists(Grid *self) {
    self->lists.count = 0;
    hash_table_clear(&self->lists_by_number);
}

static void on_tick(Grid *self) {
    for (size_t index = 0; index < self->lists.count; index++) {
        const HeldList *list = &self->lists.items[index];
        outbox_atoms(&self->object.outbox, self->outlet, list->count == 1 ? "float" : "list",
                     list->atoms, (size_t)list->count);
    }
    forget_lists(self);
    object_flush(&self->object);
}

static bool read_list(Reader *reader, HeldList *list, uint64_t *key) {
    if (reader->count > LONGEST_LIST) {
        return FAIL(reader->problem, "a list has at most %d elements", LONGEST_LIST);
    }
    for (list->count = 0; list->count < reader->count; list->count++) {
        const t_atom *atom = &reader->atoms[list->count];
        if (atom->a_type == A_POINTER || !isfinite(atom_getfloat(atom))) {
            return FAIL(reader->problem, "only finite numbers and symbols can be held");
        }
        list->atoms[list->count] = *atom;
    }
    double first = 0;
    if (!read_number(reader, "the first element", &first)) {
        return false;
    }
    first += 0.0; // This turns -0 into 0.
    memcpy(key, &first, sizeof *key);
    return true;
}

static bool on_list(void *object, Reader *reader) {
    Grid *self = object;
    HeldList list;
    uint64_t key = 0;
    if (!read_list(reader, &list, &key)) {
        return false;
    }
    uint32_t index = hash_table_find(&self->lists_by_number, key);
    if (index != NO_INDEX) {
        self->lists.items[index] = list;
        return true;
    }
    index = self->lists.count;
    if (index == MOST_LISTS) {
        return FAIL(reader->problem, "more than %d lists would wait for one tick", MOST_LISTS);
    }
    if (!hash_table_reserve(&self->lists_by_number, index + 1) || !ARRAY_PUSH(&self->lists, list)) {
        return FAIL_MEMORY(reader->problem);
    }
    hash_table_put(&self->lists_by_number, key, index);
    if (index == 0) {
        schedule(self);
    }
    return true;
}

static bool on_interval(void *object, Reader *reader) {
    Grid *self = object;
    double interval = 0;
    if (!read_between(reader, "MS", 1, 1e9, &interval) || !read_end(reader)) {
        return false;
    }
    bool has_changed = interval != self->interval;
    self->interval = interval;
    if (has_changed && self->lists.count > 0) {
        schedule(self);
    }
    return true;
}

static bool on_clear(void *object, Reader *reader) {
    if (!read_end(reader)) {
        return false;
    }
    forget_lists(object);
    return true;
}

static bool on_arguments(void *object, Reader *reader) {
    return !reader_has_more(reader) || on_interval(object, reader);
}

static void init(void *object) {
    Grid *self = object;
    self->outlet = object_add_outlet(&self->object);
    self->clock = clock_new(self, (t_method)on_tick);
    self->interval = DEFAULT_INTERVAL;
}

static void destroy(void *object) {
    Grid *self = object;
    clock_free(self->clock);
    ARRAY_FREE(&self->lists);
    hash_table_free(&self->lists_by_number);
}

static const Command commands[] = {
    {"float", on_list, MESSAGE},
    {"list", on_list, MESSAGE},
    {"interval", on_interval, MESSAGE},
    {"clear", on_clear, MESSAGE},
    {0},
};

const ClassSpec collide_grid_spec = {
    .name = "collide.grid",
    .size = sizeof(Grid),
    .commands = commands,
    .init = init,
    .on_arguments = on_arguments,
    .destroy = destroy,
};
