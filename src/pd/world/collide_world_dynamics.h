// Declares the messages of [collide.world] about solid bodies, which are its `shared_commands`.
#pragma once

#include "pd/runtime/command.h"

extern const Command world_dynamics_commands[];
