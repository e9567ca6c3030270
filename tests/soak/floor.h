// An installation: twelve zones, and a tracker that reports visitors 30 times a second and now and
// then dies. Each visitor in a zone holds a note.
#pragma once

#include "support/host.h"

// Returns the world, which is named `floor`, steps at 60 Hz and is exact.
t_object *floor_build(t_canvas *patch);

void floor_hear(t_object *box, int outlet, t_symbol *selector, const t_atom *atoms);
void floor_run(double duration);

// Stops the tracker, lets its visitors time out and prints the counts. False if a note is on, or if
// one was ever started or ended out of turn.
bool floor_empty(void);
