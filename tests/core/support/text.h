// A growable string, for writing long geometries. A zeroed value is empty.
#pragma once

#include "core/base/array.h"

// `items` ends with a NUL once anything has been added. Free it with ARRAY_FREE.
typedef ARRAY(char) Text;

void text_add(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Adds both numbers with all their digits, and a space after each.
void text_add_pair(Text *text, double x, double y);
