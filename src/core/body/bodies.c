// The body store: parallel arrays with a free list of slots, and hash tables that find bodies and
// groups.
#include "core/body/bodies.h"

uint32_t bodies_find_group(const Bodies *bodies, const char *name) {
    return hash_table_find(&bodies->groups_by_name, (uintptr_t)name);
}

static uint32_t find_member(const Bodies *bodies, uint32_t group, int32_t id) {
    return hash_table_find(&bodies->slots_by_key, hash_key(group, (uint32_t)id));
}

uint32_t bodies_find(const Bodies *bodies, BodyKey key) {
    return find_member(bodies, bodies_find_group(bodies, key.name), key.id);
}

uint32_t bodies_make_group(Bodies *bodies, const char *name) {
    uint32_t group = bodies_find_group(bodies, name);
    if (group != NO_INDEX) {
        return group;
    }
    group = (uint32_t)bodies->groups.count;
    if (!hash_table_reserve(&bodies->groups_by_name, group + 1) ||
        !ARRAY_PUSH(
            &bodies->groups,
            (Group){.name = name, .timeout = bodies->default_timeout, .next_scan = INFINITY})) {
        return NO_INDEX;
    }
    hash_table_put(&bodies->groups_by_name, (uintptr_t)name, group);
    return group;
}

bool bodies_reserve(Bodies *bodies, size_t total) {
    return ARRAY_RESERVE(&bodies->records, total) && pose_store_reserve(&bodies->poses, total) &&
           ARRAY_RESERVE(&bodies->proxies, total) && ARRAY_RESERVE(&bodies->flags, total) &&
           ARRAY_RESERVE(&bodies->dirty, total) && ARRAY_RESERVE(&bodies->stale_proxies, total) &&
           ARRAY_RESERVE(&bodies->selection, total) && ARRAY_RESERVE(&bodies->is_listed, total) &&
           hash_table_reserve(&bodies->slots_by_key, total);
}

static uint32_t take_slot(Bodies *bodies) {
    if (bodies->count < bodies->records.count) {
        uint32_t slot = bodies->first_vacant;
        bodies->first_vacant = bodies->records.items[slot].place_in_group;
        return slot;
    }
    assert(bodies->records.count < bodies->records.capacity);
    bodies->flags.items[bodies->records.count] = 0;
    bodies->is_listed.items[bodies->records.count] = false;
    return (uint32_t)bodies->records.count++;
}

uint32_t bodies_add(Bodies *bodies, uint32_t group, int32_t id, TimedPose sample) {
    assert(find_member(bodies, group, id) == NO_INDEX);
    uint32_t slot = take_slot(bodies);
    assert(!bodies_have(bodies, slot, BODY_PRESENT));
    Group *home = &bodies->groups.items[group];
    Body *body = &bodies->records.items[slot];
    *body = (Body){.group = group,
                   .id = id,
                   .serial = ++bodies->serial,
                   .refreshed = sample.time,
                   .place_in_group = (uint32_t)home->members.count,
                   .first_link = NO_INDEX};
    pose_store_start(&bodies->poses, slot, sample);
    bodies->proxies.items[slot] = (Proxy){.x = NAN}; // NaN: not in the broad phase yet
    bodies->flags.items[slot] |= BODY_PRESENT;
    ARRAY_APPEND(&home->members, slot);
    home->run_ids = 0;
    hash_table_put(&bodies->slots_by_key, hash_key(group, (uint32_t)id), slot);
    bodies->count++;
    return slot;
}

void bodies_set_geometry(Bodies *bodies, uint32_t slot, Geometry *geometry) {
    Body *body = &bodies->records.items[slot];
    geometry_retain(geometry);
    geometry_release(body->geometry);
    body->geometry = geometry;
    if (bodies->poses.history_states.items[slot] != HISTORY_NONE) {
        motion_forget_tested(bodies_history(bodies, slot));
    }
    bodies->flags.items[slot] &= (uint8_t)~BODY_OFF_CENTER;
    if (!vector_is_zero(bounds_center(geometry->bounds))) {
        bodies->flags.items[slot] |= BODY_OFF_CENTER;
    }
    bodies_mark_dirty(bodies, slot);
    bodies_group_of(bodies, slot)->revision++;
}

void bodies_remove(Bodies *bodies, uint32_t slot) {
    Body *body = &bodies->records.items[slot];
    Group *home = &bodies->groups.items[body->group];
    assert(bodies_have(bodies, slot, BODY_PRESENT));
    assert(body->first_link == NO_INDEX && !body->has_rigid_body);
    uint32_t last = home->members.items[--home->members.count];
    home->members.items[body->place_in_group] = last;
    bodies->records.items[last].place_in_group = body->place_in_group;
    home->run_ids = 0;
    home->revision++;
    hash_table_remove(&bodies->slots_by_key, hash_key(body->group, (uint32_t)body->id));
    geometry_release(body->geometry);
    body->geometry = NULL;
    // These flags say that a list still names the slot, so they outlive the body.
    bodies->flags.items[slot] &= BODY_DIRTY | BODY_PROXY_STALE | BODY_IN_ESCAPEE_LIST;
    body->place_in_group = bodies->first_vacant;
    bodies->first_vacant = slot;
    bodies->count--;
}

static void select_in_group(Bodies *bodies, uint32_t group, int32_t id) {
    const Slots *members = &bodies->groups.items[group].members;
    if (id == ANY_ID) {
        for (size_t place = 0; place < members->count; place++) {
            ARRAY_APPEND(&bodies->selection, members->items[place]);
        }
        return;
    }
    uint32_t slot = find_member(bodies, group, id);
    if (slot != NO_INDEX) {
        ARRAY_APPEND(&bodies->selection, slot);
    }
}

const Slots *bodies_select(Bodies *bodies, BodyKey selector) {
    bodies->selection.count = 0;
    if (selector.name == ANY_NAME) {
        for (uint32_t group = 0; group < bodies->groups.count; group++) {
            select_in_group(bodies, group, selector.id);
        }
        return &bodies->selection;
    }
    uint32_t group = bodies_find_group(bodies, selector.name);
    if (group != NO_INDEX) {
        select_in_group(bodies, group, selector.id);
    }
    return &bodies->selection;
}

size_t bodies_count_selected(const Bodies *bodies, BodyKey selector) {
    if (selector.name != ANY_NAME) {
        uint32_t group = bodies_find_group(bodies, selector.name);
        if (group == NO_INDEX) {
            return 0;
        }
        return selector.id == ANY_ID ? bodies->groups.items[group].members.count
                                     : find_member(bodies, group, selector.id) != NO_INDEX;
    }
    if (selector.id == ANY_ID) {
        return bodies->count;
    }
    size_t count = 0;
    for (uint32_t group = 0; group < bodies->groups.count; group++) {
        count += find_member(bodies, group, selector.id) != NO_INDEX;
    }
    return count;
}

// Puts the members in a table by id, and reads the runs off it.
bool bodies_find_runs(Bodies *bodies, Group *group, size_t count) {
    if (group->run_ids == count) {
        return true;
    }
    Slots *by_id = &bodies->by_id;
    if (!ARRAY_RESERVE(by_id, count)) {
        return false;
    }
    memset(by_id->items, 0xFF, count * sizeof *by_id->items);
    for (size_t place = 0; place < group->members.count; place++) {
        int32_t id = bodies->records.items[group->members.items[place]].id;
        if (id >= 0 && (size_t)id < count) {
            by_id->items[id] = group->members.items[place];
        }
    }
    group->run_ids = 0;
    group->runs.count = 0;
    for (uint32_t id = 0; id < count;) {
        IdRun run = {id, by_id->items[id], 1};
        while (++id < count && run.first_slot != NO_INDEX &&
               by_id->items[id] == run.first_slot + run.count) {
            run.count++;
        }
        if (run.first_slot != NO_INDEX && !ARRAY_PUSH(&group->runs, run)) {
            return false;
        }
    }
    group->run_ids = count;
    return true;
}

void bodies_move(Bodies *bodies, uint32_t slot, TimedPose sample) {
    if (bodies->poses.history_states.items[slot] == HISTORY_AT_LATEST) {
        bodies_history(bodies, slot); // The path is to start at the pose that is being replaced.
    }
    Motion motion = bodies_motion(bodies, slot);
    bool has_moved = !pose_equal(motion.latest.pose, sample.pose);
    if (motion_is_regular(&motion, motion_regular_until(sample.time))) {
        pose_store_advance(&bodies->poses, slot, sample.pose);
        pose_store_own_times(&bodies->poses, slot, (PoseTimes){sample.time, motion.latest.time});
    } else {
        Motion irregular = motion;
        motion_move_irregularly(&irregular, bodies_history(bodies, slot), sample);
        pose_store_set(&bodies->poses, slot, &irregular);
    }
    if (has_moved) {
        bodies_mark_moved(bodies, slot);
        bodies_group_of(bodies, slot)->revision++;
    }
}

void bodies_jump(Bodies *bodies, uint32_t slot) {
    Motion motion = bodies_motion(bodies, slot);
    motion_jump(&motion);
    pose_store_set(&bodies->poses, slot, &motion);
}

void bodies_mark_tested(Bodies *bodies, bool tracks_paths) {
    uint8_t *flags = bodies->flags.items;
    const uint32_t *dirty = bodies->dirty.items;
    size_t count = bodies->dirty.count;
    const uint8_t kept = (uint8_t) ~(BODY_DIRTY | BODY_FRESH);
    size_t slot_count = bodies->records.count;
    // When many bodies are dirty, a vectorised pass over every flag is faster.
    if (count > slot_count / 16) {
        for (size_t slot = 0; slot < slot_count; slot++) {
            flags[slot] &= kept;
        }
    } else {
        for (size_t place = 0; place < count; place++) {
            flags[dirty[place]] &= kept;
        }
    }
    for (size_t place = 0; tracks_paths && place < count; place++) {
        bodies_start_path(bodies, dirty[place]);
    }
    bodies->dirty.count = 0;
}

static void free_group(Group *group) {
    ARRAY_FREE(&group->members);
    ARRAY_FREE(&group->runs);
    ARRAY_FREE(&group->expiries);
}

void bodies_free(Bodies *bodies) {
    for (size_t slot = 0; slot < bodies->records.count; slot++) {
        geometry_release(bodies->records.items[slot].geometry);
    }
    for (size_t group = 0; group < bodies->groups.count; group++) {
        free_group(&bodies->groups.items[group]);
    }
    ARRAY_FREE(&bodies->records);
    pose_store_free(&bodies->poses);
    ARRAY_FREE(&bodies->proxies);
    ARRAY_FREE(&bodies->flags);
    ARRAY_FREE(&bodies->is_listed);
    ARRAY_FREE(&bodies->dirty);
    ARRAY_FREE(&bodies->stale_proxies);
    ARRAY_FREE(&bodies->selection);
    ARRAY_FREE(&bodies->by_id);
    ARRAY_FREE(&bodies->groups);
    hash_table_free(&bodies->groups_by_name);
    hash_table_free(&bodies->slots_by_key);
}
