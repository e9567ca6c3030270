// Gives the text and position of a body's label.
#pragma once

#include "pd/draw/sprite.h"

enum { LABEL_LETTERS = 48, LETTER_BYTES = 4 };

typedef struct {
    char text[LABEL_LETTERS * LETTER_BYTES + 1]; // The text is in UTF-8.
    int letter_count;
} Label;

// Writes `NAME ID`, with the name cut to fit `room` letters. Returns false if none of the name
// fits.
bool label_format(Label *label, BodyKey key, int room);

// Places a label on a large sprite or above a small or hollow one, and always inside the frame. All
// values are in pixels.
Bounds label_place(const Sprite *sprite, Vector label_size, Vector frame_size);
