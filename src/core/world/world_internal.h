// The World struct and the functions shared by the files that implement world.h.
#pragma once

#include "core/body/filter.h"
#include "core/broad_phase/neighbor_list.h"
#include "core/contact/contact.h"
#include "core/contact/contact_changes.h"
#include "core/contact/contact_set.h"
#include "core/contact/event_queue.h"
#include "core/dynamics/simulation.h"
#include "core/world/world_dynamics.h"

struct World {
    WorldSettings settings;
    Space space;
    Bodies bodies;
    Rules rules;
    ContactSet contacts;
    Materials materials;
    Morphs morphs;
    double timescale;
    bool has_bounds;
    Bounds bounds;
    ARRAY(BodyKey) departures; // the bodies that have left the bounds
    size_t departures_taken;
    BroadPhase broad;
    EventQueue queue;

    // The working data of a step. Nothing else changes until the step is sure to succeed.
    Simulation simulation;
    SlotPairs unsure; // candidate pairs that need the narrow phase
    SlotPairs hits;   // candidate pairs whose proxies prove that they touch
    ContactChanges changes;

    StepObserver *observers;
    ARRAY(RecordedHit) recorded_hits;
    ARRAY(RecordedContact) recorded_contacts;

    WorldWork work;
    double stepped; // the time of the last step
    double next_expiry;
    uint64_t revision;
    unsigned notices;
    unsigned notices_taken;
    BodyRemovedCallback on_removed;
    void *on_removed_context;
    WantedFieldsCallback wanted_fields;
    void *wanted_fields_context;
};

static inline bool world_sweeps(const World *world) {
    return world->settings.sweep || world->settings.exact;
}

// Whether any pair may be swept, in which case each body's path since the last step is needed.
static inline bool world_tracks_paths(const World *world) {
    return world_sweeps(world) || world->rules.bounce_count > 0;
}

static inline Rule world_rule(const World *world, SlotPair pair) {
    if (joints_are_pinned(&world->simulation.joints, pair)) {
        return (Rule){.response = RESPONSE_IGNORE};
    }
    if (world->rules.list.count == 0) {
        return (Rule){.response = RESPONSE_REPORT};
    }
    const Body *records = world->bodies.records.items;
    return rules_find(&world->rules, records[pair.a].group, records[pair.b].group);
}

// Closes a contact and gathers its end for world_send_forced.
void world_force_end(World *world, Contact *contact, double now);

// Sends the gathered ends, after any waiting events of pairs that are now removed or ignored.
void world_send_forced(World *world, double now);

// Removes a body, and gathers its waiting events and the ends of its contacts.
void world_remove_slot(World *world, uint32_t slot, double now);

// Sends what removals have gathered.
static inline void world_send_removals(World *world, double now) {
    queue_force(&world->queue, NULL, NULL, now);
}

// Marks every body dirty. `tracked_paths` is what world_tracks_paths returned before the change.
void world_retest_all(World *world, bool tracked_paths);

// The velocity of a body's position between steps, in the world's time.
Velocity world_slot_velocity(const World *world, uint32_t slot, double now);

// Makes a `begin` or `stay` event for a pair at its latest poses.
Event world_describe(World *world, EventKind kind, SlotPair pair, EventFields fields, double now);

// Gives each body that messages have moved a proxy that covers its whole path. Those that the
// simulation is about to give one may be skipped.
void world_update_proxies(World *world, bool skips_awake);

// Updates as much of the broad phase as one search between steps needs.
bool world_prepare_search(World *world, Problem *problem);

static inline bool world_slot_is_motor(const World *world, uint32_t slot) {
    return world->bodies.records.items[slot].has_velocity &&
           rigid_at(&world->simulation, slot)->is_motor;
}

// This must succeed before world_start_slot is called for these bodies.
bool world_prepare_to_move(World *world, const Slots *slots, Problem *problem);

// The world starts or stops moving a body.
void world_start_slot(World *world, uint32_t slot, Velocity velocity, bool is_motor, double now);
void world_stop_slot(World *world, uint32_t slot);

// Removes a body's joints with the bodies that `other` selects or, if that is NULL, all of them.
void world_unjoin_slot(World *world, uint32_t slot, const BodyKey *other);

// The moment of a solid hit, in the caller's milliseconds.
static inline double world_time_of_hit(const World *world, const SolidHit *hit) {
    const StepContext *step = &world->simulation.step;
    return contact_moment(step->start, step->end, hit->time / step_length(&world->simulation));
}

// These make the record of a step for the observers, in this order.
bool world_reserve_record(World *world);
void world_record_begin(World *world, SlotPair pair, const ContactSnapshot *snapshot, double time,
                        bool is_swept);
void world_send_record(World *world);

// Removes the bodies that the world has moved out of its bounds.
void world_remove_strays(World *world, double now);

// Gives a body a shape's geometry and pose, and follows its surface if its group morphs.
bool world_reshape(World *world, uint32_t slot, const Shape *shape, double now, Problem *problem);

// Gives each body of the snapshot whose surface morphs, or is a conveyor, the velocity that it has
// at the contact.
void world_add_surface_speeds(const World *world, SlotPair pair, double now,
                              ContactSnapshot *snapshot);

// Fills `changes` with this step's begins and ends.
bool world_find_changes(World *world, const StepContext *step, Problem *problem);
