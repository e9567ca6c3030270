// Geometry text as GEOS builds it, by other means than the core's and with none of its code.
// Every result is the caller's, for GEOSGeom_destroy. Any error in GEOS aborts.
#pragma once

#include "core/base/vector.h"

#include <geos_c.h>

// Curves are inscribed with this many points to a circle, so they fall short by 4.8e-6 of a radius.
enum { GEOS_SEGMENTS = 1024 };

// Round everything else, once.
void geos_start(void);
void geos_finish(void);

// Areas, strings and points together, with nothing welded. The text must be a valid geometry.
GEOSGeometry *geos_from_text(const char *text);

GEOSGeometry *geos_posed(const GEOSGeometry *shape, Pose pose);

// The parts with area, as one multipolygon.
GEOSGeometry *geos_areas(const GEOSGeometry *shape);

// A point or a line string, which returns to its start if `is_closed`.
GEOSGeometry *geos_path(const Vector *points, size_t count, bool is_closed);
