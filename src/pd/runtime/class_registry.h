// Describes the library's classes, and registers them with Pd.
#pragma once

#include "pd/runtime/command.h"

typedef void *(*Constructor)(t_symbol *name, int count, t_atom *atoms);

// Every function may be NULL. The object starts zeroed. Nothing may be queued during creation.
typedef struct {
    const char *name;
    size_t size;
    const Command *commands; // bangs, floats and lists come as "bang", "float" and "list"
    const Command *shared_commands;
    // A deleted shape object's bodies reach this class's "remove" handler (see shape_owners.h).
    bool keeps_shapes;
    // Its `shape` sends nothing, so a composite's draft may wait in the queue (see draft_queue.h).
    bool only_stores_shapes;
    // The object sends many bodies, which are removed downstream when it is deleted.
    bool sends_shapes;
    void (*init)(void *self);                    // first: defaults
    Handler on_arguments;                        // second, even with no atoms; then the flags
    bool (*start)(void *self, Problem *problem); // last: joining worlds, and the like
    void (*after_message)(void *self);           // after each flush that follows a message
    void (*destroy)(void *self);                 // also when creation failed after `init`

    // Adds the methods that Pd looks up by name, such as `dsp`, `loadbang` and `click`.
    void (*add_methods)(t_class *class);

    // Only for the class inside an abstraction, whose errors carry the abstraction's `name`.
    const char *box_name;
    Constructor constructor; // wraps object_create
} ClassSpec;

static inline Commands commands_of(const ClassSpec *spec) {
    return (Commands){spec->commands, spec->shared_commands};
}

typedef struct {
    const ClassSpec *spec;
    t_class *class;
} RegisteredClass;

// Makes the Pd class, with its help patch and its prefixed name.
t_class *class_registry_add(const ClassSpec *spec, Constructor constructor, t_method destructor);

// Takes the name as it was typed in a box, perhaps with a folder in front. It may return NULL.
const RegisteredClass *class_registry_find(const char *typed_name);

// Returns NULL for a box that is not one of this library's objects.
const ClassSpec *class_registry_spec_of(const t_object *box);

// Fails with the error for a message that the class does not take. The cause names the classes that
// take the message, or the nearest known message.
bool refuse_unknown_message(const ClassSpec *spec, const char *name, Problem *problem);
