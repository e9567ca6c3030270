// A world's `write` and `read`. Each takes the message's atoms, and finds its file from the patch.
#pragma once

#include "pd/runtime/atom_reader.h"
#include "pd/runtime/object.h"
#include "pd/world/named_world.h"

// FILE [NAME...]
bool world_files_write(NamedWorld *entry, const t_canvas *patch, const Object *object,
                       Reader *reader);

// FILE
bool world_files_read(NamedWorld *entry, const t_canvas *patch, const Object *object,
                      Reader *reader);
