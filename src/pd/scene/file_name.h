// The FILE of a `read` or `write` message, which is relative to the patch.
#pragma once

#include "pd/runtime/atom_reader.h"

typedef struct {
    const char *as_given;
    char whole[MAXPDSTRING];
} FileName;

// The patch may be NULL.
bool read_file_name(Reader *reader, const t_canvas *patch, FileName *name);

// Describes the problem as "FILE: CAUSE", and returns false.
bool refuse_file(const FileName *name, const Problem *cause, Problem *problem);
