// Measures angles, speeds and exact timing against closed forms, on bodies that live as long as the
// world does: a bar that a [metro] turns, a wheel that the world spins, and a ball shot at a wall.
#pragma once

#include "support/host.h"

void accuracy_build(t_canvas *patch, t_object *world);
void accuracy_hear(t_object *box, t_symbol *selector, const t_atom *atoms);

// Stops and restarts the bar and the wheel, for the months in which the world does not step.
void accuracy_pause(void);
void accuracy_resume(void);

// Prints the errors. The same bounds hold at every age.
bool accuracy_check(const char *age);
