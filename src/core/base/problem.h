// Error reporting. A function that fails returns false or NULL and leaves the cause in a Problem,
// in words that a user can act on.
#pragma once

#include <stdbool.h>

typedef struct {
    char text[256];
} Problem;

// The format is always a literal; users' text goes in as an argument.
void problem_describe(Problem *problem, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Both macros evaluate to false, so that a function can `return FAIL(problem, "...");`.
#define FAIL(problem, ...) (problem_describe(problem, __VA_ARGS__), false)
#define FAIL_MEMORY(problem) FAIL(problem, "out of memory")

// The limits that the manual states. A message or step that exceeds one is refused as a whole, with
// an error that names the limit.
#define LIMIT_NUMBER 1e9

enum {
    LIMIT_ID = 16777216,
    LIMIT_POINTS = 16384,
    LIMIT_NESTING = 16,
    LIMIT_EDGES = 65536,
    LIMIT_COPIES = 256,
    LIMIT_BODIES = 1000000,
    LIMIT_CONTACTS = 1000000,
    LIMIT_JOINTS = 100000,
    LIMIT_FILE_BYTES = 256 * 1024 * 1024,
};
