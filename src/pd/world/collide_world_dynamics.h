// Declares the messages of [collide.world] about solid bodies, which are its `shared_commands`.
#pragma once

#include "pd/runtime/command.h"

extern const Command world_dynamics_commands[];

// These are in collide_world_joints.c.
bool world_on_pin(void *object, Reader *reader);
bool world_on_rod(void *object, Reader *reader);
bool world_on_rope(void *object, Reader *reader);
bool world_on_spring(void *object, Reader *reader);
bool world_on_unjoin(void *object, Reader *reader);
bool world_on_attract(void *object, Reader *reader);
bool world_on_orbit(void *object, Reader *reader);
bool world_on_wind(void *object, Reader *reader);
