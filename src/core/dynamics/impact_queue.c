#include "core/dynamics/impact_queue.h"

static bool is_earlier(Impact a, Impact b) {
    return a.fraction != b.fraction ? a.fraction < b.fraction : a.pair_key < b.pair_key;
}

bool impact_queue_add(ImpactQueue *agenda, Impact appointment) {
    if (!ARRAY_RESERVE(agenda, agenda->count + 1)) {
        return false;
    }
    size_t place = agenda->count++;
    while (place > 0 && is_earlier(appointment, agenda->items[(place - 1) / 2])) {
        agenda->items[place] = agenda->items[(place - 1) / 2];
        place = (place - 1) / 2;
    }
    agenda->items[place] = appointment;
    return true;
}

Impact impact_queue_take(ImpactQueue *agenda) {
    Impact *items = agenda->items;
    Impact earliest = items[0];
    Impact last = items[--agenda->count];
    size_t place = 0;
    for (size_t child = 1; child < agenda->count; child = 2 * place + 1) {
        child += child + 1 < agenda->count && is_earlier(items[child + 1], items[child]);
        if (!is_earlier(items[child], last)) {
            break;
        }
        items[place] = items[child];
        place = child;
    }
    items[place] = last;
    return earliest;
}
