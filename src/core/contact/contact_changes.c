// Records a step's begins and ends, and sorts them into reporting order.
#include "core/contact/contact_changes.h"

#include "core/base/sort.h"

enum { KIND_SHIFT = 60 };

void changes_clear(ContactChanges *changes) {
    changes->list.count = 0;
    changes->first_touches.count = 0;
    changes->begin_count = changes->renewal_count = 0;
}

bool changes_check(size_t open_contacts, Problem *problem) {
    return open_contacts <= LIMIT_CONTACTS ||
           FAIL(problem, "too many bodies on one spot: the limit is %d open contacts",
                LIMIT_CONTACTS);
}

bool changes_add(ContactChanges *changes, PendingChange change, Problem *problem) {
    if (!ARRAY_PUSH(&changes->list, change)) {
        return FAIL_MEMORY(problem);
    }
    changes->renewal_count += change.renews;
    return change.kind == EVENT_END || change.renews ||
           changes_check(++changes->begin_count, problem);
}

bool changes_record(ContactChanges *changes, SlotPair pair, bool *is_open, bool touches,
                    double fraction, const ContactSnapshot *first, Problem *problem) {
    EventKind kind = contact_transition(is_open, touches);
    if (kind != EVENT_BEGIN && kind != EVENT_END) {
        return true;
    }
    PendingChange change = {
        .fraction = fraction, .pair = pair, .kind = kind, .first_touch = NO_INDEX};
    if (first) {
        change.first_touch = (uint32_t)changes->first_touches.count;
        if (!ARRAY_PUSH(&changes->first_touches, *first)) {
            return FAIL_MEMORY(problem);
        }
    }
    return changes_add(changes, change, problem);
}

bool changes_reserve(ContactChanges *changes, size_t total, const Bodies *bodies) {
    return ARRAY_RESERVE(&changes->list, total) &&
           ARRAY_RESERVE(&changes->keys, 2 * changes->list.capacity) &&
           ARRAY_RESERVE(&changes->groups, bodies->groups.count);
}

static bool name_precedes(const void *a, const void *b, const void *context) {
    const Group *groups = context;
    return strcmp(groups[*(const uint32_t *)a].name, groups[*(const uint32_t *)b].name) < 0;
}

static void list_group(ContactChanges *changes, Bodies *bodies, uint32_t slot) {
    if (bodies_group_of(bodies, slot)->rank == 0) {
        bodies_group_of(bodies, slot)->rank = 1;
        ARRAY_APPEND(&changes->groups, bodies->records.items[slot].group);
    }
}

// Numbers the groups that have changes in the order of their names, so that those are compared
// once.
static void rank_groups(ContactChanges *changes, Bodies *bodies) {
    Slots *groups = &changes->groups;
    groups->count = 0;
    for (size_t place = 0; place < changes->list.count; place++) {
        list_group(changes, bodies, changes->list.items[place].pair.a);
        list_group(changes, bodies, changes->list.items[place].pair.b);
    }
    sort_items(groups->items, groups->count, sizeof *groups->items, name_precedes,
               bodies->groups.items);
    for (uint32_t place = 0; place < groups->count; place++) {
        bodies->groups.items[groups->items[place]].rank = place;
    }
}

static uint64_t body_order(const Bodies *bodies, uint32_t slot) {
    return hash_key(bodies_group_of(bodies, slot)->rank,
                    (uint32_t)bodies->records.items[slot].id ^ UINT32_C(1) << 31);
}

// Doubles that are not negative are in the same order as their bits.
static ChangeKey key_of(const PendingChange *change, const Bodies *bodies) {
    assert(change->fraction >= 0 || change->fraction == SUDDEN);
    double fraction = fabs(change->fraction);
    uint64_t bits;
    memcpy(&bits, &fraction, sizeof bits);
    return (ChangeKey){change->fraction < 0 ? 0 : bits + 1,
                       (uint64_t)change->kind << KIND_SHIFT | body_order(bodies, change->pair.a),
                       body_order(bodies, change->pair.b), change};
}

// This is written as a subtraction with borrows, so it has no branch.
static inline bool key_precedes(const ChangeKey *first, const ChangeKey *second) {
    bool borrow = first->b < second->b;
    borrow = first->kind_and_a < second->kind_and_a + borrow;
    return first->time < second->time + borrow;
}

static inline const ChangeKey *either(bool takes_first, const ChangeKey *first,
                                      const ChangeKey *second) {
    return second + ((first - second) & -(ptrdiff_t)takes_first);
}

// Merges the two sorted halves of some keys from both ends at once. Neither end can then run past a
// half, so there is nothing to test.
static void merge_halves(const ChangeKey *keys, size_t count, ChangeKey *merged) {
    const ChangeKey *left = keys;
    const ChangeKey *right = keys + count / 2;
    const ChangeKey *left_end = right;
    const ChangeKey *right_end = keys + count;
    for (size_t place = 0; place < count / 2; place++) {
        bool right_is_first = key_precedes(right, left);
        bool left_is_last = key_precedes(right_end - 1, left_end - 1);
        merged[place] = *either(right_is_first, right, left);
        merged[count - 1 - place] = *either(left_is_last, left_end - 1, right_end - 1);
        right += right_is_first;
        left += !right_is_first;
        left_end -= left_is_last;
        right_end -= !left_is_last;
    }
    if (count % 2 == 1) {
        merged[count / 2] = *either(left < left_end, left, right);
    }
}

// Both arrays start with the same keys, and `sorted` ends with them in order. This is faster than
// sort_items, whose branches cannot be predicted.
static void merge_sort(ChangeKey *spare, size_t count, ChangeKey *sorted) {
    if (count > 3) {
        merge_sort(sorted, count / 2, spare);
    }
    if (count > 2) {
        merge_sort(sorted + count / 2, count - count / 2, spare + count / 2);
    }
    merge_halves(spare, count, sorted);
}

const ChangeKey *changes_sort(ContactChanges *changes, Bodies *bodies) {
    size_t count = changes->list.count;
    if (count == 0) {
        return NULL;
    }
    ChangeKey *keys = changes->keys.items;
    ChangeKey *spare = keys + count;
    assert(2 * count <= changes->keys.capacity);
    rank_groups(changes, bodies);
    for (size_t place = 0; place < count; place++) {
        keys[place] = key_of(&changes->list.items[place], bodies);
    }
    for (size_t place = 0; place < changes->groups.count; place++) {
        bodies->groups.items[changes->groups.items[place]].rank = 0;
    }
    memcpy(spare, keys, count * sizeof *keys);
    merge_sort(spare, count, keys);
    return keys;
}

void changes_free(ContactChanges *changes) {
    ARRAY_FREE(&changes->list);
    ARRAY_FREE(&changes->keys);
    ARRAY_FREE(&changes->groups);
    ARRAY_FREE(&changes->first_touches);
}
