// The settings that belong to groups: friction between two of them, and the material of
// each. Of the settings that match, the most recent one applies.
#pragma once

#include "core/base/vector.h"
#include "core/body/filter.h"

typedef struct {
    double linear;
    double spin;
} Damping;

typedef struct {
    Damping damping;
    double speed_limit; // or 0
    double density;
    double belt_speed;
    Vector gravity; // This is NAN unless the group has its own.
    bool morphs;
    bool is_upright;
    bool is_free; // Its bodies are free from the moment that they are added.
} Material;

typedef struct {
    uint32_t a; // groups, or ANY_GROUP
    uint32_t b;
    bool is_on;
    Friction friction;
} FrictionRule;

typedef struct {
    ARRAY(Material) by_group; // any later group has `fallback`
    Material fallback;
    ARRAY(FrictionRule) frictions; // oldest first
} Materials;

static inline const Material *materials_of(const Materials *materials, uint32_t group) {
    return group < materials->by_group.count ? &materials->by_group.items[group]
                                             : &materials->fallback;
}

static inline Materials materials_default(void) {
    return (Materials){.fallback = {.density = 1, .gravity = {NAN, NAN}}};
}

// A new value for one field of a material.
typedef struct {
    size_t offset;
    size_t size;
    const void *value;
} MaterialChange;

// Gives the first so many groups materials of their own. Returns false when memory runs out.
bool materials_reserve(Materials *materials, size_t group_count);

// Changes a group that has its own material or, for ANY_GROUP, the fallback. Returns whether the
// value is new.
bool materials_change(Materials *materials, uint32_t group, MaterialChange change);

// Returns false when memory runs out.
bool materials_set_friction(Materials *materials, FrictionRule rule);

// Returns NULL when the two groups have no friction.
const Friction *materials_friction(const Materials *materials, uint32_t a, uint32_t b);

// Whether the group has friction with any group.
bool materials_have_friction(const Materials *materials, uint32_t group);

void materials_free(Materials *materials);
