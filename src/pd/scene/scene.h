// Scene files: bodies as text, one `shape ...;` each. help/manual/scene-files.md has the format.
#pragma once

#include "core/edit/body_records.h"
#include "pd/scene/atomic_file.h"

// Version 1 has only shapes. Version 2 starts with its number, and may have marks.
enum { SCENE_VERSION = 2 };

// A zeroed scene is empty.
typedef struct {
    ARRAY(SavedBody) bodies; // A body that is only marked has no geometry.
    int version;
} Scene;

// A scene together with the text of its file. A zeroed one is empty.
typedef struct {
    Scene scene;
    Torus torus;
    Bytes bytes;
    ARRAY(size_t) starts; // of each body's lines, and then the end; empty if these are unknown
} SceneText;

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

// Makes the text of `text->scene`, and writes it as scene_write does. The lines of the bodies that
// are as they were in an earlier text are copied from that.
bool scene_text_write(const char *path, SceneText *text, const SceneText *earlier,
                      Problem *problem);

// Brings a text up to date with its file, which is parsed only if it differs. A failure empties it.
bool scene_text_read(const char *path, const Torus *torus, SceneText *text, Problem *problem);

// Finds where the bodies start in a text that was read, if it is just as this library writes it.
void scene_text_index(SceneText *text);

// Empties it, and keeps its memory.
void scene_text_clear(SceneText *text);
void scene_text_free(SceneText *text);

// Appends a body, and retains its geometry. Returns false when memory runs out.
bool scene_add(Scene *scene, SavedBody body);

// Fills an empty scene with the current bodies of some groups, in the order they were added.
bool scene_capture(const World *world, Names names, Scene *scene, Problem *problem);

void scene_free(Scene *scene);

// Whether a name is UTF-8, as a scene file must be.
bool scene_name_is_valid(const char *name);
