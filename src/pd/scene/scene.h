// Scene files: bodies as text, one `shape ...;` each. help/manual/scene-files.md has the format.
#pragma once

#include "core/edit/body_records.h"

// Version 1 has only shapes. Version 2 starts with its number, and may have marks.
enum { SCENE_VERSION = 2 };

// A zeroed scene is empty.
typedef struct {
    ARRAY(SavedBody) bodies; // A body that is only marked has no geometry.
    int version;
} Scene;

// The words that start the marks of the editor, by kind. RECORD_NONE has none.
extern const char *const SCENE_MARKS[RECORD_DELETED + 1];

// A checksum is written as this letter and its digits, so that Pd never takes it for a number.
enum { CHECKSUM_LETTER = 'x' };

// Fills an empty scene, which the caller frees in any case. No two of its bodies have one id, and
// every shape passes world_check_size. A problem starts with `line N`.
bool scene_parse(const char *text, size_t length, const Torus *torus, Scene *scene,
                 Problem *problem);

// Reads a file and parses it as scene_parse does.
bool scene_read(const char *path, const Torus *torus, Scene *scene, Problem *problem);

// Replaces the file whole or not at all. Refuses a body that could not be read back.
bool scene_write(const char *path, const Torus *torus, const Scene *scene, Problem *problem);

// Appends a body, and retains its geometry. Returns false when memory runs out.
bool scene_add(Scene *scene, SavedBody body);

// Fills an empty scene with the current bodies of some groups, in the order they were added.
bool scene_capture(const World *world, Names names, Scene *scene, Problem *problem);

void scene_free(Scene *scene);

// Whether a name is UTF-8, as a scene file must be.
bool scene_name_is_valid(const char *name);
