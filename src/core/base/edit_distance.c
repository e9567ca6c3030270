// The optimal string alignment distance (restricted Damerau-Levenshtein), by dynamic programming.
#include "core/base/edit_distance.h"

#include "core/base/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { LONGEST_WORD = 24 };

static bool same_letter(char a, char b) {
    return ascii_lower(a) == ascii_lower(b);
}

static size_t fewer(size_t a, size_t b) {
    return a < b ? a : b;
}

size_t edit_distance(const char *typed, const char *known) {
    size_t rows = strlen(typed);
    size_t columns = strlen(known);
    if (rows > LONGEST_WORD || columns > LONGEST_WORD) {
        return SIZE_MAX;
    }
    // cost[i][j] is the distance between the first i letters typed and the first j known.
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t changed = cost[i - 1][j - 1] + !same_letter(typed[i - 1], known[j - 1]);
            cost[i][j] = fewer(changed, fewer(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(typed[i - 1], known[j - 2]) &&
                same_letter(typed[i - 2], known[j - 1])) {
                cost[i][j] = fewer(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[rows][columns];
}
