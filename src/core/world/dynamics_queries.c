// Read-only questions about how a world moves its bodies.
#include "core/world/dynamics_queries.h"

#include "core/world/world_internal.h"

double world_timescale(const World *world) {
    return world->timescale;
}

// An unknown group has the index NO_INDEX, which only the rules with a wildcard match.
bool world_are_solid(const World *world, const char *a, const char *b) {
    Rule rule = rules_find(&world->rules, bodies_find_group(&world->bodies, a),
                           bodies_find_group(&world->bodies, b));
    return rule.response == RESPONSE_BOUNCE;
}
