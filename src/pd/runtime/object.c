// Creates and destroys the objects of every class, and dispatches their messages.
#include "pd/runtime/object.h"

#include "core/base/text.h"
#include "pd/runtime/shape_reader.h"

#include <assert.h>
#include <m_imp.h>

static t_class *right_inlet_class;

// Returns the name of the message inside a list. [text] sends a message as a list, and each [clone]
// puts a number in front of that.
static const char *unwrap_list(const Object *object, const char *selector, Reader *reader) {
    if (!words_equal(selector, "list") && !words_equal(selector, "symbol")) {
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
    if (reader->atoms[numbers].a_type != A_SYMBOL ||
        !command_find(commands_of(object->spec), word)) {
        return selector;
    }
    reader->atoms += numbers + 1;
    reader->count -= numbers + 1;
    return word;
}

static void update_owner(Object *object, const char *name, Reader reader) {
    bool is_shape = words_equal(name, "shape");
    BodyKey key;
    if ((!is_shape && !words_equal(name, "remove")) || !read_key(&reader, &key)) {
        return;
    }
    if (is_shape) {
        shape_owners_record(&object->owners, key, reader.at_right_inlet);
    } else {
        shape_owners_forget(&object->owners, key, reader.at_right_inlet);
    }
}

static bool run_handler(Object *object, const char *name, Reader reader) {
    const Command *command = command_find(commands_of(object->spec), name);
    if (!command) {
        return refuse_unknown_message(object->spec, name, reader.problem);
    }
    if (object->outbox.is_looping) {
        return FAIL(reader.problem, "feedback loop: the object's output keeps coming back to it");
    }
    if (object->spec->keeps_shapes && words_equal(name, "shape") &&
        !shape_owners_reserve(&object->owners)) {
        return FAIL_MEMORY(reader.problem);
    }
    return command->handler(object, &reader);
}

static void deliver_draft(void *self, const DraftEntry *entry) {
    Object *object = self;
    ShapeSources *sources = &object->instance->sources;
    ShapeSource interrupted = sources->current;
    sources->current = entry->source;
    sources->current.sends_draft = false;
    object_receive(object, false, gensym("shape"), (int)entry->atoms.count, entry->atoms.items);
    sources->current = interrupted;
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

// Parts are moved by messages to shape objects, and may be wired to a view or a world as well. Such
// messages leave the queue alone. Any other might ask about a body that has a draft.
static bool must_run_first(const Object *object, bool is_shape) {
    bool is_shape_object = object->source.serial != 0 && !object->spec->sends_shapes;
    if (is_shape_object) {
        return false;
    }
    return !is_shape || !object->spec->keeps_shapes || object->drafts.entry_count > 0;
}

// While the draft queue has entries, this sees each message before its handler. It returns true
// when it has queued the message, and otherwise it may run the queue.
static bool intercept_draft(Object *object, const char *name, const Reader *reader) {
    DraftQueue *queue = &object->instance->drafts;
    // The queue's own deliveries pass through here too.
    if (queue->entries.count == 0 || draft_queue_is_running(queue)) {
        return false;
    }
    ShapeSource source = object->instance->sources.current;
    bool is_shape = words_equal(name, "shape");
    if (is_shape && object->spec->only_stores_shapes && is_known_draft(object, *reader, source) &&
        draft_queue_add_message(queue, &object->drafts, deliver_draft, source, reader->atoms,
                                (size_t)reader->count)) {
        return true;
    }
    if (must_run_first(object, is_shape)) {
        draft_queue_run(queue);
    }
    return false;
}

bool object_receive(Object *object, bool at_right_inlet, t_symbol *selector, int count,
                    const t_atom *atoms) {
    Problem problem;
    Reader reader = {atoms, count, &problem, at_right_inlet, false, object->instance};
    const char *name = unwrap_list(object, selector->s_name, &reader);
    ReentryGuard guard;
    outbox_enter(&object->outbox, &guard);
    bool succeeded = intercept_draft(object, name, &reader) || run_handler(object, name, reader);
    if (guard.owner_deleted) {
        return false;
    }
    if (!succeeded && guard.outer) {
        console_error_unless_repeated(&object->console, name, problem.text);
    } else if (!succeeded) {
        console_error(&object->console, name, problem.text);
    } else if (object->spec->keeps_shapes) {
        update_owner(object, name, reader);
    }
    if (object_flush(object) && object->spec->after_message) {
        object->spec->after_message(object);
    }
    return outbox_leave(&object->outbox, &guard);
}

bool object_flush(Object *object) {
    if (object->outbox.out_of_memory) {
        object->outbox.out_of_memory = false;
        console_error(&object->console, "output", "out of memory");
    }
    if (object->outbox.waiting.messages.count == 0) {
        return true;
    }
    ShapeSources *sources = &object->instance->sources;
    ShapeSource interrupted = sources->current;
    if (object->source.serial) {
        sources->current = object->source;
    }
    bool is_alive = outbox_flush(&object->outbox);
    sources->current = interrupted;
    return is_alive;
}

static void on_left_inlet(Object *object, t_symbol *selector, int count, t_atom *atoms) {
    object_receive(object, false, selector, count, atoms);
}

static void on_right_inlet(RightInlet *inlet, t_symbol *selector, int count, t_atom *atoms) {
    object_receive(inlet->object, true, selector, count, atoms);
}

static bool remove_orphan(void *object, BodyKey key, bool at_right_inlet) {
    t_atom atoms[2];
    SETSYMBOL(&atoms[0], gensym(key.name));
    SETFLOAT(&atoms[1], (t_float)key.id);
    return object_receive(object, at_right_inlet, gensym("remove"), 2, atoms);
}

bool object_pass_on(Object *object, const char *selector, Reader message) {
    outbox_atoms(&object->outbox, object->pd.ob_outlet, selector, message.atoms,
                 (size_t)message.count);
    return true;
}

bool object_pass_on_remove(void *self, Reader *reader) {
    Reader message = *reader;
    BodyKey selector;
    return read_removal(reader, &selector) && object_pass_on(self, "remove", message);
}

bool object_pass_on_clear(void *self, Reader *reader) {
    return read_end(reader) && object_pass_on(self, "clear", *reader);
}

void object_add_right_inlet(Object *object) {
    object->right_inlet = (RightInlet){right_inlet_class, object};
    inlet_new(&object->pd, &object->right_inlet.pd, NULL, NULL);
}

t_outlet *object_add_outlet(Object *object) {
    return outlet_new(&object->pd, NULL);
}

static void object_init(Object *object, const ClassSpec *spec, Instance *instance) {
    object->spec = spec;
    object->instance = instance;
    object->drafts.object = object;
    object->console = (Console){.owner = object, .class_name = spec->name};
    if (spec->keeps_shapes) {
        shape_owners_init(&object->owners, &instance->sources, &instance->ids, object,
                          remove_orphan);
    }
    if (spec->init) {
        spec->init(object);
    }
}

static bool add_source(Object *object, Problem *problem) {
    if (!object->spec->sends_shapes) {
        return true;
    }
    object->source.key = ANY_BODY;
    return shape_sources_add(&object->instance->sources, &object->source) || FAIL_MEMORY(problem);
}

void *object_create(t_symbol *name, int count, t_atom *atoms) {
    const RegisteredClass *found = class_registry_find(name->s_name);
    Instance *instance = found ? instance_acquire() : NULL;
    if (!instance) {
        return NULL;
    }
    Object *object = (Object *)pd_new(found->class);
    if (!object) {
        instance_release(instance);
        return NULL;
    }
    const ClassSpec *spec = found->spec;
    object_init(object, spec, instance);
    Problem problem;
    Reader line = {atoms, count, &problem, false, true, instance};
    const char *failed_part = "arguments";
    if (add_source(object, &problem) &&
        commands_apply_creation(commands_of(spec), spec->on_arguments, object, line,
                                &failed_part) &&
        (!spec->start || spec->start(object, &problem))) {
        return object;
    }
    object->console.owner = NULL;
    console_error(&object->console, failed_part, problem.text);
    pd_free(&object->pd.ob_pd);
    return NULL;
}

static void object_destroy(Object *object) {
    draft_queue_forget(&object->instance->drafts, &object->drafts);
    if (object->spec->destroy) {
        object->spec->destroy(object);
    }
    if (object->spec->sends_shapes && object->source.serial) {
        shape_sources_remove(&object->instance->sources, object->source);
    }
    shape_owners_free(&object->owners);
    outbox_free(&object->outbox);
    console_free(&object->console);
    instance_release(object->instance);
}

void object_register(const ClassSpec *spec) {
    assert(spec->size >= sizeof(Object));
    t_class *class = class_registry_add(spec, spec->constructor ? spec->constructor : object_create,
                                        (t_method)object_destroy);
    class_addanything(class, on_left_inlet);
    if (spec->add_methods) {
        spec->add_methods(class);
    }
}

bool object_setup(void) {
    if (right_inlet_class) {
        return false;
    }
    right_inlet_class =
        class_new(gensym("collide inlet"), NULL, NULL, sizeof(RightInlet), CLASS_PD, A_NULL);
    class_addanything(right_inlet_class, on_right_inlet);
    instance_setup();
    return true;
}

bool outlet_is_wired(t_object *box, int index) {
    t_outlet *outlet = NULL;
    return obj_starttraverseoutlet(box, &outlet, index) != NULL;
}
