#include "core/world/findings.h"

#include "core/base/sort.h"

void findings_clear(Findings *findings) {
    findings->list.count = 0;
    findings->first_touches.count = 0;
    findings->begin_count = 0;
}

bool findings_admitted(size_t open_contacts, Problem *problem) {
    return open_contacts <= LIMIT_CONTACTS ||
           FAIL(problem, "too many bodies on one spot: the limit is %d open contacts",
                LIMIT_CONTACTS);
}

bool findings_add_begin(Findings *findings, SlotPair pair, double fraction, const FirstTouch *first,
                        Problem *problem) {
    Finding finding = {fraction, pair, EVENT_BEGIN, NO_INDEX};
    if (first) {
        finding.first_touch = (uint32_t)findings->first_touches.count;
        if (!ARRAY_PUSH(&findings->first_touches, *first)) {
            return FAIL_MEMORY(problem);
        }
    }
    if (!ARRAY_PUSH(&findings->list, finding)) {
        return FAIL_MEMORY(problem);
    }
    return findings_admitted(++findings->begin_count, problem);
}

bool findings_add_end(Findings *findings, SlotPair pair, double fraction, Problem *problem) {
    return ARRAY_PUSH(&findings->list, (Finding){fraction, pair, EVENT_END, NO_INDEX}) ||
           FAIL_MEMORY(problem);
}

static bool finding_precedes(const void *a, const void *b, const void *context) {
    const Finding *first = a;
    const Finding *second = b;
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

void findings_sort(Findings *findings, const Bodies *bodies) {
    sort_items(findings->list.items, findings->list.count, sizeof(Finding), finding_precedes,
               bodies);
}

void findings_free(Findings *findings) {
    ARRAY_FREE(&findings->list);
    ARRAY_FREE(&findings->first_touches);
}
