// Pairs the items of two lists by sorting them together.
#include "core/edit/matching.h"

#include "core/base/sort.h"
#include "core/base/text.h"

#include <string.h>

typedef struct {
    MatchItem *item;
    uint32_t index;
    bool is_after;
} Entry;

typedef ARRAY(Entry) Entries;

static bool entry_precedes(const void *first, const void *second, const void *context) {
    (void)context;
    const Entry *a = first;
    const Entry *b = second;
    if (a->item->label != b->item->label) {
        return a->item->label < b->item->label;
    }
    if (a->item->key.name != b->item->key.name) {
        return strcmp(a->item->key.name, b->item->key.name) < 0;
    }
    return a->is_after != b->is_after ? b->is_after : a->item->key.id < b->item->key.id;
}

static void enter(Entries *entries, MatchList *list, bool is_after, MatchRule rule) {
    for (uint32_t i = 0; i < list->count; i++) {
        MatchItem *item = &list->items[i];
        if (item->label != 0 && (item->partner == NO_INDEX || rule == MATCH_UNIQUE)) {
            ARRAY_APPEND(entries, (Entry){item, i, is_after});
        }
    }
}

// The entries share a name and a label, and those of the first list come first.
static void pair_run(const Entry *run, size_t count, MatchRule rule) {
    size_t half = count / 2;
    bool is_even = count % 2 == 0 && !run[half - 1].is_after && run[half].is_after;
    for (size_t i = 0; is_even && i < half && (rule == MATCH_IN_ORDER || half == 1); i++) {
        const Entry *a = &run[i];
        const Entry *b = &run[half + i];
        if (a->item->partner == NO_INDEX && b->item->partner == NO_INDEX) {
            a->item->partner = b->index;
            b->item->partner = a->index;
        }
    }
}

bool match_by_label(MatchList *before, MatchList *after, MatchRule rule) {
    Entries entries = {0};
    if (!ARRAY_RESERVE(&entries, before->count + after->count)) {
        return false;
    }
    enter(&entries, before, false, rule);
    if (entries.count > 0) {
        enter(&entries, after, true, rule);
    }
    sort_items(entries.items, entries.count, sizeof *entries.items, entry_precedes, NULL);
    size_t end = 0;
    for (size_t start = 0; start < entries.count; start = end) {
        const MatchItem *first = entries.items[start].item;
        while (end < entries.count && entries.items[end].item->label == first->label &&
               entries.items[end].item->key.name == first->key.name) {
            end++;
        }
        pair_run(entries.items + start, end - start, rule);
    }
    ARRAY_FREE(&entries);
    return true;
}

// Checksums are stored in files, so the bytes are taken in the same order on every platform.
uint64_t label_with(uint64_t label, uint64_t value) {
    for (int shift = 0; shift < 64; shift += 8) {
        label = hash_add_byte(label, (char)(value >> shift & 0xFF));
    }
    return label != 0 ? label : 1;
}

uint64_t label_checksum(uint64_t label) {
    uint64_t checksum = label >> (64 - 4 * CHECKSUM_DIGITS);
    return checksum != 0 ? checksum : 1;
}
