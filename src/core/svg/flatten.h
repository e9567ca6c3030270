// Turns the lines and curves of an outline into contours. Points are given in user space, and are
// stored after `map`. A closed subpath becomes a loop, and an open one a polyline.
#pragma once

#include "core/polygon/contours.h"

// Set the first four fields, and zero the rest.
typedef struct {
    Contours *contours;
    Affine map;
    double tolerance; // How far a curve may be off. With 0, the number of edges is fixed.
    double spacing;   // Points that follow each other more closely than this are merged.

    Vector start;
    Vector current;
    size_t first; // Where the subpath's points begin, once it has any.
    bool is_drawing;
    int64_t step_count; // The points that were computed, whether they were kept or not.
    // After either of these, nothing more is added.
    bool is_out_of_memory;
    bool has_too_many_points;
} Flattener;

// An elliptical arc from the current point, as a path's `A` command describes it.
typedef struct {
    Vector radii;
    double tilt;
    bool is_large;
    bool is_positive; // It turns from +x toward +y.
    Vector to;
} SvgArc;

void flatten_move(Flattener *flattener, Vector to);
void flatten_line(Flattener *flattener, Vector to);
void flatten_cubic(Flattener *flattener, Vector first_control, Vector second_control, Vector to);
void flatten_arc(Flattener *flattener, SvgArc arc);
void flatten_close(Flattener *flattener);

// Ends the last subpath, and leaves it open.
void flatten_end(Flattener *flattener);

// Returns the most that the map lengthens any vector.
double affine_stretch(Affine map);
