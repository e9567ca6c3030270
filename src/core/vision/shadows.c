// Shadow detection by brightness and chromaticity distortion: a shadow is somewhat darker than the
// background, and has its hue. So has a grey coat on a grey floor, and at a shadow wall the shadow
// is the visitor. Each connected component is therefore judged as a whole.
#include "core/vision/shadows.h"

#include <float.h>
#include <string.h>

// A shadow leaves at least this share of the light.
#define DARKEST_SHADOW 0.45F

// No channel of a shadow is further than this share of the threshold from the dimmed background.
#define HUE_TOLERANCE 0.5F

// A background is not grey if its weakest channel is below this share of its strongest.
#define GREY_SHARE 0.75F

// A component has a body if at least this share of it is not shaded.
#define BODY_SHARE 0.2

// A shadow with no body is a visitor if it covers this share of the picture.
#define LARGE_SHARE 0.1

typedef struct {
    Floats seen[COLOURS];
    Floats expected[COLOURS];
} Colours;

static inline Masks is_shaded(const Colours *colours, float threshold) {
    Floats product = {0};
    Floats square = lanes_all(FLT_MIN);
    for (int channel = 0; channel < COLOURS; channel++) {
        product += colours->seen[channel] * colours->expected[channel];
        square += colours->expected[channel] * colours->expected[channel];
    }
    Floats brightness = pixels_clamp(product / square, 0, 1);
    Masks shaded = brightness >= DARKEST_SHADOW;
    for (int channel = 0; channel < COLOURS; channel++) {
        Floats distortion = colours->seen[channel] - brightness * colours->expected[channel];
        shaded &= lanes_absolute(distortion) < HUE_TOLERANCE * threshold;
    }
    return shaded;
}

static inline Masks has_colour(const Floats colour[COLOURS]) {
    return lanes_lesser(lanes_lesser(colour[0], colour[1]), colour[2]) <
           GREY_SHARE * lanes_greater(lanes_greater(colour[0], colour[1]), colour[2]);
}

static void classify_run(Shadows *shadows, const Background *background, Picture picture, Run run) {
    const float *seen[COLOURS];
    const float *learnt[COLOURS];
    const float *gains[COLOURS];
    for (int channel = 0; channel < COLOURS; channel++) {
        seen[channel] = picture_row(picture_channel(picture, channel), run.row) + run.start;
        learnt[channel] =
            picture_row(picture_channel(background->levels, channel), run.row) + run.start;
        gains[channel] = illumination_gains_near(&background->light, channel, run.row) + run.start;
    }
    float *unshaded = shadows->unshaded.items + shadows->unshaded.count;
    Masks shaded_counts = {0};
    Masks on_colour_counts = {0};
    FOR_LANES(at, run.end - run.start) {
        Colours colours;
        for (int channel = 0; channel < COLOURS; channel++) {
            Floats lit = pixels_load(learnt[channel], at) * pixels_load(gains[channel], at);
            colours.seen[channel] = pixels_load(seen[channel], at);
            colours.expected[channel] = pixels_clamp(lit, 0, 1);
        }
        Masks is_in_run = (Masks){0, 1, 2, 3} < (int32_t)(at.count - at.index);
        Masks shaded = is_shaded(&colours, background->threshold) & is_in_run;
        shaded_counts -= shaded;
        on_colour_counts -= shaded & has_colour(colours.expected);
        pixels_store(unshaded, at, lanes_keep(~shaded, lanes_all(1)));
    }
    ShadowCount *count = &shadows->counts.items[run.label];
    for (int lane = 0; lane < LANES; lane++) {
        count->shaded += (uint32_t)shaded_counts[lane];
        count->on_colour += (uint32_t)on_colour_counts[lane];
    }
    count->all += run.end - run.start;
    shadows->unshaded.count += run.end - run.start;
}

// With no body beside it, only keeping the colour of the floor proves a shadow.
static bool loses_its_shadow(ShadowCount count, Picture picture) {
    bool has_body = count.all - count.shaded >= BODY_SHARE * count.all;
    return has_body || (2 * count.on_colour > count.shaded &&
                        count.all < LARGE_SHARE * (double)picture_pixel_count(picture));
}

bool shadows_remove(Shadows *shadows, Background *background, Picture picture, const Mask *mask) {
    assert(picture.is_colour && background->levels.is_colour);
    size_t count = 0;
    if (!runs_find(&shadows->runs, mask, &count) || !ARRAY_RESERVE(&shadows->counts, count + 1) ||
        !ARRAY_RESERVE(&shadows->unshaded, picture_pixel_count(picture))) {
        return false;
    }
    memset(shadows->counts.items, 0, count * sizeof(ShadowCount));
    shadows->unshaded.count = 0;
    for (size_t index = 0; index < shadows->runs.count; index++) {
        classify_run(shadows, background, picture, shadows->runs.items[index]);
    }
    const float *unshaded = shadows->unshaded.items;
    for (size_t index = 0; index < shadows->runs.count; index++) {
        Run run = shadows->runs.items[index];
        if (loses_its_shadow(shadows->counts.items[run.label], picture)) {
            float *differences = picture_row(background->difference, run.row) + run.start;
            FOR_LANES(at, run.end - run.start) {
                pixels_store(differences, at,
                             pixels_load(differences, at) * pixels_load(unshaded, at));
            }
        }
        unshaded += run.end - run.start;
    }
    return true;
}

void shadows_free(Shadows *shadows) {
    ARRAY_FREE(&shadows->runs);
    ARRAY_FREE(&shadows->counts);
    ARRAY_FREE(&shadows->unshaded);
}
