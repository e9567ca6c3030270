// Posed shapes for the tests of pairs: typed in, or drawn at random from every form.
#pragma once

#include "core/narrow_phase/pair.h"
#include "random.h"

typedef struct {
    Geometry *geometry;
    Pose pose;
} Specimen;

// From "X Y ANGLE GEOMETRY", with every length multiplied by `scale`.
Specimen specimen_scaled(const char *text, double scale);
Specimen specimen_from_text(const char *text);

// A few units across, within `spread` of the origin. On the lattice, corners and positions are
// whole numbers and angles are quarter turns, so that edges coincide and corners touch. Few have
// curves, to keep brute force quick.
Specimen specimen_random(Random *random, double spread, bool on_lattice);

// The same geometry, multiplied by `scale`.
Specimen specimen_rescaled(Specimen specimen, double scale);

// The same geometry, with its own y multiplied by `factor`. A box stays a box.
Specimen specimen_squeezed(Specimen specimen, double factor);

// A star of `points` corners at the origin, alternately at each radius.
Specimen specimen_star(int points, double outer, double inner);

Placed specimen_placed(Specimen specimen);

// Prints it as specimen_from_text reads it.
void specimen_print(Specimen specimen);

void specimen_free(Specimen specimen);

// The rounds that a seeded test runs: `usual`, times the environment's TEST_EFFORT if there is one.
int specimen_rounds(int usual);
