// Scene files: bodies as text, one `shape ...;` each. help/manual/scene-files.md has the format.
#pragma once

#include "core/world/world.h"

// Each shape holds a reference to its geometry. A zeroed scene is empty.
typedef ARRAY(Shape) Scene;

// Fills an empty scene, which the caller frees in any case. No two of its keys are the same, and
// every shape passes world_check_size. A problem starts with `line N`.
bool scene_parse(const char *text, size_t length, const Torus *torus, Scene *scene,
                 Problem *problem);

// Reads a file and parses it as scene_parse does.
bool scene_read(const char *path, const Torus *torus, Scene *scene, Problem *problem);

// Replaces the file whole or not at all. Refuses a body that could not be read back.
bool scene_write(const char *path, const Torus *torus, const Scene *scene, Problem *problem);

// Fills an empty scene with the current bodies of some groups, in the order they were added.
bool scene_capture(const World *world, Names names, Scene *scene, Problem *problem);

void scene_free(Scene *scene);

// Whether a name is UTF-8, as a scene file must be.
bool scene_name_is_valid(const char *name);
