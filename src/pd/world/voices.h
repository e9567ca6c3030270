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
    uint32_t contact;     // It is NO_INDEX while the voice is free.
    uint64_t last_change; // This orders the voices by when they were last taken or freed.
    int32_t ids[2];
    double speed;
    Vector point;
} Voice;

typedef struct {
    Outbox *outbox;
    t_outlet *outlet;
    ARRAY(Voice) all;
    uint64_t change_count;
} Voices;

// Ends the voices that are taken away. Returns false, changing nothing, when memory runs out.
bool voices_resize(Voices *voices, size_t count);

// Returns the voice for a new contact, or NO_INDEX. Each open contact needs a distinct number.
uint32_t voices_begin(Voices *voices, uint32_t contact, const Event *begin);

// Does nothing if the contact has lost that voice.
void voices_end(Voices *voices, uint32_t contact, uint32_t voice);

void voices_free(Voices *voices);
