// Plays the lines of a scene of growth_cases.txt in a patch, and times them.
#pragma once

#include "growth_words.h"

#include <stdbool.h>

enum { MOST_BOXES = 32 };

typedef struct {
    t_canvas *patch;
    t_symbol *names[MOST_BOXES];
    t_object *boxes[MOST_BOXES];
    int box_count;
    Variables variables;
} Stage;

Stage stage_open(int size, Layout layout, int repeat);
void stage_close(Stage *stage);

// Plays one frame: the statements, then 16 ms of Pd's time. Returns the most seconds that any one
// block took. Only the messages of a frame that `is_measured` count as having a case.
double stage_play_frame(Stage *stage, const t_atom *words, int count, bool is_measured);
