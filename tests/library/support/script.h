// Builds and plays a patch from a few words of text, and writes down what its boxes say.
// A script is steps with a bar between them:
//
//     ball = shape.circle 5      types a box, and names it
//     ball > pair.1              wires outlet 0 to inlet 1
//     pair.1 < clear             sends a message to inlet 1
//     ball delete
//     wait 20
#pragma once

#include "support/host.h"

// Opens an empty patch, whose files lie in `folder`, with arrays `xs` and `ys` of four points.
void script_open(const char *folder);

// Closes it, and lets the consequences pass.
void script_close(void);

// A step that names a box that does not exist is skipped.
void script_play(const char *script);

typedef struct {
    char outlets[1 << 16]; // one line a message
    char errors[1 << 12];
} Transcript;

// Starts the transcript anew, and keeps it here until the next call. NULL keeps none.
void script_transcribe(Transcript *transcript);

// Whether begins and ends have alternated for each pair at each outlet, and none is still open at a
// box that exists.
bool script_contacts_are_closed(void);
