#include "pd/runtime/outbox.h"

t_atom *outbox_add(Outbox *outbox, t_outlet *outlet, t_symbol *selector, size_t count) {
    MessageBatch *batch = &outbox->waiting;
    // One atom to spare, so that a message with none still has an address.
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

void outbox_numbers(Outbox *outbox, t_outlet *outlet, const char *selector, const double *numbers,
                    size_t count) {
    t_atom *atoms = outbox_add(outbox, outlet, gensym(selector), count);
    for (size_t index = 0; atoms && index < count; index++) {
        outbox_set_number(&atoms[index], numbers[index]);
    }
}

void outbox_enter(Outbox *outbox, ReentryGuard *visit) {
    *visit = (ReentryGuard){outbox->visit, false};
    outbox->visit = visit;
    if (++outbox->depth > LOOP_DEPTH) {
        outbox->is_looping = true;
    }
}

bool outbox_leave(Outbox *outbox, const ReentryGuard *visit) {
    if (visit->owner_deleted) {
        return false;
    }
    outbox->visit = visit->outer;
    if (--outbox->depth == 0) {
        outbox->is_looping = false;
    }
    return true;
}

static void batch_free(MessageBatch *batch) {
    ARRAY_FREE(&batch->messages);
    ARRAY_FREE(&batch->atoms);
}

// The batch leaves the outbox while it is sent, so that nothing downstream can move or free it.
static void send_waiting(Outbox *outbox, const ReentryGuard *visit) {
    MessageBatch batch = outbox->waiting;
    outbox->waiting = (MessageBatch){0};
    t_atom *atoms = batch.atoms.items;
    for (size_t index = 0; index < batch.messages.count && !visit->owner_deleted; index++) {
        Message letter = batch.messages.items[index];
        outlet_anything(letter.outlet, letter.selector, (int)letter.count, atoms);
        atoms += letter.count;
    }
    if (visit->owner_deleted || outbox->waiting.atoms.items) {
        batch_free(&batch);
        return;
    }
    batch.messages.count = 0;
    batch.atoms.count = 0;
    outbox->waiting = batch;
}

// A loop is cut by refusing further messages, never by dropping events, so every end is still sent.
static void send_answers(Outbox *outbox, const ReentryGuard *visit) {
    size_t messages = 0;
    for (int round = 1; !visit->owner_deleted && outbox->waiting.messages.count > 0; round++) {
        messages += outbox->waiting.messages.count;
        if (round >= LOOP_ROUNDS || messages >= LOOP_MESSAGES) {
            outbox->is_looping = true;
        }
        send_waiting(outbox, visit);
    }
}

bool outbox_flush(Outbox *outbox) {
    if (outbox->waiting.messages.count == 0 || outbox->is_sending) {
        return true;
    }
    ReentryGuard visit;
    outbox_enter(outbox, &visit);
    outbox->is_sending = outbox->keeps_order;
    send_waiting(outbox, &visit);
    send_answers(outbox, &visit);
    if (!outbox_leave(outbox, &visit)) {
        return false;
    }
    outbox->is_sending = false;
    return true;
}

void outbox_free(Outbox *outbox) {
    for (ReentryGuard *visit = outbox->visit; visit; visit = visit->outer) {
        visit->owner_deleted = true;
    }
    batch_free(&outbox->waiting);
}
