// Splits text into tokens, and builds geometries from them.
#include "tokenize.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TokenList tokenize(const char *text) {
    size_t length = strlen(text);
    TokenList token_list = {malloc((length / 2 + 1) * sizeof(Token)), 0, malloc(length + 1)};
    if (!token_list.tokens || !token_list.words) {
        abort();
    }
    memcpy(token_list.words, text, length + 1);
    for (char *word = strtok(token_list.words, " \n"); word; word = strtok(NULL, " \n")) {
        char *end = NULL;
        double number = strtod(word, &end);
        token_list.tokens[token_list.count++] = *end ? (Token){word, 0} : (Token){NULL, number};
    }
    return token_list;
}

void token_list_free(TokenList *token_list) {
    free(token_list->tokens);
    free(token_list->words);
    *token_list = (TokenList){0};
}

Geometry *geometry_try_text(const char *text, Problem *problem) {
    TokenList token_list = tokenize(text);
    Geometry *geometry = geometry_build(token_list.tokens, token_list.count, problem);
    token_list_free(&token_list);
    return geometry;
}

Geometry *geometry_from_text(const char *text) {
    Problem problem;
    Geometry *geometry = geometry_try_text(text, &problem);
    if (!geometry) {
        (void)fprintf(stderr, "%s: %.2000s\n", problem.text, text);
        abort();
    }
    return geometry;
}
