// Shares out the voices of a [clone] among contacts, as [poly] does among notes: a new contact gets
// the voice that has been free for longest, which spares release tails, or else the oldest busy
// one. A zeroed one has no voices.
#pragma once

#include "core/contact/event.h"
#include "core/contact/index_queue.h"
#include "pd/runtime/outbox.h"

enum { LIMIT_VOICES = 16384 };

typedef struct {
    uint32_t contact;
    int32_t ids[2];
    double speed;
    Vector point;
} Voice;

typedef struct {
    Outbox *outbox;
    t_outlet *outlet;
    ARRAY(Voice) all;
    ARRAY(uint32_t) of_contact; // This is the voice that each open contact was given, or NO_INDEX.
    uint32_t used_count;        // The voices from this one on have never been busy.
    IndexQueue busy;
    IndexQueue freed;
} Voices;

// Ends the voices that are taken away. Returns false, changing nothing, when memory runs out.
bool voices_resize(Voices *voices, size_t count);

// Makes room for contacts that are numbered below `count`.
bool voices_reserve(Voices *voices, size_t count);

// Gives a new contact a voice, if there are any. Each open contact needs a distinct number.
void voices_begin(Voices *voices, uint32_t contact, const Event *begin);

// Does nothing if the contact has lost its voice.
void voices_end(Voices *voices, uint32_t contact);

void voices_free(Voices *voices);
