// Gives the statements of a scene file their meaning, once its text has been cut into atoms.
#pragma once

#include "pd/runtime/atom_reader.h"
#include "pd/scene/scene.h"

// The owner sets the first two fields, and zeroes the rest.
typedef struct {
    Scene *scene;
    const Torus *torus;
    BodyKeyMap keys;  // The slots are the indexes of the scene's bodies.
    ARRAY(int) lines; // This is the line of each body's shape, or 0.
} SceneBuilder;

// Tells whether a word, in lower case, starts a statement.
bool statement_starts_with(const char *word);

// Takes the atoms that follow such a word.
bool statement_take(SceneBuilder *builder, const char *word, Reader *reader, int line);

void scene_builder_free(SceneBuilder *builder);
