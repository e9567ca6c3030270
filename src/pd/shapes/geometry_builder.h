// To change its geometry, a shape object adds tokens here and commits them. They are wrapped in a
// `map` for its pivot, scale and matrix, and built. Numbers are rounded as an outlet would round
// them, so a world gets the same shape by -to as by wire.
#pragma once

#include "pd/shapes/shape_object.h"

enum { MAP_TOKENS = 7 };

// Starts a new geometry, with room for `count` tokens.
bool builder_begin(ShapeObject *shape, size_t count, Problem *problem);

void builder_add_word(ShapeObject *shape, const char *word);
void builder_add_number(ShapeObject *shape, double number);
void builder_add_tokens(ShapeObject *shape, const Token *tokens, size_t count);

// Adds MAP_TOKENS tokens, or none when the map is the identity.
void builder_add_map(ShapeObject *shape, Affine map);

// Builds and commits the tokens. With none, the object is left without a geometry.
bool builder_commit(ShapeObject *shape, const Reader *reader);

// Commits the tokens as a draft, unless they have been built before.
bool builder_commit_draft(ShapeObject *shape, const Reader *reader);

// Builds the object's draft and commits it, without output.
bool builder_build_draft(ShapeObject *shape, Problem *problem);

// Commits the present geometry under another local transform.
bool builder_set_local_transform(ShapeObject *shape, const Reader *reader, LocalTransform local);
