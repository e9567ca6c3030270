// A class lists what it understands in one table, which serves its inlets and its creation flags.
//
//     static const Command commands[] = {
//         {"bang", on_bang, MESSAGE},
//         {"release", on_release, FLAG(1)},
//         {"wrap", on_wrap, FLAG_EITHER(2, 4)},
//         {"sweep", on_sweep, SWITCH},
//         {0},
//     };
#pragma once

#include "pd/runtime/atom_reader.h"

#include <limits.h>

// Reads every atom, then changes the object and queues its output. On a problem it returns false,
// having changed nothing. The caller reports the problem, and flushes.
typedef bool (*Handler)(void *self, Reader *reader);

typedef struct {
    const char *name;
    Handler handler;
    bool is_flag;
    // A flag takes `most` atoms if that many numbers follow it and the arguments can spare them.
    int fewest;
    int most;
} Command;

#define MESSAGE false, 0, 0
#define FLAG(count) true, count, count
#define FLAG_EITHER(fewest, most) true, fewest, most

// This flag takes all the numbers that follow it.
#define FLAG_LIST FLAG_EITHER(0, INT_MAX)

// A switch takes no value as a flag: -sweep means the message `sweep 1`.
#define SWITCH FLAG(0)

// A class's own table, and one that it shares with others or NULL.
typedef struct {
    const Command *own;
    const Command *shared;
} Commands;

const Command *command_find(Commands commands, const char *name);

// Returns the message or flag that `name` is most likely a misspelling of, or NULL if none is near.
const Command *command_find_nearest(Commands commands, const char *name, bool only_flags);

// Gives `on_arguments`, which may be NULL, the atoms that belong to no flag, then runs the flags in
// order. On failure, `failed_part` is the flag at fault or "arguments".
bool commands_apply_creation(Commands commands, Handler on_arguments, void *self, Reader atoms,
                             const char **failed_part);
