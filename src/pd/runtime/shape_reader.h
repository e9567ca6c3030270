// Reads the atoms of a `shape` or `ghost` message: NAME ID X Y ANGLE GEOMETRY.
#pragma once

#include "pd/runtime/atom_reader.h"

// Takes all the atoms. The caller releases the geometry.
bool read_shape(Reader *reader, Shape *shape);

// The same, but a geometry that is not built yet comes as a draft (see geometry_draft).
bool read_draft_shape(Reader *reader, Shape *shape);

// Takes all the atoms as a GEOMETRY, which the caller releases.
bool read_built_geometry(Reader *reader, Geometry **geometry);

// Only checks the atoms, for an object that has no use for a `ghost`.
bool read_ignored_shape(Reader *reader);

// The contents of a `jump` message that names its bodies: NAME ID [X Y [ANGLE]].
typedef struct {
    BodyKey selector;
    Pose pose;
    bool has_position;
    bool has_angle;
} Jump;

bool read_jump(Reader *reader, Jump *jump);
