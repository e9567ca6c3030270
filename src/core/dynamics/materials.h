// The settings that belong to groups: friction between two of them, and the damping, speed limit
// and morphing of each. Of the settings that match, the most recent one applies.
#pragma once

#include "core/body/filter.h"

typedef struct {
    double linear_damping;
    double spin_damping;
    double speed_limit; // or 0
    bool morphs;
} Material;

typedef struct {
    uint32_t a; // groups, or ANY_GROUP
    uint32_t b;
    bool is_on;
    Friction friction;
} FrictionRule;

// With zeroed materials, nothing is set.
typedef struct {
    ARRAY(Material) by_group; // any later group has `fallback`
    Material fallback;
    ARRAY(FrictionRule) frictions; // oldest first
} Materials;

static inline const Material *materials_of(const Materials *materials, uint32_t group) {
    return group < materials->by_group.count ? &materials->by_group.items[group]
                                             : &materials->fallback;
}

typedef void (*MaterialChange)(Material *material, const Material *wanted);

// Applies a change to one group or to ANY_GROUP. It returns false when memory runs out.
bool materials_change(Materials *materials, uint32_t group, MaterialChange change, Material wanted);

// Returns false when memory runs out.
bool materials_set_friction(Materials *materials, FrictionRule rule);

// Returns NULL when the two groups have no friction.
const Friction *materials_friction(const Materials *materials, uint32_t a, uint32_t b);

// Whether the group has friction with any group, so that contacts may turn its bodies.
bool materials_can_turn(const Materials *materials, uint32_t group);

void materials_free(Materials *materials);
