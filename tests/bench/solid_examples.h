// Times the examples that have heaps, as they ship, while their heaps are thrown.
#pragma once

#include <stdbool.h>

// Prints a table with the best of so many plays. Returns false if an example has no world.
bool time_examples(int plays);
