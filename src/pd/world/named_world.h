// Finds worlds by name. A NamedWorld lasts while anything holds it, whether or not a
// [collide.world] of that name exists, so the order in which objects are created does not matter.
#pragma once

#include "core/world/step_record.h"
#include "pd/world/body_origins.h"
#include "pd/world/event_dispatch.h"
#include "pd/world/overlays.h"

typedef struct NamedWorld NamedWorld;

// Callbacks that follow the worlds of one name. The subscriber's state starts with this struct.
typedef struct {
    void (*on_opened)(NamedWorld *named);
    void (*on_closing)(NamedWorld *named);
    void (*on_body_removed)(NamedWorld *named, BodyKey key, Pose pose);
    void (*destroy)(NamedWorld *named);
} WorldObserver;

// Is told at once of each body that is removed. The callback must not call the world.
typedef struct RemovalListener {
    BodyRemovedCallback on_removed;
    void *context;
    struct RemovalListener *next;
} RemovalListener;

struct NamedWorld {
    t_pd pd;
    t_symbol *name;
    t_symbol *binding; // This private symbol finds it.
    size_t references;
    uint64_t generation;    // This rises when a world is opened or closed.
    uint64_t past_revision; // This keeps named_world_revision from repeating a value.
    EventDispatcher dispatcher;
    Overlays overlays;
    BodyOrigins origins;
    WorldObserver *observer; // It is NULL until a body link subscribes.
    RemovalListener *removal_listeners;
    StepObserver *step_observers;
    StepObserver relay; // The open world has this observer while the list above has any.
    Instance *instance; // It is held while the world is open.
    NamedWorld *next_open;
};

// The setup of [collide.world] calls this.
void named_world_setup(void);

// Finds or creates the NamedWorld, and takes a reference. Returns NULL when memory runs out.
NamedWorld *named_world_acquire(t_symbol *name);

// Creates a NamedWorld that no name finds. Returns NULL when memory runs out.
NamedWorld *named_world_acquire_private(void);

// Accepts NULL, and sends nothing, so a free method may call it.
void named_world_release(NamedWorld *named);

// Returns NULL while there is no [collide.world] of that name. Any output may delete the world, so
// ask again after it.
World *named_world_world(const NamedWorld *named);

// Returns NULL while there is no world.
const Torus *named_world_torus(const NamedWorld *named);

// Returns a number that changes whenever the world's appearance may have changed.
uint64_t named_world_revision(const NamedWorld *named);

// Tells one world of this name from those before and after it.
uint64_t named_world_generation(const NamedWorld *named);

// Returns the logical time to give to the world.
double named_world_now(const NamedWorld *named);

void named_world_add_removal_listener(NamedWorld *named, RemovalListener *listener);
void named_world_remove_removal_listener(NamedWorld *named, const RemovalListener *listener);

// The observer gets the record of each step of every world that has this name, now or later.
void named_world_add_step_observer(NamedWorld *named, StepObserver *observer);
void named_world_remove_step_observer(NamedWorld *named, const StepObserver *observer);

// Creates the world. Fails if the name already has one.
bool named_world_open(NamedWorld *named, WorldSettings settings, Problem *problem);

// Destroys the world. The listeners are told later in the same logical instant.
void named_world_close(NamedWorld *named);
