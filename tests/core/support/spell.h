// Geometry from text, as it would be typed in a message box.
#pragma once

#include "core/shape/geometry.h"

// Tokens, and the copy of the text that their words point into.
typedef struct {
    Token *tokens;
    size_t count;
    char *words;
} Spelling;

// Splits at spaces. Whatever strtod reads whole, "inf" and "nan" too, is a number.
Spelling spell(const char *text);
void spelling_free(Spelling *spelling);

// NULL on a problem.
Geometry *geometry_try_text(const char *text, Problem *problem);

// Prints the problem and aborts if the text is refused.
Geometry *geometry_from_text(const char *text);
