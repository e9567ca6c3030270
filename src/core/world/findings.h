// What a step has found, before any of it takes effect.
#pragma once

#include "core/world/bodies.h"

// A swept begin, as it was at the moment of first touch.
typedef struct {
    ContactPoint touch;
    double closing_speed;
} FirstTouch;

typedef struct {
    double fraction; // of the step, or SUDDEN
    SlotPair pair;   // A first
    EventKind kind;
    uint32_t first_touch; // or NO_INDEX, for a pair that is to be described as it stands
} Finding;

typedef struct {
    ARRAY(Finding) list;
    ARRAY(FirstTouch) first_touches;
    size_t begin_count;
} Findings;

void findings_clear(Findings *findings);

// `first` may be NULL. Fails for want of memory, or past the limit of open contacts.
bool findings_add_begin(Findings *findings, SlotPair pair, double fraction, const FirstTouch *first,
                        Problem *problem);
bool findings_add_end(Findings *findings, SlotPair pair, double fraction, Problem *problem);

// Fails when the findings would leave too many contacts open.
bool findings_admitted(size_t open_contacts, Problem *problem);

// By moment, then begins before ends, then by A and B.
void findings_sort(Findings *findings, const Bodies *bodies);

void findings_free(Findings *findings);
