// The scene file in which [collide.edit] keeps its groups. A zeroed EditFile has no name, and then
// reads and writes nothing.
#pragma once

#include "pd/scene/file_name.h"
#include "pd/scene/scene.h"
#include "pd/world/named_world.h"

typedef struct {
    FileName name;
    bool is_unreadable; // It is there, but the last attempt to read it failed.
    Scene other_groups; // The file also held these bodies, which are written back as they were.
} EditFile;

// Makes the groups what the file says, if it exists. Both functions need the world to exist.
bool edit_file_load(EditFile *file, NamedWorld *named, Names groups, Problem *problem);

// Replaces the file whole or not at all. It never replaces one that could not be read.
bool edit_file_save(EditFile *file, const NamedWorld *named, Names groups, Problem *problem);

void edit_file_free(EditFile *file);
