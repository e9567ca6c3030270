// Decides which of a world's contacts a watch reports, and when. It is given every `begin` and
// `end` of the selected pairs, and each `begin` that it lets through gets exactly one `end`. Times
// are in milliseconds and never run backward. A zeroed value is empty and delays nothing.
#pragma once

#include "core/body/body_key_map.h"
#include "core/contact/event.h"
#include "core/contact/index_queue.h"

// These may change at any time, and then also hold for the pairs that are waiting.
typedef struct {
    double least_speed; // a slower begin is dropped
    double holdoff;     // so is one that comes this soon after the pair's last reported begin
    double dwell;       // a begin waits this long
    double hold;        // an end waits this long, and is dropped if the pair meets again
} ReportRules;

typedef struct {
    Event begin;     // the first touch of the contact
    double began;    // when that came
    double ended;    // when the latest end came
    double duration; // from the first touch to the latest end
    double reported; // when the pair's latest begin was reported
    bool is_active;  // a contact is touching or held
    bool is_reported;
    bool has_met_again;
} WatchedPair;

typedef struct {
    ReportRules rules;
    BodyKeyMap map;           // The two keys of a pair are in the world's order.
    ARRAY(WatchedPair) pairs; // They are indexed by slot of `map`.
    size_t reported_count;
    // Each queue holds slots, in the order in which they will be due.
    IndexQueue dwelling;
    IndexQueue held;
    IndexQueue held_off;
    ARRAY(uint32_t) in_order; // There is always room for every slot.
} WatchedPairs;

// A `begin` or `end` to report. No other reported contact has the same slot while this one is open.
typedef struct {
    Event event;
    uint32_t slot;
} PairReport;

// Makes room for one more pair. It must succeed before each watched_pairs_begin, and nothing else
// here allocates.
bool watched_pairs_reserve(WatchedPairs *watched);

// Each of the next four returns whether it has filled in a report.
bool watched_pairs_begin(WatchedPairs *watched, const Event *begin, double now, PairReport *report);
bool watched_pairs_end(WatchedPairs *watched, const Event *end, double now, PairReport *report);

// Takes the next begin or end whose wait is over.
bool watched_pairs_take_due(WatchedPairs *watched, double now, PairReport *report);

// Takes the next end that is held, without waiting for it.
bool watched_pairs_take_held(WatchedPairs *watched, PairReport *report);

// When to call watched_pairs_take_due next, or INFINITY.
double watched_pairs_next_due(const WatchedPairs *watched);

// Ends every contact that is touching, in order of A and B. The ends are held until they are taken.
void watched_pairs_end_all(WatchedPairs *watched, double now);

// Fills `in_order` with the slots of the contacts that are touching, in order of A and B.
void watched_pairs_sort_touching(WatchedPairs *watched);

static inline bool watched_pairs_has_rules(const WatchedPairs *watched) {
    ReportRules rules = watched->rules;
    return rules.least_speed > 0 || rules.holdoff > 0 || rules.dwell > 0 || rules.hold > 0;
}

void watched_pairs_free(WatchedPairs *watched);
