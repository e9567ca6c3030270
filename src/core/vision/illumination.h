// Measures how the light on a room differs from the light in which its background was learnt. The
// light is measured where the bare room shows, and interpolated over everything else.
#pragma once

#include "core/vision/bare_room.h"
#include "core/vision/light_grid.h"

// Below this gain, visitors may be too dim to be seen, and noise is a large part of the picture.
#define DARK_GAIN 0.25F

// A zeroed value has no memory.
typedef struct {
    LightGrid grid;
    BareRoom room;
    double last_measured; // The room was last in sight then, in milliseconds.

    // The light, in each channel, with one row for every two of the grid and the picture's width.
    // Either of the two explains the mean change on its own.
    Picture gains;
    Picture offsets;

    // The same, with one pixel for each cell of 2 x 2 squares.
    Picture cell_gains;
    Picture cell_offsets;

    // The rest is working memory.
    Picture change; // on the grid, as in RoomEvidence
    Picture cell_weights;
    Picture fill_scratch;
    PictureBlock block;
} Illumination;

// `occupied` and `counted` have the size of the grid, and are as in RoomEvidence.
typedef struct {
    Picture picture;
    Picture occupied;
    Picture counted;
    float threshold;
} LightScene;

// One row of the picture's gains or offsets, which lies between two rows of the light.
typedef struct {
    const float *above;
    const float *below;
    float share; // of the lower
} LightRow;

// Prepares a zeroed value for pictures like this one. Returns false when memory runs out.
bool illumination_allocate(Illumination *light, Picture picture);

// Sets the light to that of the background.
void illumination_reset(Illumination *light, double now);

// Returns false when memory runs out, with the light as it was.
bool illumination_measure(Illumination *light, const LightScene *scene, double now);

// Whether the background is too dark to show the room, which is lit now.
bool illumination_has_dawned(const Illumination *light);

// `plane` is the light's gains or offsets.
LightRow illumination_row(const Illumination *light, Picture plane, int channel, int row);

static inline Wide light_row_load(LightRow row, LanePlace at) {
    Wide above = pixels_load(row.above, at);
    return above + row.share * (pixels_load(row.below, at) - above);
}

// Returns the gains near a row, which are not interpolated from top to bottom.
static inline const float *illumination_gains_near(const Illumination *light, int channel,
                                                   int row) {
    return picture_row(picture_channel(light->gains, channel), row / (2 * light->grid.side));
}

void illumination_free(Illumination *light);
