// Allocates voices to contacts, least recently used first, and steals the oldest when all are busy.
#include "pd/world/voices.h"

#include <assert.h>

static bool is_busy(const Voice *voice) {
    return voice->contact != NO_INDEX;
}

static void queue_change(Voices *voices, size_t index) {
    Voice *voice = &voices->all.items[index];
    voice->last_change = ++voices->change_count;
    double numbers[] = {(double)index, is_busy(voice), voice->ids[0], voice->ids[1],
                        voice->speed,  voice->point.x, voice->point.y};
    outbox_numbers(voices->outbox, voices->outlet, "list", numbers, COUNT_OF(numbers));
}

static void release_voice(Voices *voices, size_t index) {
    if (is_busy(&voices->all.items[index])) {
        voices->all.items[index].contact = NO_INDEX;
        queue_change(voices, index);
    }
}

bool voices_resize(Voices *voices, size_t count) {
    if (!ARRAY_RESERVE(&voices->all, count)) {
        return false;
    }
    for (size_t index = count; index < voices->all.count; index++) {
        release_voice(voices, index);
    }
    for (size_t index = voices->all.count; index < count; index++) {
        voices->all.items[index] = (Voice){.contact = NO_INDEX};
    }
    voices->all.count = count;
    return true;
}

static bool is_better_choice(const Voice *voice, const Voice *other) {
    return is_busy(voice) == is_busy(other) ? voice->last_change < other->last_change
                                            : is_busy(other);
}

uint32_t voices_begin(Voices *voices, uint32_t contact, const Event *begin) {
    assert(contact != NO_INDEX);
    if (voices->all.count == 0) {
        return NO_INDEX;
    }
    Voice *all = voices->all.items;
    uint32_t best = 0;
    for (uint32_t index = 1; index < voices->all.count; index++) {
        if (is_better_choice(&all[index], &all[best])) {
            best = index;
        }
    }
    release_voice(voices, best);
    all[best] = (Voice){contact, 0, {begin->a.id, begin->b.id}, begin->speed, begin->point};
    queue_change(voices, best);
    return best;
}

void voices_end(Voices *voices, uint32_t contact, uint32_t voice) {
    if (voice < voices->all.count && voices->all.items[voice].contact == contact) {
        release_voice(voices, voice);
    }
}

void voices_free(Voices *voices) {
    ARRAY_FREE(&voices->all);
}
