// Sets a background's `difference` from a picture, under the measured light. This is the camera's
// hottest loop, so it is compiled for each WIDTH, under the name SUBTRACT.
#include "core/vision/background.h"

// The background's block of memory goes on for at least so many rows after these pictures.
enum { PREFETCHED_ROWS = 2 };

// One row of one channel.
typedef struct {
    const float *levels;
    const float *learnt;
    const float *flicker;
    float *differences;
    LightRow gains;
    LightRow offsets;
    float offset_share;
    float threshold;
    bool is_first_channel;
} RowToSubtract;

// A colour picture's difference is the greatest of its channels'.
WIDE_INLINE void subtract_lanes(const RowToSubtract *row, LanePlace at) {
    Wide gain = light_row_load(row->gains, at);
    Wide misfit = light_misfit(pixels_load(row->levels, at), pixels_load(row->learnt, at), gain,
                               light_row_load(row->offsets, at), row->offset_share);
    Wide factor = wide_greater(light_contrast(gain), pixels_load(row->flicker, at));
    Wide so_far = row->is_first_channel ? wide_all(0) : pixels_load(row->differences, at);
    pixels_store(row->differences, at, wide_greater(misfit / (row->threshold * factor), so_far));
}

// With the end of the row taken apart, it need not test each load.
static void subtract_row(Background *background, Picture picture, int channel, int index) {
    const Illumination *light = &background->light;
    const RowToSubtract row = {
        .levels = picture_row(picture_channel(picture, channel), index),
        .learnt = picture_row(picture_channel(background->levels, channel), index),
        .flicker = picture_row(background->flicker, index),
        .differences = picture_row(background->difference, index),
        .gains = illumination_row(light, light->gains, channel, index),
        .offsets = illumination_row(light, light->offsets, channel, index),
        .offset_share = light->grid.offset_shares[channel],
        .threshold = background->threshold,
        .is_first_channel = channel == 0,
    };
    size_t width = (size_t)picture.width;
    size_t column = 0;
    for (; column + WIDTH <= width; column += WIDTH) {
        // The room has usually left the cache since the last picture.
        __builtin_prefetch(row.learnt + column + PREFETCHED_ROWS * width);
        __builtin_prefetch(row.flicker + column + PREFETCHED_ROWS * width);
        subtract_lanes(&row, (LanePlace){column, column + WIDTH});
    }
    if (column < width) {
        subtract_lanes(&row, (LanePlace){column, width});
    }
}

void SUBTRACT(Background *background, Picture picture) {
    for (int row = 0; row < picture.height; row++) {
        for (int channel = 0; channel < picture_channel_count(picture); channel++) {
            subtract_row(background, picture, channel, row);
        }
    }
}
