// Counts allocations and makes them fail. Tests are linked with --wrap for malloc, calloc, realloc
// and free, so this sees the project's own calls, and none inside cmocka, GEOS, Pd or libc.
//
//     for (size_t nth = 0;; nth++) {
//         allocation_fail_at(nth);
//         bool done = try_it();
//         if (!allocation_stop_failing()) {
//             break; // it needs fewer allocations than that
//         }
//         assert_false(done);
//     }
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Lets `successes` more allocations succeed and fails the next one alone.
void allocation_fail_at(size_t successes);

// Lets `successes` more allocations succeed and fails all that follow.
void allocation_fail_from(size_t successes);

// Allocations succeed again. Returns whether any was failed since it was asked for.
bool allocation_stop_failing(void);

// The calls to malloc, calloc and realloc so far.
size_t allocation_count(void);

// The blocks that have been allocated and not yet freed.
ptrdiff_t allocation_live_count(void);
