// Geometries with poses for the narrow phase's tests, read from text or generated at random.
#pragma once

#include "core/base/random.h"
#include "core/narrow_phase/pair.h"

typedef struct {
    Geometry *geometry;
    Pose pose;
} PosedShape;

// Reads "X Y ANGLE GEOMETRY", and multiplies every length by `scale`.
PosedShape posed_shape_scaled(const char *text, double scale);
PosedShape posed_shape_from_text(const char *text);

// Returns a shape a few units across, within `spread` of the origin. With `on_lattice`, corners and
// positions are whole numbers and angles are quarter turns, so that edges coincide and corners
// touch. Few of the shapes have curves, which keeps brute force quick.
PosedShape posed_shape_random(Random *random, double spread, bool on_lattice);

// Returns a copy with every length multiplied by `scale`.
PosedShape posed_shape_rescaled(PosedShape posed, double scale);

// Returns a copy with its local y multiplied by `factor`. A box stays a box.
PosedShape posed_shape_squeezed(PosedShape posed, double factor);

// Returns a star at the origin whose `points` corners alternate between the two radii.
PosedShape posed_shape_star(int points, double outer, double inner);

Placed posed_shape_placed(PosedShape posed);

// Prints the shape in the form that posed_shape_from_text reads.
void posed_shape_print(PosedShape posed);

void posed_shape_free(PosedShape posed);

// Returns how many rounds a seeded test runs: `usual`, times TEST_EFFORT if the environment sets
// it.
int test_rounds(int usual);
