// Describes the handles and guide lines of a selected body, for a view to draw.
#pragma once

#include "core/base/array.h"
#include "core/base/vector.h"

typedef enum {
    HANDLE_GUIDE, // A line of the frame or of a path. It cannot be dragged.
    HANDLE_SIZE,
    HANDLE_TURN,
    HANDLE_MIDPOINT,
    HANDLE_POINT,
    HANDLE_SELECTED_POINT,
} HandleKind;

// The place is in the world's units, and is not wrapped. Only a guide's two ends differ.
typedef struct {
    HandleKind kind;
    Edge place;
} Handle;

// They run back to front.
typedef ARRAY(Handle) Handles;
