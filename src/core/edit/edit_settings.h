// What an editor works on, and what it has to know about the bodies there.
#pragma once

#include "core/world/world.h"

// What sent a body to the world.
typedef enum {
    ORIGIN_MESSAGE,
    ORIGIN_DRAWING,
    ORIGIN_WIRED_OBJECT,
    ORIGIN_LINKED_OBJECT, // The object owns the geometry, so the body is only moved and turned.
    ORIGIN_TRANSIENT,     // A tracker, a camera or an emitter. The body is never edited or saved.
} BodyOrigin;

// The owner keeps these up to date.
typedef struct {
    World *world;
    double now;
    Names groups;
    double radius; // A pointer this near picks a handle. With 0, it follows the size of the scene.
    Bounds view_area;
    // The body need not exist. Without this callback, every body counts as sent by a message.
    BodyOrigin (*origin_of)(void *context, BodyKey key);
    void *context;
} EditSettings;

static inline BodyOrigin settings_origin(const EditSettings *settings, BodyKey key) {
    return settings->origin_of ? settings->origin_of(settings->context, key) : ORIGIN_MESSAGE;
}

// No groups at all, or ANY_NAME among them, stand for every group.
static inline bool is_edited_group(Names groups, const char *name) {
    bool found = groups.count == 0;
    for (size_t i = 0; i < groups.count; i++) {
        found = found || groups.names[i] == ANY_NAME || groups.names[i] == name;
    }
    return found;
}

// Adds or replaces a body, with no speed, or removes it if the shape has no geometry.
static inline bool settings_put_body(const EditSettings *settings, Shape shape, Problem *problem) {
    if (!shape.geometry) {
        world_remove(settings->world, shape.key, settings->now);
        return true;
    }
    world_jump(settings->world, shape.key);
    return world_set_shape(settings->world, shape, settings->now, problem);
}
