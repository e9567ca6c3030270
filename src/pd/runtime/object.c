#include "pd/runtime/object.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

enum { MOST_CLASSES = 64 };

typedef struct {
    const ClassSpec *spec;
    t_class *class;
} RegisteredClass;

// Like Pd's own classes, these are shared by all its instances.
static RegisteredClass classes[MOST_CLASSES];
static size_t class_count;
static t_class *right_inlet_class;

static const char *box_name_of(const ClassSpec *spec) {
    return spec->box_name ? spec->box_name : spec->name;
}

static const RegisteredClass *find_class(const char *box_name) {
    for (size_t index = 0; index < class_count; index++) {
        if (strcmp(box_name_of(classes[index].spec), box_name) == 0) {
            return &classes[index];
        }
    }
    return NULL;
}

const ClassSpec *object_spec_of(const t_object *box) {
    for (size_t index = 0; index < class_count; index++) {
        if (classes[index].class == box->ob_pd) {
            return classes[index].spec;
        }
    }
    return NULL;
}

static Commands commands_of(const ClassSpec *spec) {
    return (Commands){spec->commands, spec->shared_commands};
}

static const Command *find_message(const Object *object, const char *name) {
    const Command *command = command_find(commands_of(object->spec), name);
    return command && command->is_message ? command : NULL;
}

// [text] sends a message as a list, and each [clone] puts a number in front of that.
static const char *unwrap_list(const Object *object, const char *selector, Reader *reader) {
    if (strcmp(selector, "list") != 0 && strcmp(selector, "symbol") != 0) {
        return selector;
    }
    int numbers = 0;
    while (numbers < reader->count && reader->atoms[numbers].a_type == A_FLOAT) {
        numbers++;
    }
    if (numbers == reader->count) {
        static const char *const short_lists[] = {"bang", "float"};
        return numbers < 2 && selector[0] == 'l' ? short_lists[numbers] : selector;
    }
    const char *word = atom_getsymbol(&reader->atoms[numbers])->s_name;
    if (reader->atoms[numbers].a_type != A_SYMBOL || !find_message(object, word)) {
        return selector;
    }
    reader->atoms += numbers + 1;
    reader->count -= numbers + 1;
    return word;
}

static void note_origin(Object *object, const char *name, Reader reader) {
    bool is_shape = strcmp(name, "shape") == 0;
    BodyKey key;
    if ((!is_shape && strcmp(name, "remove") != 0) || !read_key(&reader, &key)) {
        return;
    }
    if (is_shape) {
        keeper_note(&object->owners, key, reader.at_right_inlet);
    } else {
        keeper_forget(&object->owners, key, reader.at_right_inlet);
    }
}

static bool run_handler(Object *object, const char *name, Reader reader) {
    const Command *command = command_find(commands_of(object->spec), name);
    if (!command) {
        return FAIL(reader.problem, "no such message");
    }
    if (!command->is_message) {
        return FAIL(reader.problem, "this can only be given at creation, as -%s", name);
    }
    if (object->outbox.is_looping) {
        return FAIL(reader.problem, "feedback loop: the object's output keeps coming back to it");
    }
    if (object->spec->keeps_shapes && !keeper_reserve(&object->owners)) {
        return FAIL_MEMORY(reader.problem);
    }
    return command->handler(object, &reader);
}

bool object_receive(Object *object, bool at_right_inlet, t_symbol *selector, int count,
                    const t_atom *atoms) {
    Problem problem;
    Reader reader = {atoms, count, &problem, at_right_inlet, false, object->instance};
    const char *name = unwrap_list(object, selector->s_name, &reader);
    ReentryGuard visit;
    outbox_enter(&object->outbox, &visit);
    bool succeeded = run_handler(object, name, reader);
    if (visit.owner_deleted) {
        return false;
    }
    if (!succeeded && visit.outer) {
        console_error_unless_repeated(&object->console, name, problem.text);
    } else if (!succeeded) {
        console_error(&object->console, name, problem.text);
    } else if (object->spec->keeps_shapes) {
        note_origin(object, name, reader);
    }
    if (object_flush(object) && object->spec->after_message) {
        object->spec->after_message(object);
    }
    return outbox_leave(&object->outbox, &visit);
}

bool object_flush(Object *object) {
    if (object->outbox.out_of_memory) {
        object->outbox.out_of_memory = false;
        console_error(&object->console, "output", "out of memory");
    }
    Roster *roster = object->instance;
    ShapeSource interrupted = roster->speaking;
    if (object->source.serial) {
        roster->speaking = object->source;
    }
    bool is_alive = outbox_flush(&object->outbox);
    roster->speaking = interrupted;
    return is_alive;
}

static void on_left_inlet(Object *object, t_symbol *selector, int count, t_atom *atoms) {
    object_receive(object, false, selector, count, atoms);
}

static void on_right_inlet(RightInlet *inlet, t_symbol *selector, int count, t_atom *atoms) {
    object_receive(inlet->object, true, selector, count, atoms);
}

static bool on_departure(void *object, BodyKey key, bool at_right_inlet) {
    t_atom atoms[2];
    SETSYMBOL(&atoms[0], gensym(key.name));
    SETFLOAT(&atoms[1], (t_float)key.id);
    return object_receive(object, at_right_inlet, gensym("remove"), 2, atoms);
}

void object_add_right_inlet(Object *object) {
    object->right_inlet = (RightInlet){right_inlet_class, object};
    inlet_new(&object->pd, &object->right_inlet.pd, NULL, NULL);
}

t_outlet *object_add_outlet(Object *object) {
    return outlet_new(&object->pd, NULL);
}

static void object_init(Object *object, const ClassSpec *spec, Roster *roster) {
    object->spec = spec;
    object->instance = roster;
    roster->object_count++;
    object->console = (Console){.owner = object, .class_name = spec->name};
    if (spec->keeps_shapes) {
        keeper_init(&object->owners, roster, object, on_departure);
    }
    if (spec->init) {
        spec->init(object);
    }
}

void *object_create(t_symbol *name, int count, t_atom *atoms) {
    // Pd passes the name as it was typed, perhaps with a folder in front.
    const char *slash = strrchr(name->s_name, '/');
    const RegisteredClass *found = find_class(slash ? slash + 1 : name->s_name);
    Roster *roster = roster_get();
    Object *object = found && roster ? (Object *)pd_new(found->class) : NULL;
    if (!object) {
        return NULL;
    }
    const ClassSpec *spec = found->spec;
    object_init(object, spec, roster);
    Problem problem;
    Reader line = {atoms, count, &problem, false, true, roster};
    const char *culprit = "arguments";
    if (commands_apply_creation(commands_of(spec), spec->on_arguments, object, line, &culprit) &&
        (!spec->start || spec->start(object, &problem))) {
        return object;
    }
    object->console.owner = NULL;
    console_error(&object->console, culprit, problem.text);
    pd_free(&object->pd.ob_pd);
    return NULL;
}

static void object_destroy(Object *object) {
    if (object->spec->destroy) {
        object->spec->destroy(object);
    }
    keeper_free(&object->owners);
    outbox_free(&object->outbox);
    console_free(&object->console);
    if (--object->instance->object_count == 0) {
        geometry_cache_free(&object->instance->geometries);
        ARRAY_FREE(&object->instance->tokens);
    }
}

// Pd seeks help beside the binary, where it lies once installed. A checkout has it under help/.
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

void object_register(const ClassSpec *spec) {
    assert(class_count < MOST_CLASSES);
    Constructor constructor = spec->constructor ? spec->constructor : object_create;
    t_class *class =
        class_new(gensym(box_name_of(spec)), (t_newmethod)(t_method)constructor,
                  (t_method)object_destroy, spec->size, CLASS_DEFAULT, A_GIMME, A_NULL);
    class_addanything(class, on_left_inlet);
    locate_help(class, box_name_of(spec));
    if (spec->add_methods) {
        spec->add_methods(class);
    }
    classes[class_count++] = (RegisteredClass){spec, class};
}

bool object_support_setup(void) {
    if (right_inlet_class) {
        return false;
    }
    right_inlet_class =
        class_new(gensym("collide inlet"), NULL, NULL, sizeof(RightInlet), CLASS_PD, A_NULL);
    class_addanything(right_inlet_class, on_right_inlet);
    roster_setup();
    return true;
}
