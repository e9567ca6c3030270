#include "pd/support/world_entry.h"

#include <stdio.h>

static t_class *entry_class;

void registry_setup(void) {
    entry_class =
        class_new(gensym("collide world entry"), NULL, NULL, sizeof(WorldEntry), CLASS_PD, A_NULL);
}

// The name's address stands for it, since its text may fill a whole symbol.
static t_symbol *binding_for(const t_symbol *name) {
    char text[64];
    (void)snprintf(text, sizeof text, "#collide world %p", (const void *)name);
    return gensym(text);
}

WorldEntry *registry_acquire_private(void) {
    WorldEntry *entry = calloc(1, sizeof *entry);
    if (entry) {
        entry->pd = entry_class;
        entry->name = gensym("");
        entry->references = 1;
        courier_init(entry);
    }
    return entry;
}

WorldEntry *registry_acquire(t_symbol *name) {
    t_symbol *binding = binding_for(name);
    WorldEntry *entry = (WorldEntry *)pd_findbyclass(binding, entry_class);
    if (entry) {
        entry->references++;
        return entry;
    }
    entry = registry_acquire_private();
    if (entry) {
        entry->name = name;
        entry->binding = binding;
        pd_bind(&entry->pd, binding);
    }
    return entry;
}

void registry_release(WorldEntry *entry) {
    if (!entry || --entry->references > 0) {
        return;
    }
    if (entry->binding) {
        pd_unbind(&entry->pd, entry->binding);
    }
    courier_free(entry);
    key_map_free(&entry->claims);
    ARRAY_FREE(&entry->tethers);
    free(entry);
}

World *registry_world(const WorldEntry *entry) {
    return entry->world;
}

const Torus *registry_torus(const WorldEntry *entry) {
    return entry->world ? &world_settings(entry->world)->torus : NULL;
}

uint64_t registry_revision(const WorldEntry *entry) {
    return entry->past_revision + entry->generation +
           (entry->world ? world_revision(entry->world) : 0);
}

uint64_t registry_generation(const WorldEntry *entry) {
    return entry->generation;
}

t_symbol *registry_name(const WorldEntry *entry) {
    return entry->name;
}

double registry_now(const WorldEntry *entry) {
    return greater(logical_now(), entry->courier.woken);
}

bool registry_open_world(WorldEntry *entry, WorldSettings settings, Problem *problem) {
    if (entry->world) {
        return FAIL(problem, "there is already a world named '%.80s'", entry->name->s_name);
    }
    World *world = world_create(registry_now(entry), tethers_note_farewell, entry);
    if (!world) {
        return FAIL_MEMORY(problem);
    }
    if (!world_configure(world, settings, problem)) {
        world_destroy(world);
        return false;
    }
    entry->world = world;
    entry->generation++;
    tethers_enter_world(entry);
    return true;
}

void registry_close_world(WorldEntry *entry) {
    tethers_leave_world(entry);
    World *world = entry->world;
    entry->past_revision += world_revision(world);
    entry->generation++;
    entry->world = NULL;
    world_destroy(world);
    courier_note_loss(entry);
}
