// Reads a grey or RGBA picture from a list or an array. Each function fills the levels of a picture
// whose size is set, or fails because the count does not fit that size or a value is not finite.
#pragma once

#include "core/vision/picture.h"
#include "pd/runtime/atom_reader.h"

// Takes all the atoms.
bool read_picture_list(Reader *reader, Picture picture);

// Takes all the atoms, which must be the name of one array.
bool read_picture_array(Reader *reader, Picture picture);
