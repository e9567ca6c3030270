// Allocates voices to contacts, least recently used first, and steals the oldest when all are busy.
// Two queues keep that order, so each choice takes constant time.
#include "pd/world/voices.h"

static void queue_gate(Voices *voices, uint32_t index, bool gate) {
    const Voice *voice = &voices->all.items[index];
    double numbers[] = {index,        gate,           voice->ids[0], voice->ids[1],
                        voice->speed, voice->point.x, voice->point.y};
    outbox_numbers(voices->outbox, voices->outlet, "list", numbers, COUNT_OF(numbers));
}

static void release_voice(Voices *voices, uint32_t index) {
    if (index_queue_has(&voices->busy, index)) {
        voices->of_contact.items[voices->all.items[index].contact] = NO_INDEX;
        index_queue_remove(&voices->busy, index);
        index_queue_append(&voices->freed, index);
        queue_gate(voices, index, false);
    }
}

bool voices_resize(Voices *voices, size_t count) {
    if (!ARRAY_RESERVE(&voices->all, count) || !index_queue_reserve(&voices->busy, count) ||
        !index_queue_reserve(&voices->freed, count)) {
        return false;
    }
    for (uint32_t index = (uint32_t)count; index < voices->used_count; index++) {
        release_voice(voices, index);
        index_queue_remove(&voices->freed, index);
    }
    voices->used_count = count < voices->used_count ? (uint32_t)count : voices->used_count;
    voices->all.count = count;
    return true;
}

bool voices_reserve(Voices *voices, size_t count) {
    return ARRAY_RESERVE(&voices->of_contact, count);
}

static uint32_t take_voice(Voices *voices) {
    if (voices->used_count < voices->all.count) {
        return voices->used_count++;
    }
    if (index_queue_first(&voices->freed) == NO_INDEX) {
        release_voice(voices, index_queue_first(&voices->busy));
    }
    uint32_t index = index_queue_first(&voices->freed);
    index_queue_remove(&voices->freed, index);
    return index;
}

void voices_begin(Voices *voices, uint32_t contact, const Event *begin) {
    assert(contact < voices->of_contact.capacity);
    uint32_t index = voices->all.count > 0 ? take_voice(voices) : NO_INDEX;
    voices->of_contact.items[contact] = index;
    if (index != NO_INDEX) {
        voices->all.items[index] =
            (Voice){contact, {begin->a.id, begin->b.id}, begin->speed, begin->point};
        index_queue_append(&voices->busy, index);
        queue_gate(voices, index, true);
    }
}

void voices_end(Voices *voices, uint32_t contact) {
    if (voices->of_contact.items[contact] != NO_INDEX) {
        release_voice(voices, voices->of_contact.items[contact]);
    }
}

void voices_free(Voices *voices) {
    ARRAY_FREE(&voices->all);
    ARRAY_FREE(&voices->of_contact);
    index_queue_free(&voices->busy);
    index_queue_free(&voices->freed);
}
