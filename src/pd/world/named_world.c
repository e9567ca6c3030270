#include "pd/world/world_entry.h"

#include <stdio.h>

static t_class *entry_class;

void named_world_setup(void) {
    entry_class =
        class_new(gensym("collide world entry"), NULL, NULL, sizeof(NamedWorld), CLASS_PD, A_NULL);
}

// The name's address stands for it, since its text may fill a whole symbol.
static t_symbol *binding_for(const t_symbol *name) {
    char text[64];
    (void)snprintf(text, sizeof text, "#collide world %p", (const void *)name);
    return gensym(text);
}

NamedWorld *named_world_acquire_private(void) {
    NamedWorld *entry = calloc(1, sizeof *entry);
    if (entry) {
        entry->pd = entry_class;
        entry->name = gensym("");
        entry->references = 1;
        dispatcher_init(entry);
    }
    return entry;
}

NamedWorld *named_world_acquire(t_symbol *name) {
    t_symbol *binding = binding_for(name);
    NamedWorld *entry = (NamedWorld *)pd_findbyclass(binding, entry_class);
    if (entry) {
        entry->references++;
        return entry;
    }
    entry = named_world_acquire_private();
    if (entry) {
        entry->name = name;
        entry->binding = binding;
        pd_bind(&entry->pd, binding);
    }
    return entry;
}

void named_world_release(NamedWorld *entry) {
    if (!entry || --entry->references > 0) {
        return;
    }
    if (entry->binding) {
        pd_unbind(&entry->pd, entry->binding);
    }
    dispatcher_free(entry);
    key_map_free(&entry->claims);
    ARRAY_FREE(&entry->links);
    free(entry);
}

World *named_world_world(const NamedWorld *entry) {
    return entry->world;
}

const Torus *named_world_torus(const NamedWorld *entry) {
    return entry->world ? &world_settings(entry->world)->torus : NULL;
}

uint64_t named_world_revision(const NamedWorld *entry) {
    return entry->past_revision + entry->generation +
           (entry->world ? world_revision(entry->world) : 0);
}

uint64_t named_world_generation(const NamedWorld *entry) {
    return entry->generation;
}

t_symbol *named_world_name(const NamedWorld *entry) {
    return entry->name;
}

double named_world_now(const NamedWorld *entry) {
    return greater(logical_now(), entry->dispatcher.woken);
}

bool named_world_open_world(NamedWorld *entry, WorldSettings settings, Problem *problem) {
    if (entry->world) {
        return FAIL(problem, "there is already a world named '%.80s'", entry->name->s_name);
    }
    World *world = world_create(named_world_now(entry), body_links_note_farewell, entry);
    if (!world) {
        return FAIL_MEMORY(problem);
    }
    if (!world_configure(world, settings, problem)) {
        world_destroy(world);
        return false;
    }
    entry->world = world;
    entry->generation++;
    body_links_enter_world(entry);
    return true;
}

void named_world_close_world(NamedWorld *entry) {
    body_links_leave_world(entry);
    World *world = entry->world;
    entry->past_revision += world_revision(world);
    entry->generation++;
    entry->world = NULL;
    world_destroy(world);
    dispatcher_note_loss(entry);
}
