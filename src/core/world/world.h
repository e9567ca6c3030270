// The public interface of a world, which keeps bodies and finds their contacts. Times are in
// milliseconds and never run backward. A function that fails has changed nothing. Events wait in
// one queue until they are taken, so the caller's own code runs only in the two callbacks below.
#pragma once

#include "core/body/filter.h"
#include "core/contact/event.h"
#include "core/narrow_phase/torus.h"

typedef struct World World;

// Called for each body that is removed, for any reason. It must not call the world.
typedef void (*BodyRemovedCallback)(void *context, BodyKey key, Pose pose);

// Called by a step for each `begin` and `stay`, so that it measures no more than the caller will
// use. It must not call the world.
typedef EventFields (*WantedFieldsCallback)(void *context, EventKind kind, KeyPair keys);

// Returns NULL when memory runs out. `on_removed` may be NULL.
World *world_create(double now, BodyRemovedCallback on_removed, void *context);
void world_destroy(World *world);

// Settings

typedef struct {
    Torus torus;
    Vector gravity;
    double release;
    bool sweep;
    bool exact;
    bool stay;
} WorldSettings;

const WorldSettings *world_settings(const World *world);
bool world_configure(World *world, WorldSettings settings, Problem *problem);

// Either name may be ANY_NAME. Ignoring ends the groups' open contacts at once.
bool world_set_rule(World *world, const char *a, const char *b, PairResponse response,
                    double restitution, double now, Problem *problem);

// The name may be ANY_NAME. A timeout of 0 is none.
bool world_set_timeout(World *world, const char *name, double timeout, double now,
                       Problem *problem);

// Bodies. A selector with no wildcard fails when there is no such body, except in world_remove.

typedef struct {
    BodyKey key;
    Geometry *geometry;
    Pose pose;
} Shape;

// A column of Pd's array elements: floats or doubles, `stride` bytes apart.
typedef struct {
    const void *first;
    size_t stride;
    bool is_double;
} Column;

static inline double column_at(Column column, size_t index) {
    const void *element = (const char *)column.first + index * column.stride;
    return column.is_double ? *(const double *)element : *(const float *)element;
}

// Adds or updates a body, and retains the geometry.
bool world_set_shape(World *world, Shape shape, double now, Problem *problem);

// Without an angle, each body keeps its own.
bool world_move(World *world, BodyKey selector, Vector position, const double *angle, double now,
                Problem *problem);

// The next move of these bodies has no speed and no sweep. Unknown bodies are no problem.
void world_jump(World *world, BodyKey selector);

// Jumps and moves at once, so that a refused move leaves no jump pending.
bool world_jump_to(World *world, BodyKey selector, Vector position, const double *angle, double now,
                   Problem *problem);

// Fails when the shape, so posed, would need too many copies on the world's torus. It is the test
// that world_set_shape and world_move make.
bool world_check_copies(const World *world, const Geometry *geometry, Pose pose, Problem *problem);

// Fails only when the shape would need too many copies at every pose. A body may turn by itself to
// a pose that could not be sent, so this is the test that world_replace_groups makes.
bool world_check_size(const Torus *torus, const Geometry *geometry, Problem *problem);

// Element i moves body i of the group, if there is one. `angles` may be NULL. Checks the numbers.
// The name may be ANY_NAME.
bool world_move_all(World *world, const char *name, Column xs, Column ys, const Column *angles,
                    size_t count, double now, Problem *problem);

// The world moves these bodies from now on or, when `velocity` is NULL, stops doing so.
bool world_set_velocity(World *world, BodyKey selector, const Velocity *velocity, double now,
                        Problem *problem);

// Grabs or releases a body. Grabs are counted, and the world does not move a grabbed body.
void world_hold(World *world, BodyKey key, bool held, double now);

// Refreshes the listed bodies of a group and removes the rest.
void world_keep_alive(World *world, const char *name, const int32_t *ids, size_t count, double now);

void world_remove(World *world, BodyKey selector, double now);

// Removes every group that the shapes name, then adds the shapes, whose keys must all differ.
bool world_replace_groups(World *world, const Shape *shapes, size_t count, double now,
                          Problem *problem);

// Stepping and events

// Warnings for the user. A world gives each of them only once.
typedef enum {
    NOTICE_CRUSHED = 1,      // a body has no room between two walls
    NOTICE_APPROXIMATE = 2,  // a pair used up its work budget
    NOTICE_DROPPED_TIME = 4, // a long step was cut short
} Notice;

// Until this is called, the events of a step have FIELDS_CONTACT.
void world_ask_fields(World *world, WantedFieldsCallback callback, void *context);

bool world_step(World *world, double now, Problem *problem);

// The notices that have arisen since the last call, as bits.
unsigned world_take_notices(World *world);

// Ends every open contact.
void world_flush(World *world, double now);

// Removes the bodies whose timeout has passed.
void world_expire(World *world, double now);

// Takes the next event that is due by `now`, if there is one.
bool world_take_event(World *world, double now, Event *event);

// When to call world_expire and world_take_event next, or INFINITY. Any change may bring it closer.
double world_next_due(const World *world);

// Queries

typedef struct {
    Shape shape;     // the geometry is borrowed, and the position is wrapped
    uint64_t serial; // rises with each body added
    bool in_contact; // it has an open contact that is not solid
    bool is_dynamic; // it has a velocity of its own, held or not
    double hit_time; // of its latest solid hit, or -INFINITY
    double hit_speed;
} BodyState;

typedef struct {
    BodyKey key;
    uint64_t serial;
    Vector point;
    Vector normal; // out of the body
    double distance;
} Hit;

typedef ARRAY(BodyState) BodyStates;
typedef ARRAY(Hit) Hits;

// Groups to look in. None at all, or ANY_NAME among them, means every group.
typedef struct {
    const char *const *names;
    size_t count;
} Names;

size_t world_body_count(const World *world);
size_t world_contact_count(const World *world);

// A counter that changes whenever a drawing of the world might.
uint64_t world_revision(const World *world);

// Counts of the work done so far, by which tests tell how a cost grows.
typedef struct {
    uint64_t bodies_gridded;  // put in a grid of the broad phase
    uint64_t comparisons;     // of two circles, in the steps' broad phase
    uint64_t bodies_examined; // by queries and timeouts
    uint64_t gaps_measured;   // for world_least_gap
    uint64_t events_visited;  // among the waiting ones, by removals and changes of rule
} WorldWork;

WorldWork world_work(const World *world);

typedef struct {
    const char *name;
    size_t body_count;
    // This rises whenever a member is added, removed, moved or reshaped. It is 0 if the group has
    // never had a body, as when only a rule names it.
    uint64_t revision;
} GroupState;

// Groups are never removed, and keep their indexes.
size_t world_group_count(const World *world);
GroupState world_group_at(const World *world, size_t index);

// The name may be unknown, or ANY_NAME for all the groups together.
GroupState world_group(const World *world, const char *name);

bool world_find(const World *world, BodyKey key, BodyState *state);
Velocity world_velocity(const World *world, BodyKey key, double now);

// These visit the bodies a few at a time. A body keeps its slot for life, and a vacant slot gives
// false.
size_t world_slot_count(const World *world);
bool world_body_in_slot(const World *world, size_t slot, BodyState *state);

// The functions that fill an array replace what it held, and fail only for want of memory or past
// a limit. Bodies are listed in the order they were added.
bool world_list(const World *world, Names names, BodyStates *states, Problem *problem);

// These list the bodies whose bounding circles and boxes come within `distance` of a shape's, or of
// a segment, across seams and whatever the rules say. They include every body that is truly so
// near.
bool world_list_near_shape(World *world, Names names, Placed shape, double distance,
                           BodyStates *states, Problem *problem);
bool world_list_near_segment(World *world, Names names, Edge segment, double distance,
                             BodyStates *states, Problem *problem);

// Lists a `begin` for each open contact between the two selections, measured at the latest poses
// and sorted by pair.
bool world_list_contacts(World *world, BodyKey a, BodyKey b, EventFields fields, double now,
                         Events *events, Problem *problem);

// Measures two bodies, in the order given, as a `stay` event. It returns false when either is
// missing.
bool world_measure(World *world, BodyKey a, BodyKey b, EventFields fields, double now,
                   Event *event);

// The least gap among the pairs of two selections that are not ignored and are open or within
// `near`; INFINITY when there is no such pair.
bool world_least_gap(World *world, BodyKey a, BodyKey b, double near, double *gap,
                     Problem *problem);

// The bodies that a shape touches, or that a ray meets, nearest first.
bool world_query_shape(World *world, Names names, Placed shape, Hits *hits, Problem *problem);
bool world_query_ray(World *world, Names names, Vector from, Vector to, Hits *hits,
                     Problem *problem);
