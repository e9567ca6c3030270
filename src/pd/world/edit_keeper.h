// The state of [collide.edit], and the part of it that keeps the editor, its world and its file in
// step: it loads the file, holds the changes against the patch, and saves each edit.
#pragma once

#include "core/edit/editor.h"
#include "pd/world/edit_file.h"
#include "pd/world/world_hint.h"

typedef struct {
    Object object;
    t_outlet *outlet;
    const t_canvas *patch;
    NamedWorld *named;
    uint64_t generation; // The editor's selection and history belong to this world of the name.
    NameList groups;
    Editor editor;
    Overlay overlay;
    Listener listener;
    WorldHint hint;
    EditFile file;
    BodyKeeper keeper;
    t_clock *merge_clock;
    bool is_merge_set;
    t_clock *load_clock;
    bool has_yielded; // The clock has let the other clocks of its instant go first.
    bool is_loaded;   // The file has been read into this world.
    bool is_locked;
    double radius;
    double pointer; // This is the one that drags.
} EditObject;

// The object must hold its named world from before the first until after the second.
void edit_keeper_start(EditObject *self);
void edit_keeper_stop(EditObject *self);

// Brings the editor's settings up to date, and tells whether there is a world.
bool edit_keeper_follow_world(EditObject *self);

// Reads the file, and merges the patch's bodies, if either is still to be done.
void edit_keeper_catch_up(EditObject *self);

// Reads the file later in this instant, after everything that is loading with it.
void edit_keeper_reload(EditObject *self);

// Has every editor of the world record and save a finished edit.
void edit_keeper_tell_all(const NamedWorld *named, Edit edit);
