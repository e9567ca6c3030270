// How a shape object changes its geometry: it spells the words and numbers, and they are put under
// its pivot, scale and matrix, and built. Numbers are rounded as an outlet would round them, so a
// world gets the same shape by -to as by wire.
#pragma once

#include "pd/shapes/shape_object.h"

enum { MAP_TOKENS = 7 };

// Starts afresh, with room for so many tokens.
bool builder_begin(ShapeObject *shape, size_t count, Problem *problem);

void builder_add_word(ShapeObject *shape, const char *word);
void builder_add_number(ShapeObject *shape, double number);
void builder_add_tokens(ShapeObject *shape, const Token *tokens, size_t count);

// MAP_TOKENS tokens, or none when the map changes nothing.
void builder_add_map(ShapeObject *shape, Affine map);

// Builds and commits what was spelled. Nothing at all leaves the object with no geometry.
bool builder_commit(ShapeObject *shape, const Reader *reader);

// Commits the present geometry under another style.
bool builder_set_local_transform(ShapeObject *shape, const Reader *reader, LocalTransform style);

// The whole handler of `size W H` or `radius R`, and of the same as arguments, which default to 1.
bool builder_read_sizes(ShapeObject *shape, Reader *reader, const char *word);
bool builder_read_radius(ShapeObject *shape, Reader *reader);
