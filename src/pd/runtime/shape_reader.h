// Reads the atoms of a `shape` or `ghost` message: NAME ID X Y ANGLE GEOMETRY.
#pragma once

#include "pd/runtime/atom_reader.h"

// NAME ID X Y ANGLE, so that the caller can look up the body's geometry before reading the new one.
bool read_placement(Reader *reader, Shape *shape);

// Whether the remaining atoms are those that the geometry was built from. False for NULL.
bool reader_matches_geometry(const Reader *reader, const Geometry *geometry);

// All the remaining atoms. Gives a reference for the caller to release: to `previous`, which may be
// NULL, when the atoms are those that it was built from.
bool read_geometry(Reader *reader, Geometry *previous, Geometry **geometry);

// Both of the above.
bool read_shape(Reader *reader, Geometry *previous, Shape *shape);

// All of a `jump` that names its bodies: NAME ID [X Y [ANGLE]].
typedef struct {
    BodyKey selector;
    Pose pose;
    bool has_position;
    bool has_angle;
} Jump;

bool read_jump(Reader *reader, Jump *jump);
