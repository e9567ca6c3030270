// Reads a grey or RGBA picture from a list or an array. Each function fails if the count does not
// fit the size, or a value is not finite or is far above the range.
#pragma once

#include "core/vision/picture.h"
#include "pd/runtime/atom_reader.h"

// A zeroed value is ready, once the picture has a size.
typedef struct {
    Picture picture; // the latest that was read
    ARRAY(float) levels;
} PictureReader;

// Takes all the atoms. Unless they are of depth, they must be about 0 to 1.
bool read_picture_list(Reader *reader, PictureReader *pictures, bool is_depth);

// Takes all the atoms, which must be the name of one array.
bool read_picture_array(Reader *reader, PictureReader *pictures, bool is_depth);
