// What a body's label says, and where it stands.
#pragma once

#include "pd/draw/frame_snapshot.h"

enum { LABEL_LETTERS = 48, LETTER_BYTES = 4 };

typedef struct {
    char text[LABEL_LETTERS * LETTER_BYTES + 1]; // UTF-8
    int letter_count;
} Label;

// `NAME ID`, with the name cut short to fit `room` letters. False when none of the name fits.
bool label_format(Label *label, BodyKey key, int room);

// On a large sprite, above a small or hollow one, and inside the frame. All in pixels.
Bounds label_place(const Sprite *sprite, Vector label_size, Vector frame_size);
