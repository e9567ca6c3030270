#include "core/body/contact_changes.h"

#include "core/base/sort.h"

void changes_clear(ContactChanges *changes) {
    changes->list.count = 0;
    changes->first_touches.count = 0;
    changes->begin_count = 0;
}

bool changes_check(size_t open_contacts, Problem *problem) {
    return open_contacts <= LIMIT_CONTACTS ||
           FAIL(problem, "too many bodies on one spot: the limit is %d open contacts",
                LIMIT_CONTACTS);
}

bool changes_add_begin(ContactChanges *changes, SlotPair pair, double fraction,
                       const FirstTouch *first, Problem *problem) {
    PendingChange finding = {fraction, pair, EVENT_BEGIN, NO_INDEX};
    if (first) {
        finding.first_touch = (uint32_t)changes->first_touches.count;
        if (!ARRAY_PUSH(&changes->first_touches, *first)) {
            return FAIL_MEMORY(problem);
        }
    }
    if (!ARRAY_PUSH(&changes->list, finding)) {
        return FAIL_MEMORY(problem);
    }
    return changes_check(++changes->begin_count, problem);
}

bool changes_add_end(ContactChanges *changes, SlotPair pair, double fraction, Problem *problem) {
    return ARRAY_PUSH(&changes->list, (PendingChange){fraction, pair, EVENT_END, NO_INDEX}) ||
           FAIL_MEMORY(problem);
}

static bool finding_precedes(const void *a, const void *b, const void *context) {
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
    sort_items(changes->list.items, changes->list.count, sizeof(PendingChange), finding_precedes,
               bodies);
}

void changes_free(ContactChanges *changes) {
    ARRAY_FREE(&changes->list);
    ARRAY_FREE(&changes->first_touches);
}
