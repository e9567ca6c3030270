// A world's answers to `get` and `dump`.
#pragma once

#include "pd/runtime/object.h"
#include "pd/world/named_world.h"

// Queues a `body` for each one selected. A selector with no wildcard fails when there is none.
bool world_reply_bodies(const NamedWorld *entry, BodyKey selector, Object *object, t_outlet *outlet,
                        Problem *problem);

// Sends `clear`, then the shapes and ghosts of the world as it stood at the start. It flushes body
// by body, so as never to hold every atom at once, and so may end with the object deleted.
bool world_reply_dump(const NamedWorld *entry, Object *object, t_outlet *outlet, Problem *problem);
