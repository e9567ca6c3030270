// A queue of outgoing messages, safe against reentry, feedback loops and deletion of its owner.
#include "pd/runtime/outbox.h"

t_atom *outbox_add(Outbox *outbox, t_outlet *outlet, t_symbol *selector, size_t count) {
    MessageBatch *batch = &outbox->waiting;
    // Reserving one extra atom gives a message without atoms a valid pointer too.
    if (!ARRAY_RESERVE(&batch->atoms, batch->atoms.count + count + 1) ||
        !ARRAY_PUSH(&batch->messages, (Message){outlet, selector, count})) {
        outbox->out_of_memory = true;
        return NULL;
    }
    t_atom *atoms = batch->atoms.items + batch->atoms.count;
    batch->atoms.count += count;
    return atoms;
}

void outbox_bang(Outbox *outbox, t_outlet *outlet) {
    outbox_numbers(outbox, outlet, "bang", NULL, 0);
}

void outbox_float(Outbox *outbox, t_outlet *outlet, double value) {
    outbox_numbers(outbox, outlet, "float", &value, 1);
}

void outbox_atoms(Outbox *outbox, t_outlet *outlet, const char *selector, const t_atom *atoms,
                  size_t count) {
    t_atom *copies = outbox_add(outbox, outlet, gensym(selector), count);
    for (size_t index = 0; copies && index < count; index++) {
        copies[index] = atoms[index];
    }
}

void outbox_numbers(Outbox *outbox, t_outlet *outlet, const char *selector, const double *numbers,
                    size_t count) {
    t_atom *atoms = outbox_add(outbox, outlet, gensym(selector), count);
    for (size_t index = 0; atoms && index < count; index++) {
        outbox_set_number(&atoms[index], numbers[index]);
    }
}

static void batch_free(MessageBatch *batch) {
    ARRAY_FREE(&batch->messages);
    ARRAY_FREE(&batch->atoms);
}

// The batch leaves the outbox while it is sent, so that nothing downstream can move or free it.
static void send_waiting(Outbox *outbox, const ReentryGuard *guard) {
    MessageBatch batch = outbox->waiting;
    outbox->waiting = (MessageBatch){0};
    t_atom *atoms = batch.atoms.items;
    for (size_t index = 0; index < batch.messages.count && !guard->owner_deleted; index++) {
        Message message = batch.messages.items[index];
        outlet_anything(message.outlet, message.selector, (int)message.count, atoms);
        atoms += message.count;
    }
    if (guard->owner_deleted || outbox->waiting.atoms.items) {
        batch_free(&batch);
        return;
    }
    batch.messages.count = 0;
    batch.atoms.count = 0;
    outbox->waiting = batch;
}

// Sends the messages that feedback queued during a flush. A loop is broken by refusing further
// input, never by dropping events, so every end is still sent.
static void send_feedback(Outbox *outbox, const ReentryGuard *guard) {
    size_t messages = 0;
    for (int round = 1; !guard->owner_deleted && outbox->waiting.messages.count > 0; round++) {
        messages += outbox->waiting.messages.count;
        if (round >= LOOP_ROUNDS || messages >= LOOP_MESSAGES) {
            outbox->is_looping = true;
        }
        send_waiting(outbox, guard);
    }
}

bool outbox_flush(Outbox *outbox) {
    if (outbox->waiting.messages.count == 0 || outbox->is_sending) {
        return true;
    }
    ReentryGuard guard;
    outbox_enter(outbox, &guard);
    outbox->is_sending = outbox->keeps_order;
    send_waiting(outbox, &guard);
    send_feedback(outbox, &guard);
    if (!outbox_leave(outbox, &guard)) {
        return false;
    }
    outbox->is_sending = false;
    return true;
}

void outbox_free(Outbox *outbox) {
    for (ReentryGuard *guard = outbox->guard; guard; guard = guard->outer) {
        guard->owner_deleted = true;
    }
    batch_free(&outbox->waiting);
}
