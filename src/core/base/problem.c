// Formats the text of an error.
#include "core/base/problem.h"

#include <stdarg.h>
#include <stdio.h>

void problem_describe(Problem *problem, const char *format, ...) {
    // The text is formatted into a copy, so that the present text may be one of the arguments.
    Problem described;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(described.text, sizeof described.text, format, arguments);
    va_end(arguments);
    *problem = described;
}
