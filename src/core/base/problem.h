// How a failure travels: a function returns false (or NULL) and leaves the cause in a Problem, in
// words that a patcher can act on.
#pragma once

#include <stdbool.h>

typedef struct {
    char text[256];
} Problem;

// The format is always a literal; users' text goes in as an argument.
void problem_describe(Problem *problem, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Both are false, so that a refusal reads `return FAIL(problem, "...");`.
#define FAIL(problem, ...) (problem_describe(problem, __VA_ARGS__), false)
#define FAIL_MEMORY(problem) FAIL(problem, "out of memory")
