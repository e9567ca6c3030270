// Keeps the reference-counted registry of named worlds, in Pd's table of bound symbols.
#include "pd/world/named_world.h"

#include "core/world/world_dynamics.h"

#include <assert.h>
#include <stdio.h>

static t_class *named_world_class;

void named_world_setup(void) {
    named_world_class =
        class_new(gensym("collide named world"), NULL, NULL, sizeof(NamedWorld), CLASS_PD, A_NULL);
}

// The binding is made from the name's address, since the name may be as long as a symbol can be.
static t_symbol *binding_for(const t_symbol *name) {
    char text[64];
    (void)snprintf(text, sizeof text, "#collide world %p", (const void *)name);
    return gensym(text);
}

// An event may make the patch delete every holder. Freeing then waits until the sending is over.
static void free_if_unused(void *owner) {
    NamedWorld *named = owner;
    if (named->references > 0 || named->dispatcher.is_sending) {
        return;
    }
    assert(!named->dispatcher.world);
    if (named->binding) {
        pd_unbind(&named->pd, named->binding);
    }
    if (named->observer) {
        named->observer->destroy(named);
    }
    dispatcher_free(&named->dispatcher);
    free(named);
}

NamedWorld *named_world_acquire_private(void) {
    NamedWorld *named = calloc(1, sizeof *named);
    if (named) {
        named->pd = named_world_class;
        named->name = gensym("");
        named->references = 1;
        dispatcher_init(&named->dispatcher, free_if_unused, named);
    }
    return named;
}

NamedWorld *named_world_acquire(t_symbol *name) {
    t_symbol *binding = binding_for(name);
    NamedWorld *named = (NamedWorld *)pd_findbyclass(binding, named_world_class);
    if (named) {
        named->references++;
        return named;
    }
    named = named_world_acquire_private();
    if (named) {
        named->name = name;
        named->binding = binding;
        pd_bind(&named->pd, binding);
    }
    return named;
}

void named_world_release(NamedWorld *named) {
    if (named) {
        assert(named->references > 0);
        named->references--;
        free_if_unused(named);
    }
}

World *named_world_world(const NamedWorld *named) {
    return named->dispatcher.world;
}

const Torus *named_world_torus(const NamedWorld *named) {
    return named->dispatcher.world ? &world_settings(named->dispatcher.world)->torus : NULL;
}

uint64_t named_world_revision(const NamedWorld *named) {
    return named->past_revision + named->generation + named->overlays.revision +
           (named->dispatcher.world ? world_revision(named->dispatcher.world) : 0);
}

uint64_t named_world_generation(const NamedWorld *named) {
    return named->generation;
}

double named_world_now(const NamedWorld *named) {
    return dispatcher_now(&named->dispatcher);
}

void named_world_add_removal_listener(NamedWorld *named, RemovalListener *listener) {
    listener->next = named->removal_listeners;
    named->removal_listeners = listener;
}

void named_world_remove_removal_listener(NamedWorld *named, const RemovalListener *listener) {
    RemovalListener **link = &named->removal_listeners;
    while (*link != listener) {
        link = &(*link)->next;
    }
    *link = listener->next;
}

static void relay_step(void *context, const StepRecord *record) {
    const NamedWorld *named = context;
    for (const StepObserver *each = named->step_observers; each; each = each->next) {
        each->on_step(each->context, record);
    }
}

static void start_relay(NamedWorld *named) {
    if (named->dispatcher.world && named->step_observers) {
        named->relay = (StepObserver){.on_step = relay_step, .context = named};
        world_add_observer(named->dispatcher.world, &named->relay);
    }
}

void named_world_add_step_observer(NamedWorld *named, StepObserver *observer) {
    observer->next = named->step_observers;
    named->step_observers = observer;
    if (!observer->next) {
        start_relay(named);
    }
}

void named_world_remove_step_observer(NamedWorld *named, const StepObserver *observer) {
    StepObserver **link = &named->step_observers;
    while (*link != observer) {
        link = &(*link)->next;
    }
    *link = observer->next;
    if (named->dispatcher.world && !named->step_observers) {
        world_remove_observer(named->dispatcher.world, &named->relay);
    }
}

static bool list_as_open(NamedWorld *named) {
    named->instance = instance_acquire();
    if (named->instance) {
        named->next_open = named->instance->open_worlds;
        named->instance->open_worlds = named;
    }
    return named->instance != NULL;
}

static void unlist_as_open(NamedWorld *named) {
    NamedWorld **link = &named->instance->open_worlds;
    while (*link != named) {
        link = &(*link)->next_open;
    }
    *link = named->next_open;
    instance_release(named->instance);
}

static void on_body_removed(void *context, BodyKey key, Pose pose) {
    NamedWorld *named = context;
    body_origins_on_removed(&named->origins, key);
    if (named->observer) {
        named->observer->on_body_removed(named, key, pose);
    }
    for (RemovalListener *each = named->removal_listeners; each; each = each->next) {
        each->on_removed(each->context, key, pose);
    }
}

bool named_world_open(NamedWorld *named, WorldSettings settings, Problem *problem) {
    if (named->dispatcher.world) {
        return FAIL(problem, "there is already a world named '%.80s'", named->name->s_name);
    }
    World *world = world_create(named_world_now(named), on_body_removed, named);
    if (!world) {
        return FAIL_MEMORY(problem);
    }
    if (!world_configure(world, settings, problem) ||
        !(list_as_open(named) || FAIL_MEMORY(problem))) {
        world_destroy(world);
        return false;
    }
    named->dispatcher.world = world;
    start_relay(named);
    named->generation++;
    if (named->observer) {
        named->observer->on_opened(named);
    }
    return true;
}

void named_world_close(NamedWorld *named) {
    assert(named->dispatcher.world);
    if (named->observer) {
        named->observer->on_closing(named);
    }
    World *world = named->dispatcher.world;
    named->past_revision += world_revision(world);
    named->generation++;
    unlist_as_open(named);
    dispatcher_close_world(&named->dispatcher);
    world_destroy(world);
    body_origins_clear(&named->origins);
}
