// The queue through which all of an object's output passes. A method finishes changing its state
// and queues copies of its messages. Only then does anything reach an outlet, where the patch may
// send any message back or delete the object. Queue messages in the order of sending, which is
// right to left. A zeroed outbox is empty.
#pragma once

#include "core/base/array.h"

#include <m_pd.h>
#include <stdint.h>
#include <string.h>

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

// A call that may send output keeps one of these on its stack, to learn if the owner was deleted.
typedef struct ReentryGuard {
    struct ReentryGuard *outer;
    bool owner_deleted;
} ReentryGuard;

typedef struct {
    const char *text;
    t_symbol *symbol;
} KnownSymbol;

enum { KNOWN_SYMBOL_BITS = 4 };

typedef struct {
    MessageBatch waiting;
    ReentryGuard *guard;
    int depth;
    // If set, messages queued during a flush are sent after it. Otherwise they are sent
    // depth-first.
    bool keeps_order;
    bool is_sending;
    bool is_looping;    // the owner refuses messages until the outermost call returns
    bool out_of_memory; // a message could not be queued
    KnownSymbol known[1 << KNOWN_SYMBOL_BITS];
} Outbox;

// Queues a message and returns its atoms, to be filled in at once. NULL when memory runs out, which
// the next object_flush reports.
t_atom *outbox_add(Outbox *outbox, t_outlet *outlet, t_symbol *selector, size_t count);

// A faster gensym, for a text that never changes: a literal or the name of a symbol. It remembers
// recent ones by their address.
static inline t_symbol *outbox_symbol(Outbox *outbox, const char *text) {
    KnownSymbol *known =
        &outbox
             ->known[(uint32_t)(uintptr_t)text * UINT32_C(0x9E3779B1) >> (32 - KNOWN_SYMBOL_BITS)];
    if (known->text != text) {
        *known = (KnownSymbol){text, gensym(text)};
    }
    assert(strcmp(known->symbol->s_name, text) == 0);
    return known->symbol;
}

// Adding zero turns -0, which Pd would print with its sign, into 0.
static inline void outbox_set_number(t_atom *atom, double value) {
    SETFLOAT(atom, (t_float)value + 0);
}

void outbox_bang(Outbox *outbox, t_outlet *outlet);
void outbox_float(Outbox *outbox, t_outlet *outlet, double value);

// The selector may be "list".
void outbox_numbers(Outbox *outbox, t_outlet *outlet, const char *selector, const double *numbers,
                    size_t count);

void outbox_atoms(Outbox *outbox, t_outlet *outlet, const char *selector, const t_atom *atoms,
                  size_t count);

// Only object_flush calls this. It returns false when the output deleted the owner.
bool outbox_flush(Outbox *outbox);

// These enclose a call that may send output. If outbox_leave returns false, the owner has been
// deleted and must not be touched.
static inline void outbox_enter(Outbox *outbox, ReentryGuard *guard) {
    *guard = (ReentryGuard){outbox->guard, false};
    outbox->guard = guard;
    if (++outbox->depth > LOOP_DEPTH) {
        outbox->is_looping = true;
    }
}

static inline bool outbox_leave(Outbox *outbox, const ReentryGuard *guard) {
    if (guard->owner_deleted) {
        return false;
    }
    assert(outbox->guard == guard && outbox->depth > 0);
    outbox->guard = guard->outer;
    if (--outbox->depth == 0) {
        outbox->is_looping = false;
    }
    return true;
}

void outbox_free(Outbox *outbox);
