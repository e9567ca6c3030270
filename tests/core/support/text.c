// Appends formatted text to a growable string.
#include "text.h"

#include <stdarg.h>
#include <stdio.h>

void text_add(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0 || !ARRAY_RESERVE(text, text->count + (size_t)length + 1)) {
        abort();
    }
    va_start(arguments, format);
    (void)vsnprintf(text->items + text->count, (size_t)length + 1, format, arguments);
    va_end(arguments);
    text->count += (size_t)length;
}

void text_add_pair(Text *text, double x, double y) {
    text_add(text, "%.17g %.17g ", x, y);
}
