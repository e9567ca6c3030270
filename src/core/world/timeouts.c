// Removes the bodies that have not been moved or refreshed within their group's timeout.
//
// Moves record nothing here. Instead, a scan of a group lists the members that will expire within
// half a timeout, in order. Nothing else can expire that soon, so a group is scanned at most twice
// in each timeout, however its bodies' times are staggered.
#include "core/base/sort.h"
#include "core/world/world_internal.h"

static void set_group_timeout(Group *group, double timeout, double now) {
    if (group->timeout == 0) {
        group->timeout_since = now;
    }
    group->timeout = timeout;
    group->next_scan = now;
}

bool world_set_timeout(World *world, const char *name, double timeout, double now,
                       Problem *problem) {
    Bodies *bodies = &world->bodies;
    if (name == ANY_NAME) {
        bodies->default_timeout = timeout;
        for (size_t group = 0; group < bodies->groups.count; group++) {
            set_group_timeout(&bodies->groups.items[group], timeout, now);
        }
    } else {
        uint32_t group = bodies_make_group(bodies, name);
        if (group == NO_INDEX) {
            return FAIL_MEMORY(problem);
        }
        set_group_timeout(&bodies->groups.items[group], timeout, now);
    }
    world->next_expiry = now;
    return true;
}

static double expiry_of(World *world, const Group *group, uint32_t slot) {
    world->work.bodies_examined++;
    const Bodies *bodies = &world->bodies;
    double last_update = bodies->records.items[slot].refreshed;
    // A pose that the world itself has given to a body is no sign of life.
    if (!bodies_have(bodies, slot, BODY_DYNAMIC) || bodies->poses.shares_times.items[slot]) {
        last_update = greater(last_update, bodies_pose_times(bodies, slot).latest);
    }
    return greater(last_update, group->timeout_since) + group->timeout;
}

static bool expires_later(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const Expiry *)a)->time > ((const Expiry *)b)->time;
}

// A body for which the list has no room only brings the next scan closer.
static void scan_group(World *world, Group *group, double now) {
    group->next_scan = INFINITY;
    group->expiries.count = 0;
    for (size_t place = group->members.count; place-- > 0;) {
        uint32_t slot = group->members.items[place];
        Expiry expiry = {expiry_of(world, group, slot), slot};
        if (expiry.time <= now + TIME_SLACK) {
            world_remove_slot(world, slot, now);
        } else if (expiry.time > now + group->timeout / 2 ||
                   !ARRAY_PUSH(&group->expiries, expiry)) {
            group->next_scan = lesser(group->next_scan, expiry.time);
        }
    }
    sort_items(group->expiries.items, group->expiries.count, sizeof(Expiry), expires_later, NULL);
}

static double next_listed(const Group *group) {
    return group->expiries.count > 0 ? group->expiries.items[group->expiries.count - 1].time
                                     : INFINITY;
}

// A listed body may since have been refreshed or removed, and its slot reused.
static void expire_listed(World *world, Group *group, double now) {
    while (next_listed(group) <= now + TIME_SLACK) {
        uint32_t slot = group->expiries.items[--group->expiries.count].slot;
        if (!bodies_have(&world->bodies, slot, BODY_PRESENT) ||
            bodies_group_of(&world->bodies, slot) != group) {
            continue;
        }
        double expiry = expiry_of(world, group, slot);
        if (expiry <= now + TIME_SLACK) {
            world_remove_slot(world, slot, now);
        } else {
            group->next_scan = lesser(group->next_scan, expiry);
        }
    }
}

void world_expire(World *world, double now) {
    if (world->next_expiry > now + TIME_SLACK) {
        return;
    }
    world->next_expiry = INFINITY;
    for (size_t index = 0; index < world->bodies.groups.count; index++) {
        Group *group = &world->bodies.groups.items[index];
        if (group->timeout == 0) {
            continue;
        }
        if (group->next_scan <= now + TIME_SLACK) {
            scan_group(world, group, now);
        }
        expire_listed(world, group, now);
        world->next_expiry =
            lesser(world->next_expiry, lesser(group->next_scan, next_listed(group)));
    }
    world_send_removals(world, now);
}
