// What the two files of [collide.world] share.
#pragma once

#include "pd/world/event_dispatch.h"
#include "pd/world/step_clock.h"

typedef struct {
    Object object;
    t_outlet *events;
    t_outlet *shapes;
    t_canvas *patch;
    NamedWorld *entry;
    World *world; // NULL until the flags have been read
    WorldSettings settings;
    Listener listener;
    StepClock step_clock;
    ARRAY(int32_t) alive_ids;
    double rests_until; // after a refused step, while there are still `crowd` bodies
    size_t crowd;
    bool said_ghost;
    bool said_trapped;
    bool said_approximate;
} WorldObject;

static inline double now_in(const WorldObject *self) {
    return named_world_now(self->entry);
}

// The handlers of the messages that add, move and remove bodies.
bool world_on_shape(void *object, Reader *reader);
bool world_on_ghost(void *object, Reader *reader);
bool world_on_pos(void *object, Reader *reader);
bool world_on_jump(void *object, Reader *reader);
bool world_on_poses(void *object, Reader *reader);
bool world_on_velocity(void *object, Reader *reader);
bool world_on_fix(void *object, Reader *reader);
bool world_on_alive(void *object, Reader *reader);
bool world_on_remove(void *object, Reader *reader);
bool world_on_clear(void *object, Reader *reader);
