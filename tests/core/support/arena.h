// A world with a clock and a record of its events, for tests. It checks, as the events come, that
// each pair's begins and ends alternate, and aborts if a call that should succeed fails.
#pragma once

#include "core/base/hash_table.h"
#include "core/world/world.h"

// Names are compared by address, so tests take theirs from here. They are in alphabetical order.
extern const char *const arena_names[];
enum { BALL, BAT, STRING, WALL, NAME_COUNT };

typedef struct {
    Event event;
    double time;
} Heard;

typedef struct {
    World *world;
    double now;
    double unit;        // The lengths in a scene's messages are multiplied by this.
    bool is_shown;      // A scene's messages are printed.
    ARRAY(Heard) heard; // every event except the step markers; a test may empty it
    HashTable open;     // the pairs that have begun and not ended
    size_t begin_count;
    uint64_t hash; // of every event received
} Arena;

Arena arena_open(WorldSettings settings);
void arena_close(Arena *arena);

BodyKey arena_key(int name, int id);
void arena_put(Arena *arena, BodyKey key, Pose pose, const char *geometry);
void arena_move(Arena *arena, BodyKey key, Pose pose);
void arena_launch(Arena *arena, BodyKey key, Velocity velocity);
void arena_rule(Arena *arena, int a, int b, PairResponse response, double restitution);
Pose arena_pose(const Arena *arena, BodyKey key);
bool arena_is_open(const Arena *arena, BodyKey a, BodyKey b);

// Advances the clock, and records each event when it is due.
void arena_wait(Arena *arena, double milliseconds);

// Steps now, and records the events that are due at once.
void arena_step(Arena *arena);

// Waits for `interval` and then steps, `steps` times.
void arena_run(Arena *arena, int steps, double interval);
