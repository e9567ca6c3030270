// A peak follower for each pixel's changes, whose slew rate is limited. It settles near their 95th
// percentile, and one great change counts for no more than one step.
#include "core/vision/flicker.h"

#include "core/base/vector.h"
#include "core/vision/filters.h"
#include "core/vision/pixel_lanes.h"

// Each change asks for a threshold of this many times its size.
#define MARGIN 2.3F

// The factor rises and falls by at most so much for each second between reviews.
#define RISE 2.5
#define FALL 0.1
#define LONGEST_INTERVAL 250.0

// The least factor lets the threshold fall in dim light. With the greatest, a strong contrast is
// still a visitor.
#define LEAST_FLICKER 0.5F
#define MOST_FLICKER 4.0F

// A change counts only as far as it has led away from the background. So neither a visitor who has
// just left nor something that lies still is flicker.
static void learn_row(float *factors, const FlickerReview *review, const float *may_learn,
                      int row) {
    double seconds = lesser(review->elapsed, LONGEST_INTERVAL) / 1000;
    float rise = (float)(RISE * seconds);
    float fall = (float)(FALL * seconds);
    float per_level = MARGIN / review->threshold;
    const float *after = picture_row(review->picture, row);
    const float *before = picture_row(review->earlier, row);
    const float *differences = picture_row(review->difference, row);
    size_t plane_size = picture_pixel_count(review->picture);
    size_t level_count = picture_level_count(review->picture);
    FOR_LANES(at, review->picture.width) {
        Floats factor = pixels_load(factors, at);
        Floats change = {0};
        for (size_t plane = 0; plane < level_count; plane += plane_size) {
            Floats own = pixels_load(after + plane, at) - pixels_load(before + plane, at);
            change = lanes_greater(change, lanes_absolute(own));
        }
        Floats away = MARGIN * factor * lanes_absolute(pixels_load(differences, at));
        Floats wanted = lanes_lesser(per_level * change, away);
        factor += pixels_clamp(wanted - factor, -fall, rise) * pixels_load(may_learn, at);
        pixels_store(factors, at, pixels_clamp(factor, LEAST_FLICKER, MOST_FLICKER));
    }
}

void flicker_learn(Picture flicker, const FlickerReview *review) {
    float may_learn[LIMIT_PICTURE_WIDTH];
    for (int row = 0; row < flicker.height; row++) {
        if (row % review->side == 0) {
            Picture squares = {picture_row(review->may_learn, row / review->side),
                               review->may_learn.width, 1, false};
            filter_enlarge((Picture){may_learn, flicker.width, 1, false}, squares, review->side);
        }
        learn_row(picture_row(flicker, row), review, may_learn, row);
    }
}
