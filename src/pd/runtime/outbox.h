// The one way out of an object. A method finishes changing its state and queues copies of what it
// has to say; only then does anything reach an outlet, where the patch may answer with any message
// or delete the object. Queue in the order of sending, so right to left. A zeroed one is empty.
#pragma once

#include "core/base/array.h"

#include <m_pd.h>

// Past any of these, output that keeps causing more output counts as a feedback loop.
enum { LOOP_DEPTH = 200, LOOP_ROUNDS = 1000, LOOP_MESSAGES = 10000 };

typedef struct {
    t_outlet *outlet;
    t_symbol *selector;
    size_t count;
} Message;

typedef struct {
    ARRAY(Message) messages;
    ARRAY(t_atom) atoms;
} MessageBatch;

// Lives on the stack of a call that may lead into the patch, to learn if the owner was deleted.
typedef struct ReentryGuard {
    struct ReentryGuard *outer;
    bool owner_deleted;
} ReentryGuard;

typedef struct {
    MessageBatch waiting;
    ReentryGuard *visit;
    int depth;
    // For contacts: what is queued during a flush waits its turn. Otherwise it goes depth-first.
    bool keeps_order;
    bool is_sending;
    bool is_looping;    // the owner refuses messages until the outermost visit is over
    bool out_of_memory; // memory ran out
} Outbox;

// Queues a message and returns its atoms, to be filled in at once. NULL when memory runs out, which
// the next object_flush reports.
t_atom *outbox_add(Outbox *outbox, t_outlet *outlet, t_symbol *selector, size_t count);

// Adding zero turns -0, which Pd would print with its sign, into 0.
static inline void outbox_set_number(t_atom *atom, double value) {
    SETFLOAT(atom, (t_float)value + 0);
}

void outbox_bang(Outbox *outbox, t_outlet *outlet);
void outbox_float(Outbox *outbox, t_outlet *outlet, double value);

// The selector may be "list".
void outbox_numbers(Outbox *outbox, t_outlet *outlet, const char *selector, const double *numbers,
                    size_t count);

// For object_flush. False when the owner was deleted meanwhile.
bool outbox_flush(Outbox *outbox);

// Leaving is false when the owner was deleted since entering, and must not be touched.
void outbox_enter(Outbox *outbox, ReentryGuard *visit);
bool outbox_leave(Outbox *outbox, const ReentryGuard *visit);

void outbox_free(Outbox *outbox);
