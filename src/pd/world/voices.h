// Shares out the voices of a [clone] among contacts, as [poly] does among notes: a new contact gets
// the voice that has been free for longest, which spares release tails, or else the oldest busy
// one. A zeroed one has no voices.
#pragma once

#include "core/base/array.h"
#include "core/base/hash_table.h"
#include "core/contact/event.h"
#include "pd/runtime/outbox.h"

enum { LIMIT_VOICES = 16384 };

typedef struct {
    uint32_t contact; // NO_INDEX when free
    uint64_t turn;    // when it was last taken or freed
    int32_t ids[2];
    double speed;
    Vector point;
} Voice;

typedef struct {
    Outbox *outbox;
    t_outlet *outlet;
    ARRAY(Voice) all;
    uint64_t turns;
} Voices;

// Ends the voices that are taken away. False when memory runs out, with nothing changed.
bool voices_resize(Voices *voices, size_t count);

// A contact is any number that no other open one has. Gives its voice, or NO_INDEX.
uint32_t voices_begin(Voices *voices, uint32_t contact, const Event *begin);

// Does nothing if the contact has lost that voice.
void voices_end(Voices *voices, uint32_t contact, uint32_t voice);

void voices_free(Voices *voices);
