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
    // This is one of `first_touches` or, for a solid pair, one of the simulation's hits. With
    // NO_INDEX the pair is measured at its latest poses.
    uint32_t first_touch;
    bool is_solid;
    bool renews;   // This begin is a new hit of a contact that is open, and an end comes before it.
    bool is_brief; // This begin and its end come at one moment, or this is that end.
} PendingChange;

// A change's place in the order of reporting, as three numbers to compare in turn.
typedef struct {
    uint64_t time;
    uint64_t kind_and_a;
    uint64_t b;
    const PendingChange *change;
} ChangeKey;

typedef struct {
    ARRAY(PendingChange) list;
    ARRAY(ContactSnapshot) first_touches; // swept begins, at the time of impact
    size_t begin_count;                   // These do not count the renewals.
    size_t renewal_count;
    ARRAY(ChangeKey) keys; // These two are scratch for sorting.
    Slots groups;
} ContactChanges;

void changes_clear(ContactChanges *changes);

// Fails when memory runs out or too many contacts begin.
bool changes_add(ContactChanges *changes, PendingChange change, Problem *problem);

// Applies contact_transition to the caller's `is_open`, and records the begin or end if there is
// one. `first` describes a swept begin and is otherwise NULL. It fails when memory runs out or too
// many contacts begin.
bool changes_record(ContactChanges *changes, SlotPair pair, bool *is_open, bool touches,
                    double fraction, const ContactSnapshot *first, Problem *problem);

// Fails when this many open contacts would exceed the limit.
bool changes_check(size_t open_contacts, Problem *problem);

// Makes room to list and to sort so many changes.
bool changes_reserve(ContactChanges *changes, size_t total, const Bodies *bodies);

// Returns a key for each change, in order of time, then begins before ends, then by A and B.
const ChangeKey *changes_sort(ContactChanges *changes, Bodies *bodies);

void changes_free(ContactChanges *changes);
