// One clock checks for the world after a second, and for the groups after five.
#include "pd/world/world_hint.h"

#include <stdio.h>

#define WORLD_MILLISECONDS 1000.0
#define GROUP_MILLISECONDS 5000.0

enum { MOST_LISTED = 8 };

// Names for the console, separated by commas.
typedef struct {
    char text[MOST_LISTED * 40];
    size_t length;
    int count;
} Listing;

static void list_name(Listing *listing, const char *name) {
    if (listing->count <= MOST_LISTED) {
        listing->length += (size_t)snprintf(
            listing->text + listing->length, sizeof listing->text - listing->length, "%s%.32s",
            listing->count > 0 ? ", " : "", listing->count < MOST_LISTED ? name : "...");
    }
    listing->count++;
}

void world_hint_say_missing(WorldHint *hint) {
    Listing worlds = {0};
    for (NamedWorld *each = hint->object->instance->open_worlds; each; each = each->next_open) {
        list_name(&worlds, each->name->s_name[0] ? each->name->s_name : "one with no name");
    }
    console_warn_once(&hint->object->console, &hint->said_world,
                      "there is no [collide.world %.80s]. %s%s", hint->named->name->s_name,
                      worlds.count > 0 ? "These worlds exist: " : "No world exists yet.",
                      worlds.text);
}

static void say_if_unused(const WorldHint *hint, const World *world, const char *group) {
    if (group == ANY_NAME || world_group(world, group).revision > 0) {
        return;
    }
    Listing groups = {0};
    for (size_t index = 0; index < world_group_count(world); index++) {
        GroupState other = world_group_at(world, index);
        if (other.revision > 0) {
            list_name(&groups, other.name);
        }
    }
    bool said = false;
    console_warn_once(
        &hint->object->console, &said, "no body named '%.80s' has come yet. %s%s", group,
        groups.count > 0 ? "The world has these groups: " : "The world is empty.", groups.text);
}

static void on_clock(WorldHint *hint) {
    const World *world = named_world_world(hint->named);
    if (hint->checks_groups_next) {
        if (world) {
            say_if_unused(hint, world, hint->groups[0]);
            say_if_unused(hint, world, hint->groups[1]);
        }
        return;
    }
    if (!world && hint->named->name->s_name[0]) {
        world_hint_say_missing(hint);
    }
    if (hint->groups[0] || hint->groups[1]) {
        hint->checks_groups_next = true;
        clock_delay(hint->clock, GROUP_MILLISECONDS - WORLD_MILLISECONDS);
    }
}

void world_hint_start_with_groups(WorldHint *hint, Object *object, NamedWorld *named,
                                  const char *group_a, const char *group_b) {
    world_hint_free(hint);
    *hint = (WorldHint){.object = object,
                        .named = named,
                        .groups = {group_a, group_b == group_a ? ANY_NAME : group_b}};
    // Setting a clock walks Pd's list of them, so a thousand objects set none without need.
    if (named && (!named_world_world(named) || group_a || group_b)) {
        hint->clock = clock_new(hint, (t_method)on_clock);
        clock_delay(hint->clock, WORLD_MILLISECONDS);
    }
}

void world_hint_start(WorldHint *hint, Object *object, NamedWorld *named) {
    world_hint_start_with_groups(hint, object, named, ANY_NAME, ANY_NAME);
}

void world_hint_free(WorldHint *hint) {
    if (hint->clock) {
        clock_free(hint->clock);
        hint->clock = NULL;
    }
}
