// Turns the words of a line of growth_cases.txt into atoms. That file describes the notation.
#pragma once

#include "core/support/random.h"

#include <m_pd.h>

typedef enum { LAYOUT_RANDOM, LAYOUT_GRID, LAYOUT_ROW, LAYOUT_SPOT, LAYOUT_COUNT } Layout;

extern const char *const LAYOUT_NAMES[LAYOUT_COUNT];

typedef struct {
    int size;
    Layout layout;
    int repeat; // It shifts the numbers, so that no repeat finds the last one's geometries cached.
    int frame;
    int index;
    int item;       // within braces
    int item_count; // 0 outside braces
    Random random;
} Variables;

// Returns a number if the word is a formula, and otherwise the word itself.
t_atom evaluate_word(Variables *variables, t_atom word);

// Appends the words to `atoms`, with formulas evaluated and braces repeated.
void expand_words(Variables *variables, const t_atom *words, int count, t_binbuf *atoms);
