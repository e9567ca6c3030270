// Sets of four corners, in messages and in files: the two of [shape.warp], and the one of
// [shape.gem]. help/manual/camera.md and pictures.md have the formats of the files.
#pragma once

#include "core/base/homography.h"
#include "pd/runtime/atom_reader.h"

typedef struct {
    Quad from;
    Quad onto;
} Calibration;

// Takes all the atoms: four corners or an AREA. The result has passed quad_check.
bool read_quad(Reader *reader, Quad *quad);

// Replaces the file whole or not at all.
bool calibration_write(const char *path, const Calibration *calibration, Problem *problem);

// On failure the calibration is untouched.
bool calibration_read(const char *path, Calibration *calibration, Problem *problem);

// The same two for a projector's file, which holds the message `corners`.
bool corners_write(const char *path, const Quad *corners, Problem *problem);
bool corners_read(const char *path, Quad *corners, Problem *problem);
