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
    assert(!class_registry_find(name));
    t_class *class = class_new(gensym(name), (t_newmethod)(t_method)constructor, destructor,
                               spec->size, CLASS_DEFAULT, A_GIMME, A_NULL);
    add_prefixed_name(name, constructor);
    locate_help(class, name);
    classes[class_count++] = (RegisteredClass){spec, class};
    return class;
}

// Guessing what an unknown message was meant to be, from the commands of all the classes

enum { MOST_SUGGESTED = 3 };

// Writes the first few classes that take a message, as "[a] or [b]". Returns their number.
static int list_classes_taking(const char *message, char *text, size_t size) {
    int count = 0;
    size_t length = 0;
    for (size_t index = 0; index < class_count && count < MOST_SUGGESTED; index++) {
        const ClassSpec *spec = classes[index].spec;
        if (command_find(commands_of(spec), message) && length < size) {
            length += (size_t)snprintf(text + length, size - length, "%s[%s]",
                                       count > 0 ? " or " : "", spec->name);
            count++;
        }
    }
    return count;
}

// Nearly every object takes these somewhere, so naming one of them would not help.
static bool is_basic_message(const char *name) {
    return strcmp(name, "bang") == 0 || strcmp(name, "float") == 0 || strcmp(name, "list") == 0 ||
           strcmp(name, "symbol") == 0;
}

// Words from other physics libraries and from everyday speech, with the messages that do the job.
static const struct {
    const char *words[4];
    const char *first_message;
    const char *advice;
} synonyms[] = {
    {{"mass", "weight"}, "density", "mass is area times 'density'"},
    {{"force", "impulse", "kick"}, "push", "use 'push', or 'gravity', 'wind' or 'attract'"},
    {{"joint", "hinge", "link", "join"}, "pin", "use 'pin', 'rod', 'rope' or 'spring'"},
    {{"restitution", "elasticity"}, "bounce", "use 'bounce'"},
};

static const char *advice_for(const ClassSpec *spec, const char *name) {
    for (size_t row = 0; row < COUNT_OF(synonyms); row++) {
        for (size_t index = 0; index < COUNT_OF(synonyms[row].words); index++) {
            const char *word = synonyms[row].words[index];
            if (word && strcmp(word, name) == 0 &&
                command_find(commands_of(spec), synonyms[row].first_message)) {
                return synonyms[row].advice;
            }
        }
    }
    return NULL;
}

bool refuse_unknown_message(const ClassSpec *spec, const char *name, Problem *problem) {
    if (is_basic_message(name)) {
        return FAIL(problem, "no such message");
    }
    const char *advice = advice_for(spec, name);
    if (advice) {
        return FAIL(problem, "no such message: %s", advice);
    }
    char others[128];
    if (list_classes_taking(name, others, sizeof others) > 0) {
        return FAIL(problem, "no such message here: send it to %s", others);
    }
    const Command *nearest = command_find_nearest(commands_of(spec), name, false);
    if (nearest) {
        return FAIL(problem, "no such message: did you mean '%s'?", nearest->name);
    }
    for (size_t index = 0; index < class_count; index++) {
        const ClassSpec *other = classes[index].spec;
        nearest = command_find_nearest(commands_of(other), name, false);
        if (nearest) {
            return FAIL(problem, "no such message: did you mean '%s', which [%s] takes?",
                        nearest->name, other->name);
        }
    }
    return FAIL(problem, "no such message: the object's help lists those that it takes");
}
