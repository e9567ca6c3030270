// The modes of vibration of a flat plate with free edges, for any outline.
#pragma once

#include "core/sound/eigensolver.h"
#include "core/sound/moments.h"
#include "core/sound/partials.h"

enum { PLATE_DEGREE = HIGHEST_MOMENT / 2, PLATE_TERMS = MONOMIAL_COUNT(PLATE_DEGREE) };

// A symmetric plate has pairs of modes with one frequency, and each pair is one partial.
enum { PLATE_MODES = 2 * PARTIALS, MODE_VECTORS = PLATE_MODES / LANES };

// The rectangle that has the same centroid and the same moments of inertia, for its area, as a
// shape. Similar shapes have the same image in their frames.
typedef struct {
    Affine to_unit; // It maps that rectangle to the square from -1 to 1, with its length along x.
    double length;
    double aspect; // its length over its width
} PlateFrame;

typedef struct {
    // The lowest partial, as omega L^2 sqrt(rho h / D), where L is the length of the frame.
    double lowest;
    Partials ratios; // to the lowest; 0 where the plate has no more
    // The polynomial of each mode, scaled so that its mean square over the plate is 1.
    Floats coefficients[PLATE_TERMS][MODE_VECTORS];
    uint8_t partial_of[PLATE_MODES];
} PlateModes;

typedef struct {
    double aspect;
    EigenRow mass[PLATE_TERMS];
    EigenRow stiffness[PLATE_TERMS];
    EigenRow basis[PLATE_TERMS];      // orthonormal polynomials
    EigenRow mass_basis[PLATE_TERMS]; // the mass matrix times each
    int basis_count;
    int rows_filled;
    int terms_tried;
    Eigensolver solver;
} PlateAnalysis;

// The frame of a rectangle that lies along the axes.
PlateFrame plate_frame_of_bounds(Bounds bounds);

// Takes the moments up to degree 2, in a frame that only shifts and scales uniformly. Returns false
// if the area is lost in rounding.
bool plate_frame_of_moments(const Moments *moments, PlateFrame *frame);

void plate_analysis_start(PlateAnalysis *analysis, double aspect);

// Takes all the moments, in the plate's frame. It does a few microseconds of work, and returns true
// when the modes can be collected.
bool plate_analysis_advance(PlateAnalysis *analysis, const Moments *moments);

// Returns false if the plate has no mode.
bool plate_analysis_collect(const PlateAnalysis *analysis, PlateModes *modes);

// Returns how far each partial moves the plate at a point of its frame.
Partials plate_amplitudes(const PlateModes *modes, Vector point);
