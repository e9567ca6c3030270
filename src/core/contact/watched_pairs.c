// One small state machine for each pair, with three timers. All timers of one kind have the same
// length, so a first-in, first-out queue keeps them in order.
#include "core/contact/watched_pairs.h"

#include "core/base/sort.h"
#include "core/body/pose_history.h"
#include "core/contact/contact.h"

bool watched_pairs_reserve(WatchedPairs *watched) {
    size_t total = watched->map.count + 1;
    return key_map_reserve(&watched->map, total) && ARRAY_RESERVE(&watched->pairs, total) &&
           ARRAY_RESERVE(&watched->in_order, total) &&
           index_queue_reserve(&watched->dwelling, total) &&
           index_queue_reserve(&watched->held, total) &&
           index_queue_reserve(&watched->held_off, total);
}

static bool has_passed(double time, double now) {
    return time <= now + TIME_SLACK;
}

static bool is_touching(const WatchedPairs *watched, uint32_t slot) {
    return watched->pairs.items[slot].is_active && !index_queue_has(&watched->held, slot);
}

static void forget_if_idle(WatchedPairs *watched, uint32_t slot) {
    if (!watched->pairs.items[slot].is_active && !index_queue_has(&watched->held_off, slot)) {
        key_map_remove(&watched->map, slot);
    }
}

// Only a begin asks about a holdoff, so this timer needs no clock.
static void expire_holdoffs(WatchedPairs *watched, double now) {
    uint32_t slot = index_queue_first(&watched->held_off);
    while (slot != NO_INDEX &&
           has_passed(watched->pairs.items[slot].reported + watched->rules.holdoff, now)) {
        index_queue_remove(&watched->held_off, slot);
        forget_if_idle(watched, slot);
        slot = index_queue_first(&watched->held_off);
    }
}

// Reports the begin of a contact that is touching and has no dwell left to wait for.
static bool report_if_ready(WatchedPairs *watched, uint32_t slot, double now, PairReport *report) {
    WatchedPair *pair = &watched->pairs.items[slot];
    if (pair->is_reported || !is_touching(watched, slot) ||
        index_queue_has(&watched->dwelling, slot)) {
        return false;
    }
    pair->is_reported = true;
    pair->reported = now;
    watched->reported_count++;
    if (watched->rules.holdoff > 0) {
        index_queue_append(&watched->held_off, slot);
    }
    *report = (PairReport){pair->begin, slot};
    return true;
}

// Ends a contact for good, and reports that if its begin was reported.
static bool close_contact(WatchedPairs *watched, uint32_t slot, PairReport *report) {
    WatchedPair *pair = &watched->pairs.items[slot];
    bool was_reported = pair->is_reported;
    *report = (PairReport){contact_end_event(pair->begin.a, pair->begin.b, pair->duration), slot};
    watched->reported_count -= was_reported;
    pair->is_reported = false;
    pair->is_active = false;
    index_queue_remove(&watched->dwelling, slot);
    index_queue_remove(&watched->held, slot);
    forget_if_idle(watched, slot);
    return was_reported;
}

bool watched_pairs_begin(WatchedPairs *watched, const Event *begin, double now,
                         PairReport *report) {
    expire_holdoffs(watched, now);
    KeyPair keys = {begin->a, begin->b};
    uint32_t slot = key_map_find(&watched->map, keys);
    if (slot != NO_INDEX && index_queue_has(&watched->held, slot)) {
        index_queue_remove(&watched->held, slot);
        watched->pairs.items[slot].has_met_again = true;
        return report_if_ready(watched, slot, now, report);
    }
    // Any other pair that is known is either touching already or held off.
    if (slot != NO_INDEX || begin->speed < watched->rules.least_speed) {
        return false;
    }
    slot = key_map_add(&watched->map, keys);
    assert(slot != NO_INDEX);
    watched->pairs.items[slot] = (WatchedPair){.begin = *begin, .began = now, .is_active = true};
    if (!has_passed(now + watched->rules.dwell, now)) {
        index_queue_append(&watched->dwelling, slot);
    }
    return report_if_ready(watched, slot, now, report);
}

static void hold_end(WatchedPairs *watched, uint32_t slot, double duration, double now) {
    watched->pairs.items[slot].ended = now;
    watched->pairs.items[slot].duration = duration;
    index_queue_append(&watched->held, slot);
}

// Whether the begin of a new hit would not be reported at once, if the contact ended for it.
static bool would_keep_back(WatchedPairs *watched, uint32_t slot, double speed, double now) {
    ReportRules rules = watched->rules;
    expire_holdoffs(watched, now);
    return speed < rules.least_speed || !has_passed(now + greater(rules.dwell, rules.hold), now) ||
           index_queue_has(&watched->held_off, slot);
}

bool watched_pairs_end(WatchedPairs *watched, const Event *end, double now, PairReport *report) {
    uint32_t slot = key_map_find(&watched->map, (KeyPair){end->a, end->b});
    if (slot == NO_INDEX || !is_touching(watched, slot)) {
        return false;
    }
    if (end->renews && would_keep_back(watched, slot, end->speed, now)) {
        watched->pairs.items[slot].has_met_again = true;
        return false;
    }
    // The world's own duration is the more exact, but covers only the latest touch.
    const WatchedPair *pair = &watched->pairs.items[slot];
    hold_end(watched, slot, pair->has_met_again ? now - pair->began : end->duration, now);
    return has_passed(now + watched->rules.hold, now) && close_contact(watched, slot, report);
}

static double next_dwell_due(const WatchedPairs *watched) {
    uint32_t slot = index_queue_first(&watched->dwelling);
    return slot == NO_INDEX ? INFINITY : watched->pairs.items[slot].began + watched->rules.dwell;
}

static double next_hold_due(const WatchedPairs *watched) {
    uint32_t slot = index_queue_first(&watched->held);
    return slot == NO_INDEX ? INFINITY : watched->pairs.items[slot].ended + watched->rules.hold;
}

double watched_pairs_next_due(const WatchedPairs *watched) {
    return lesser(next_dwell_due(watched), next_hold_due(watched));
}

bool watched_pairs_take_due(WatchedPairs *watched, double now, PairReport *report) {
    bool has_report = false;
    while (!has_report && has_passed(watched_pairs_next_due(watched), now)) {
        if (next_dwell_due(watched) <= next_hold_due(watched)) {
            uint32_t slot = index_queue_first(&watched->dwelling);
            index_queue_remove(&watched->dwelling, slot);
            has_report = report_if_ready(watched, slot, now, report);
        } else {
            has_report = close_contact(watched, index_queue_first(&watched->held), report);
        }
    }
    return has_report;
}

bool watched_pairs_take_held(WatchedPairs *watched, PairReport *report) {
    bool has_report = false;
    while (!has_report && index_queue_first(&watched->held) != NO_INDEX) {
        has_report = close_contact(watched, index_queue_first(&watched->held), report);
    }
    return has_report;
}

static bool slot_precedes(const void *a, const void *b, const void *context) {
    const KeySlot *slots = context;
    return key_pair_precedes(slots[*(const uint32_t *)a].keys, slots[*(const uint32_t *)b].keys);
}

void watched_pairs_sort_touching(WatchedPairs *watched) {
    const KeySlot *slots = watched->map.slots.items;
    watched->in_order.count = 0;
    size_t left = watched->map.count;
    for (uint32_t slot = 0; left > 0; slot++) {
        left -= slots[slot].is_used;
        if (slots[slot].is_used && is_touching(watched, slot)) {
            ARRAY_APPEND(&watched->in_order, slot);
        }
    }
    sort_items(watched->in_order.items, watched->in_order.count, sizeof *watched->in_order.items,
               slot_precedes, slots);
}

void watched_pairs_end_all(WatchedPairs *watched, double now) {
    watched_pairs_sort_touching(watched);
    for (size_t index = 0; index < watched->in_order.count; index++) {
        uint32_t slot = watched->in_order.items[index];
        hold_end(watched, slot, now - watched->pairs.items[slot].began, now);
    }
}

void watched_pairs_free(WatchedPairs *watched) {
    key_map_free(&watched->map);
    ARRAY_FREE(&watched->pairs);
    ARRAY_FREE(&watched->in_order);
    index_queue_free(&watched->dwelling);
    index_queue_free(&watched->held);
    index_queue_free(&watched->held_off);
}
