// What every soak run does: it plays the same round again and again, and watches the heap.
#pragma once

#include "support/host.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    bool (*play)(int round); // It prints what happened, and returns false on a fault.
    int count;
    int warm_up;      // The heap that so many rounds leave is what each later one is held to.
    size_t allowance; // A busier moment than any before may still grow an array by this much.
} Rounds;

// Prints Pd's console as it comes, and passes every outlet's messages on.
void soak_listen(void (*hear)(t_object *box, int outlet, t_symbol *selector, int count,
                              const t_atom *atoms));

// Returns false if a round failed or the heap grew.
bool soak_play(Rounds rounds);

// Reads a whole number from the environment.
int soak_setting(const char *name, int usual);

// Prints the verdict, which is also against any error in Pd's console, and returns the exit status.
int soak_finish(bool passes);
