// The messages `down P X Y`, `drag P X Y` and `up P X Y`, which come from a mouse or a finger.
#pragma once

#include "pd/runtime/atom_reader.h"
#include "pd/runtime/outbox.h"

typedef enum { POINTER_DOWN, POINTER_DRAG, POINTER_UP } PointerAction;

typedef struct {
    double number; // This tells fingers apart. The mouse is 0.
    Vector position;
} Pointer;

// Takes all the atoms.
bool pointer_read(Reader *reader, Pointer *pointer);

void pointer_write(Outbox *outbox, t_outlet *outlet, PointerAction action, Pointer pointer);
