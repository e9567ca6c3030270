// Declares the state of [collide.world], and the handlers and helpers that its files share.
#pragma once

#include "pd/world/named_world.h"
#include "pd/world/step_clock.h"

typedef struct {
    Object object;
    t_outlet *events;
    t_outlet *shapes;
    t_canvas *patch;
    NamedWorld *named;
    World *world; // It is NULL until the flags have been read.
    WorldSettings settings;
    double timescale;
    Bounds bounds;
    bool has_bounds;
    Listener listener;
    StepClock step_clock;
    ARRAY(int32_t) alive_ids;
    // After a refused step the clock waits until then, or for fewer bodies.
    double retry_time;
    size_t refused_body_count;
    bool sends_detail;
    bool warned_ghost;
    bool warned_crushed;
    bool warned_dropped_time;
    bool warned_approximate;
} WorldObject;

static inline double now_in(const WorldObject *self) {
    return named_world_now(self->named);
}

// Checks that the message has ended, and applies the settings.
static inline bool apply_settings(WorldObject *self, WorldSettings settings, Reader *reader) {
    if (!read_end(reader) ||
        (self->world && !world_configure(self->world, settings, reader->problem))) {
        return false;
    }
    self->settings = settings;
    return true;
}

// Reads NAME NAME, and for a bounce E, and sets the rule for those two groups.
static inline bool apply_rule(WorldObject *self, PairResponse response, Reader *reader) {
    const char *a = NULL;
    const char *b = NULL;
    double restitution = 0;
    return read_name_selector(reader, &a) && read_name_selector(reader, &b) &&
           (response != RESPONSE_BOUNCE || read_between(reader, "E", 0, 1, &restitution)) &&
           read_end(reader) &&
           world_set_rule(self->world, a, b, response, restitution, now_in(self), reader->problem);
}

// Scene files and replies about bodies are in collide_world_io.c.

// `write FILE [NAME...]` and `read FILE` take a path that is relative to the patch.
bool world_on_write(void *object, Reader *reader);
bool world_on_read(void *object, Reader *reader);

// Queues a `body` for each selected body. A selector with no wildcard fails if it selects none.
bool world_on_get(void *object, Reader *reader);

// Sends `clear`, then the shapes and ghosts as they stood at the start. It flushes after each body
// to keep the outbox small, so the object may have been deleted when it returns.
bool world_on_dump(void *object, Reader *reader);

bool world_on_status(void *object, Reader *reader);

// The messages about solid bodies, which are the class's `shared_commands`.
extern const Command world_dynamics_commands[];

// These are in collide_world_joints.c.
bool world_on_pin(void *object, Reader *reader);
bool world_on_rod(void *object, Reader *reader);
bool world_on_rope(void *object, Reader *reader);
bool world_on_spring(void *object, Reader *reader);
bool world_on_unjoin(void *object, Reader *reader);
bool world_on_attract(void *object, Reader *reader);
bool world_on_orbit(void *object, Reader *reader);
bool world_on_wind(void *object, Reader *reader);
