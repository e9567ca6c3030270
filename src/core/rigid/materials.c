// Keeps each group's material in an array, and the friction rules in a list by age.
#include "core/rigid/materials.h"

#include <string.h>

bool materials_reserve(Materials *materials, size_t group_count) {
    if (!ARRAY_RESERVE(&materials->by_group, group_count)) {
        return false;
    }
    while (materials->by_group.count < group_count) {
        ARRAY_APPEND(&materials->by_group, materials->fallback);
    }
    return true;
}

bool materials_change(Materials *materials, uint32_t group, MaterialChange change) {
    assert(group == ANY_GROUP || group < materials->by_group.count);
    Material *material =
        group == ANY_GROUP ? &materials->fallback : &materials->by_group.items[group];
    char *field = (char *)material + change.offset;
    bool is_new = memcmp(field, change.value, change.size) != 0;
    memcpy(field, change.value, change.size);
    return is_new;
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

bool materials_have_friction(const Materials *materials, uint32_t group) {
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
