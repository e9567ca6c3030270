#include "pd/world/voices.h"

static bool is_busy(const Voice *voice) {
    return voice->contact != NO_INDEX;
}

static void announce(Voices *voices, size_t index) {
    Voice *voice = &voices->all.items[index];
    voice->turn = ++voices->turns;
    double numbers[] = {(double)index, is_busy(voice), voice->ids[0], voice->ids[1],
                        voice->speed,  voice->point.x, voice->point.y};
    outbox_numbers(voices->outbox, voices->outlet, "list", numbers, COUNT_OF(numbers));
}

static void silence(Voices *voices, size_t index) {
    if (is_busy(&voices->all.items[index])) {
        voices->all.items[index].contact = NO_INDEX;
        announce(voices, index);
    }
}

bool voices_resize(Voices *voices, size_t count) {
    if (!ARRAY_RESERVE(&voices->all, count)) {
        return false;
    }
    for (size_t index = count; index < voices->all.count; index++) {
        silence(voices, index);
    }
    for (size_t index = voices->all.count; index < count; index++) {
        voices->all.items[index] = (Voice){.contact = NO_INDEX};
    }
    voices->all.count = count;
    return true;
}

static bool serves_better(const Voice *voice, const Voice *other) {
    return is_busy(voice) == is_busy(other) ? voice->turn < other->turn : is_busy(other);
}

uint32_t voices_begin(Voices *voices, uint32_t contact, const Event *begin) {
    if (voices->all.count == 0) {
        return NO_INDEX;
    }
    Voice *all = voices->all.items;
    uint32_t best = 0;
    for (uint32_t index = 1; index < voices->all.count; index++) {
        if (serves_better(&all[index], &all[best])) {
            best = index;
        }
    }
    silence(voices, best);
    all[best] = (Voice){contact, 0, {begin->a.id, begin->b.id}, begin->speed, begin->point};
    announce(voices, best);
    return best;
}

void voices_end(Voices *voices, uint32_t contact, uint32_t voice) {
    if (voice < voices->all.count && voices->all.items[voice].contact == contact) {
        silence(voices, voice);
    }
}

void voices_free(Voices *voices) {
    ARRAY_FREE(&voices->all);
}
