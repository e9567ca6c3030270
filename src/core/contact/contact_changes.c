// Records a step's begins and ends, and sorts them into reporting order.
#include "core/contact/contact_changes.h"

#include "core/base/sort.h"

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

static bool change_precedes(const void *a, const void *b, const void *context) {
    const PendingChange *first = a;
    const PendingChange *second = b;
    if (first->fraction != second->fraction) {
        return first->fraction < second->fraction;
    }
    if (first->kind != second->kind) {
        return first->kind < second->kind;
    }
    bool shares_a = first->pair.a == second->pair.a;
    return key_compare(bodies_key(context, shares_a ? first->pair.b : first->pair.a),
                       bodies_key(context, shares_a ? second->pair.b : second->pair.a)) < 0;
}

void changes_sort(ContactChanges *changes, const Bodies *bodies) {
    sort_items(changes->list.items, changes->list.count, sizeof(PendingChange), change_precedes,
               bodies);
}

void changes_free(ContactChanges *changes) {
    ARRAY_FREE(&changes->list);
    ARRAY_FREE(&changes->first_touches);
}
