// How many typing mistakes lie between two words.
#pragma once

#include <stddef.h>

// Counts the letters added, dropped, changed or swapped with a neighbour, ignoring case.
// Returns SIZE_MAX if a word is longer than any message's name.
size_t edit_distance(const char *typed, const char *known);
