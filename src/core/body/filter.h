// The collision filter: whether two groups report their contacts, ignore each other or bounce. Of
// the rules that match a pair, the most recent one applies.
#pragma once

#include "core/base/array.h"
#include "core/base/hash_table.h"

typedef enum { RESPONSE_REPORT, RESPONSE_IGNORE, RESPONSE_BOUNCE } PairResponse;

#define ANY_GROUP (NO_INDEX - 1)

typedef struct {
    PairResponse response;
    double restitution;
    uint64_t order;
    uint32_t groups[2];
} Rule;

typedef struct {
    double sliding; // the Coulomb coefficient
    double rolling; // as a share of the radius
} Friction;

// With zeroed rules, every pair is reported.
typedef struct {
    ARRAY(Rule) list;
    HashTable by_groups;
    uint64_t given;
    size_t bounce_count;
} Rules;

// False when memory runs out.
bool rules_set(Rules *rules, uint32_t group_a, uint32_t group_b, PairResponse response,
               double restitution);

Rule rules_find(const Rules *rules, uint32_t group_a, uint32_t group_b);

// Whether the group is solid to some group, which need not exist yet.
bool rules_have_bounce(const Rules *rules, uint32_t group);

void rules_free(Rules *rules);
