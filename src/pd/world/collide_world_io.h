// Declares the handlers of [collide.world] for scene files and for replies about its bodies.
#pragma once

#include "pd/runtime/atom_reader.h"

// `write FILE [NAME...]` and `read FILE` take a path that is relative to the patch.
bool world_on_write(void *object, Reader *reader);
bool world_on_read(void *object, Reader *reader);

// Queues a `body` for each selected body. A selector with no wildcard fails if it selects none.
bool world_on_get(void *object, Reader *reader);

// Sends `clear`, then the shapes and ghosts as they stood at the start. It flushes after each body
// to keep the outbox small, so the object may have been deleted when it returns.
bool world_on_dump(void *object, Reader *reader);

bool world_on_status(void *object, Reader *reader);
