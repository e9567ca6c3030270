// The scene file in which [collide.edit] keeps its groups, with a mark on each body. A zeroed
// EditFile has no name.
#pragma once

#include "core/edit/merge.h"
#include "pd/scene/file_name.h"
#include "pd/scene/scene.h"
#include "pd/world/named_world.h"

typedef struct {
    FileName name;
    bool is_unreadable;   // It is there, but the last attempt to load it failed.
    bool has_marks;       // It has been loaded or saved with marks, so it is not of version 1.
    size_t lacking_count; // So many bodies of the patch counted as deleted only by their absence.
    SceneText latest; // This is what was last saved or seen there. It makes the next save quick.
    SceneText spare;  // This is empty, and keeps its memory for the next save.
} EditFile;

// What the file is loaded into and saved from. The world must exist.
typedef struct {
    NamedWorld *named;
    const EditSettings *settings;
    BodyRecords *records;
} EditedBodies;

// Replaces the records with the file's, if it exists, and puts its changes in force.
bool edit_file_load(EditFile *file, EditedBodies bodies, MergeNews *news, Problem *problem);

// Saves the records, which have just been merged. It replaces the file whole or not at all, and
// never replaces one that could not be read.
bool edit_file_save(EditFile *file, EditedBodies bodies, Problem *problem);

void edit_file_free(EditFile *file);
