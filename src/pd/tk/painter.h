// Paints sprites as text for Pd's GUI: a Tcl list of marks, each `KIND {STYLE} {COORDINATES}`.
//
//     polygon {FILL OUTLINE WIDTH} {x1 y1 ...}     a colour is #rrggbb, or {} for none
//     text {BYTES FONT_SIZE} {x y}                 the UTF-8 bytes are in hexadecimal
//
// So the text holds nothing that Tcl would substitute, and may be cut at any space. Tk cannot clip,
// so no mark reaches outside the frame.
#pragma once

#include "core/polygon/clip.h"
#include "pd/draw/frame_snapshot.h"

// Says where the frame lies on a Tk canvas, and how large things are drawn there, in pixels.
typedef struct {
    Vector origin;
    Vector size;
    Vector letter_size;
    int font_size;
    int zoom;
} TkLayout;

// A zeroed one is empty.
typedef struct {
    TkLayout layout;
    ARRAY(char) text;
    Points path; // These are the points of the mark that is being made.
    Points loop;
    Points scratch;
} TkMarks;

// Its context is a TkMarks.
extern const Painter TK_PAINTER;

// Leaves it empty, and ready for use.
void tk_marks_free(TkMarks *marks);
