// Stores the collision filter's rules in a hash table keyed by the pair of groups.
#include "core/body/filter.h"

static uint64_t groups_key(uint32_t a, uint32_t b) {
    return a < b ? hash_key(a, b) : hash_key(b, a);
}

bool rules_set(Rules *rules, uint32_t group_a, uint32_t group_b, PairResponse response,
               double restitution) {
    uint64_t key = groups_key(group_a, group_b);
    uint32_t index = hash_table_find(&rules->by_groups, key);
    if (index == NO_INDEX) {
        index = (uint32_t)rules->list.count;
        if (!hash_table_reserve(&rules->by_groups, index + 1) ||
            !ARRAY_PUSH(&rules->list, (Rule){.response = RESPONSE_REPORT})) {
            return false;
        }
        hash_table_put(&rules->by_groups, key, index);
    }
    rules->bounce_count -= rules->list.items[index].response == RESPONSE_BOUNCE;
    rules->bounce_count += response == RESPONSE_BOUNCE;
    rules->list.items[index] = (Rule){response, restitution, ++rules->given, {group_a, group_b}};
    return true;
}

Rule rules_find(const Rules *rules, uint32_t group_a, uint32_t group_b) {
    const uint64_t keys[] = {groups_key(group_a, group_b), groups_key(group_a, ANY_GROUP),
                             groups_key(group_b, ANY_GROUP), groups_key(ANY_GROUP, ANY_GROUP)};
    Rule latest = {.response = RESPONSE_REPORT};
    for (size_t place = 0; place < COUNT_OF(keys); place++) {
        uint32_t index = hash_table_find(&rules->by_groups, keys[place]);
        if (index != NO_INDEX && rules->list.items[index].order > latest.order) {
            latest = rules->list.items[index];
        }
    }
    return latest;
}

bool rules_have_bounce(const Rules *rules, uint32_t group) {
    for (size_t index = 0; index < rules->list.count && rules->bounce_count > 0; index++) {
        const Rule *rule = &rules->list.items[index];
        for (int side = 0; side < 2 && rule->response == RESPONSE_BOUNCE; side++) {
            if ((rule->groups[side] == group || rule->groups[side] == ANY_GROUP) &&
                rules_find(rules, group, rule->groups[1 - side]).response == RESPONSE_BOUNCE) {
                return true;
            }
        }
    }
    return false;
}

void rules_free(Rules *rules) {
    ARRAY_FREE(&rules->list);
    hash_table_free(&rules->by_groups);
}
