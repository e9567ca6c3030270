// Keeps track of which messages and flags of the library's classes have been measured.
#pragma once

#include <m_pd.h>
#include <stdbool.h>

// Both ignore a box that is not one of the library's.
void coverage_note_creation(t_object *box, int count, const t_atom *atoms);
void coverage_note_message(t_object *box, int count, const t_atom *atoms);

// Prints what has no case, and returns true if there is nothing.
bool coverage_report(void);
