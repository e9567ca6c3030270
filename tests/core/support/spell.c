#include "spell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Spelling spell(const char *text) {
    size_t length = strlen(text);
    Spelling spelling = {malloc((length / 2 + 1) * sizeof(Token)), 0, malloc(length + 1)};
    if (!spelling.tokens || !spelling.words) {
        abort();
    }
    memcpy(spelling.words, text, length + 1);
    for (char *word = strtok(spelling.words, " \n"); word; word = strtok(NULL, " \n")) {
        char *end = NULL;
        double number = strtod(word, &end);
        spelling.tokens[spelling.count++] = *end ? (Token){word, 0} : (Token){NULL, number};
    }
    return spelling;
}

void spelling_free(Spelling *spelling) {
    free(spelling->tokens);
    free(spelling->words);
    *spelling = (Spelling){0};
}

Geometry *geometry_try_text(const char *text, Problem *problem) {
    Spelling spelling = spell(text);
    Geometry *geometry = geometry_build(spelling.tokens, spelling.count, problem);
    spelling_free(&spelling);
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
