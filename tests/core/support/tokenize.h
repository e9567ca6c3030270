// Turns text, as it would be typed in a message box, into tokens and geometries.
#pragma once

#include "core/shape/geometry.h"

// Tokens, and the copy of the text that their words point into.
typedef struct {
    Token *tokens;
    size_t count;
    char *words;
} TokenList;

// Splits the text at spaces. Any word that strtod reads whole is a number, including "inf" and
// "nan".
TokenList tokenize(const char *text);
void token_list_free(TokenList *token_list);

// Returns NULL if the text is refused.
Geometry *geometry_try_text(const char *text, Problem *problem);

// Prints the problem and aborts if the text is refused.
Geometry *geometry_from_text(const char *text);
