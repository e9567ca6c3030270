// The library's classes, as they are registered with Pd.
#pragma once

#include "pd/runtime/object.h"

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

// The classes keep the order in which they were added.
size_t class_registry_count(void);
const ClassSpec *class_registry_spec_at(size_t index);
