// Wakes islands of bodies, and puts them to sleep. An island is a set of free bodies that are near
// or joined to each other, and it sleeps when all of them have been at rest for two checks in a
// row.
#pragma once

#include "core/dynamics/body_store.h"

// A body that has moved by this share of its scale since the last check is not at rest.
#define REST_TOLERANCE 0.04

// Wakes a body if it sleeps, and all that it touches or is joined to, from a time in the step.
void wake_island(Simulation *simulation, uint32_t slot, double time);

// Starts watching a body for rest.
void rest_restart(RigidBody *body);

// Call this after each step, so that a body that swings back to its place is not taken to rest.
static inline void rest_follow(RigidBody *body) {
    if (body->has_strayed) {
        return;
    }
    double turn = (body->angle - body->rest.angle) * RADIANS_PER_DEGREE * body->radius;
    double tolerance = REST_TOLERANCE * body->scale;
    body->has_strayed =
        vector_square(vector_subtract(body->position, body->rest.position)) + turn * turn >
        tolerance * tolerance;
}

// Call this after each step too. It checks for sleep when that is due.
void islands_sleep(Simulation *simulation);
