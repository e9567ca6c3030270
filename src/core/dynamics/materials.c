// Keeps each group's material in an array, and the friction rules in a list by age.
#include "core/dynamics/materials.h"

bool materials_change(Materials *materials, uint32_t group, MaterialChange change,
                      Material wanted) {
    if (group == ANY_GROUP) {
        change(&materials->fallback, &wanted);
        for (size_t index = 0; index < materials->by_group.count; index++) {
            change(&materials->by_group.items[index], &wanted);
        }
        return true;
    }
    if (!ARRAY_RESERVE(&materials->by_group, (size_t)group + 1)) {
        return false;
    }
    while (materials->by_group.count <= group) {
        ARRAY_APPEND(&materials->by_group, materials->fallback);
    }
    change(&materials->by_group.items[group], &wanted);
    return true;
}

static bool covers(uint32_t pattern, uint32_t group) {
    return pattern == ANY_GROUP || pattern == group;
}

static bool rule_covers(const FrictionRule *rule, uint32_t a, uint32_t b) {
    return (covers(rule->a, a) && covers(rule->b, b)) || (covers(rule->a, b) && covers(rule->b, a));
}

// Rules that the new one overrides completely are dropped, so the list stays short.
bool materials_set_friction(Materials *materials, FrictionRule rule) {
    if (!ARRAY_RESERVE(&materials->frictions, materials->frictions.count + 1)) {
        return false;
    }
    FrictionRule *rules = materials->frictions.items;
    size_t kept = 0;
    for (size_t index = 0; index < materials->frictions.count; index++) {
        if (!rule_covers(&rule, rules[index].a, rules[index].b)) {
            rules[kept++] = rules[index];
        }
    }
    materials->frictions.count = kept;
    ARRAY_APPEND(&materials->frictions, rule);
    return true;
}

const Friction *materials_friction(const Materials *materials, uint32_t a, uint32_t b) {
    for (size_t index = materials->frictions.count; index-- > 0;) {
        const FrictionRule *rule = &materials->frictions.items[index];
        if (rule_covers(rule, a, b)) {
            return rule->is_on ? &rule->friction : NULL;
        }
    }
    return NULL;
}

bool materials_can_turn(const Materials *materials, uint32_t group) {
    for (size_t index = 0; index < materials->frictions.count; index++) {
        const FrictionRule *rule = &materials->frictions.items[index];
        if ((covers(rule->a, group) && materials_friction(materials, group, rule->b)) ||
            (covers(rule->b, group) && materials_friction(materials, group, rule->a))) {
            return true;
        }
    }
    return false;
}

void materials_free(Materials *materials) {
    ARRAY_FREE(&materials->by_group);
    ARRAY_FREE(&materials->frictions);
}
