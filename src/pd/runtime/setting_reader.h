// Reads the whole of a message that sets one value. On failure the setting is untouched, so a
// handler can pass the object's own field.
#pragma once

#include "pd/runtime/atom_reader.h"

bool read_nonnegative_setting(Reader *reader, const char *what, double *setting);

// The value must be from 0 to `most`.
bool read_bounded_setting(Reader *reader, const char *what, double most, double *setting);

bool read_whole_setting(Reader *reader, const char *what, int fewest, int most, int *setting);

// Reads an AREA as read_area does, but refuses one with no width or no height.
bool read_area_setting(Reader *reader, Bounds *setting);
