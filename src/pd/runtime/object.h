// What every class has in common: creation from arguments and flags, message dispatch,
// errors and output. A class's struct starts with an Object. Its file ends with a
// ClassSpec, which is listed in pd/library/classes.def.
#pragma once

#include "pd/runtime/class_registry.h"
#include "pd/runtime/console.h"
#include "pd/runtime/outbox.h"

typedef struct {
    t_pd pd;
    struct Object *object;
} RightInlet;

typedef struct Object {
    t_object pd;
    const ClassSpec *spec;
    Instance *instance;
    RightInlet right_inlet;
    Console console;
    Outbox outbox;
    ShapeOwners owners;
    ShapeSource source; // zero unless the object sends shapes of its own
    DraftOwner drafts;
} Object;

// The logical time in milliseconds since this Pd instance started.
static inline double logical_now(void) {
    return clock_gettimesince(0);
}

// Sets up the internal classes. Returns false when it has run before.
bool object_setup(void);

void object_register(const ClassSpec *spec);

// The constructor of every class. With bad arguments, it prints one error and returns NULL.
void *object_create(t_symbol *name, int count, t_atom *atoms);

// Queues a message that has been checked, as it came, for the first outlet. Returns true.
bool object_pass_on(Object *object, const char *selector, Reader message);

// These handle `remove` and `clear` for an object that only changes the shapes that pass through
// it.
bool object_pass_on_remove(void *self, Reader *reader);
bool object_pass_on_clear(void *self, Reader *reader);

// Adds a second inlet for the class's messages. Their reader has `at_right_inlet` set.
void object_add_right_inlet(Object *object);

t_outlet *object_add_outlet(Object *object);

// The next two functions send output, and return false when that output deleted the object.

// Handles a message as an inlet does: runs its handler, reports a problem, and flushes.
bool object_receive(Object *object, bool at_right_inlet, t_symbol *selector, int count,
                    const t_atom *atoms);

// Sends what is queued. Clocks call it as their last statement; handlers need not.
bool object_flush(Object *object);

// Lets an object skip work that nothing would receive.
// Outlets count from 0. One that the box does not have is not wired.
bool outlet_is_wired(t_object *box, int index);
