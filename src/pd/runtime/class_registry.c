// Registers classes with Pd, and keeps them in a short list that is searched in order.
#include "pd/runtime/class_registry.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

enum { MOST_CLASSES = 64 };

// Like Pd's own classes, these are shared by all its instances.
static RegisteredClass classes[MOST_CLASSES];
static size_t class_count;

static const char *box_name_of(const ClassSpec *spec) {
    return spec->box_name ? spec->box_name : spec->name;
}

const RegisteredClass *class_registry_find(const char *typed_name) {
    const char *slash = strrchr(typed_name, '/');
    const char *box_name = slash ? slash + 1 : typed_name;
    for (size_t index = 0; index < class_count; index++) {
        if (strcmp(box_name_of(classes[index].spec), box_name) == 0) {
            return &classes[index];
        }
    }
    return NULL;
}

const ClassSpec *class_registry_spec_of(const t_object *box) {
    for (size_t index = 0; index < class_count; index++) {
        if (classes[index].class == box->ob_pd) {
            return classes[index].spec;
        }
    }
    return NULL;
}

size_t class_registry_count(void) {
    return class_count;
}

const ClassSpec *class_registry_spec_at(size_t index) {
    assert(index < class_count);
    return classes[index].spec;
}

// Pd looks for help beside the binary, where it is once installed. A checkout has it in help/.
static void locate_help(t_class *class, const char *name) {
    static const char *const folders[] = {"", "help/", "../help/"};
    for (size_t index = 0; index < COUNT_OF(folders); index++) {
        char path[MAXPDSTRING];
        (void)snprintf(path, sizeof path, "%s/%s%s-help.pd", class_gethelpdir(class),
                       folders[index], name);
        FILE *file = sys_fopen(path, "r");
        if (file) {
            sys_fclose(file);
            (void)snprintf(path, sizeof path, "%s%s", folders[index], name);
            class_sethelpsymbol(class, gensym(path));
            return;
        }
    }
}

// This lets [collide/obb] be typed, as the objects of other libraries can.
static void add_prefixed_name(const char *name, Constructor constructor) {
    char prefixed[MAXPDSTRING];
    (void)snprintf(prefixed, sizeof prefixed, "collide/%s", name);
    class_addcreator((t_newmethod)(t_method)constructor, gensym(prefixed), A_GIMME, A_NULL);
}

t_class *class_registry_add(const ClassSpec *spec, Constructor constructor, t_method destructor) {
    const char *name = box_name_of(spec);
    assert(class_count < MOST_CLASSES);
    assert(spec->size >= sizeof(Object) && !class_registry_find(name));
    t_class *class = class_new(gensym(name), (t_newmethod)(t_method)constructor, destructor,
                               spec->size, CLASS_DEFAULT, A_GIMME, A_NULL);
    add_prefixed_name(name, constructor);
    locate_help(class, name);
    classes[class_count++] = (RegisteredClass){spec, class};
    return class;
}
