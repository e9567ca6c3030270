// The dynamics' part in a step, in the order in which the world calls it. Until simulation_commit,
// nothing that the world can see has changed, so a step that fails leaves the bodies as they were.
#pragma once

#include "core/dynamics/trajectory.h"

// The caller fills in the pointers to the world's parts.
void simulation_init(Simulation *simulation);

// Whether a body is awake, or would be woken by the next step.
bool simulation_is_busy(const Simulation *simulation);

// Whether this step is sure to give every awake body a new proxy.
bool simulation_will_search(Simulation *simulation, const StepContext *step);

// Without these, every body follows one parabola however long a step is.
bool simulation_has_interactions(const Simulation *simulation);

// Wakes what messages have disturbed, and moves the awake bodies to the end of the step. The
// proxies must be up to date. Begins and ends go to the changes, and the candidate pairs that are
// not solid are left in `others`. If the world moves no body, the simulation stays idle.
bool simulation_run(Simulation *simulation, const StepContext *step, Problem *problem);

// Stores the new poses and velocities, and returns how many bodies moved.
size_t simulation_commit(Simulation *simulation);

// One of these ends each step: the first once its changes are applied, and the second if it failed.
void simulation_stop(Simulation *simulation);
void simulation_abandon(Simulation *simulation);

// The mean force of an open solid contact in its latest epoch.
double simulation_force(const Simulation *simulation, const Contact *contact);

// Call this before a contact is closed between steps.
void simulation_forget_contact(Simulation *simulation, const Contact *contact);

// Call these when a material has changed, and when a rule between groups has.
void simulation_forget_materials(Simulation *simulation);
void simulation_forget_rules(Simulation *simulation);

void simulation_free(Simulation *simulation);

// stiffening.c, which only simulation.c calls

// Into how many parts each substep of this step is divided. The bodies must have been started.
int stiffening_choose(const Simulation *simulation);

// Notes the choice of a step that has succeeded.
void stiffening_commit(Simulation *simulation);

// epochs.c, which only simulation_run calls

// Plays the epochs of a step whose bodies have been started, and returns 1. If it `may_stop` and an
// epoch would cost too much, it returns the share of the step's time that can be afforded.
double epochs_play(Simulation *simulation, bool may_stop);
