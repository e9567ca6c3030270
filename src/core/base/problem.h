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
