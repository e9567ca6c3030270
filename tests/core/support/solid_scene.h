// Sets up an arena with the messages of [collide.world], and measures its solid bodies. The names
// are those of arena_names.
#pragma once

#include "arena.h"
#include "core/world/world_dynamics.h"

#define FRAME (1000.0 / 60)

// Carries out messages that are separated by semicolons.
void scene_send(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Opens an arena with the default settings, and sends it these messages.
Arena scene_open(const char *messages);

// Adds balls 0 to count - 1 at rest, in rows that go toward -y from the first one.
void scene_add_balls(Arena *arena, int count, int columns, Vector first, double pitch,
                     const char *geometry);

Vector ball_position(const Arena *arena, int id);
Velocity ball_velocity(const Arena *arena, int id);

// A ball's position in the frame of wall 0.
Vector ball_position_on_wall(const Arena *arena, int id);

// Steps 60 times a second, and returns the number of begins and ends.
size_t scene_run(Arena *arena, double seconds);

// Whether one more step leaves every body exactly where it is.
bool scene_is_still(Arena *arena);
