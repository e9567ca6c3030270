// The begins and ends that a step has found but not yet applied. Keeping them apart lets a step
// that fails leave the contacts unchanged.
#pragma once

#include "core/body/bodies.h"
#include "core/contact/contact.h"
#include "core/contact/contact_report.h"

typedef struct {
    double fraction; // of the step, or SUDDEN
    SlotPair pair;   // A first
    EventKind kind;
    uint32_t first_touch; // or NO_INDEX to measure the pair at its latest poses
} PendingChange;

typedef struct {
    ARRAY(PendingChange) list;
    ARRAY(ContactSnapshot) first_touches; // swept begins, at the time of impact
    size_t begin_count;
} ContactChanges;

void changes_clear(ContactChanges *changes);

// Applies contact_transition to the caller's `is_open`, and records the begin or end if there is
// one. `first` describes a swept begin and is otherwise NULL. It fails when memory runs out or too
// many contacts begin.
bool changes_record(ContactChanges *changes, SlotPair pair, bool *is_open, bool touches,
                    double fraction, const ContactSnapshot *first, Problem *problem);

// Fails when this many open contacts would exceed the limit.
bool changes_check(size_t open_contacts, Problem *problem);

// Sorts by time, then begins before ends, then by A and B.
void changes_sort(ContactChanges *changes, const Bodies *bodies);

void changes_free(ContactChanges *changes);
