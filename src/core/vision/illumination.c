// Illumination compensation by normalised convolution and bilinear interpolation.
#include "core/vision/illumination.h"

#include "core/vision/filters.h"

// More light magnifies the noise in a background that is below this mean level. The room counts as
// lit once most of it has risen by this many times that mean, and by more than noise.
#define UNLIT_LEVEL 0.1F
#define DAWN_RISE 2.0F
#define LEAST_RISE 0.04F
#define DAWN_SHARE 0.6

// While the room looks the same, its light is measured only after so many milliseconds.
#define LONGEST_REUSE 90

// While blobs hide the whole room, the light is held for this many milliseconds.
#define LONGEST_HOLD 5000

bool illumination_allocate(Illumination *light, Picture picture) {
    if (!light_grid_allocate(&light->grid, picture)) {
        return false;
    }
    light->room.squares = light->room.covered = light->change = light->grid.roughness;
    Picture cells = picture_grid(light->grid.roughness, 2);
    light->cell_gains = light->cell_offsets = light->cell_weights = cells;
    light->cell_gains.is_colour = light->cell_offsets.is_colour = picture.is_colour;
    light->gains = light->offsets = (Picture){NULL, picture.width, cells.height, picture.is_colour};
    light->fill_scratch = filter_fill_scratch(cells);
    Picture *all[] = {&light->room.squares, &light->room.covered, &light->gains,
                      &light->offsets,      &light->cell_gains,   &light->cell_offsets,
                      &light->cell_weights, &light->fill_scratch, &light->change};
    return picture_block_allocate(&light->block, all, COUNT_OF(all));
}

void illumination_reset(Illumination *light, double now) {
    picture_fill(light->gains, 1);
    picture_fill(light->cell_gains, 1);
    picture_fill(light->offsets, 0);
    picture_fill(light->cell_offsets, 0);
    picture_fill(light->room.covered, 0);
    light->last_measured = now;
}

// Raises `change` to how far the channel is from what the last picture's light would give.
static void add_change(const Illumination *light, int channel, Picture change) {
    Picture gains = light->grid.scratch[1];
    Picture offsets = light->grid.scratch[2];
    filter_enlarge(offsets, picture_channel(light->cell_offsets, channel), 2);
    filter_enlarge(gains, picture_channel(light->cell_gains, channel), 2);
    const float *seen = picture_channel(light->grid.seen, channel).levels;
    const float *learnt = picture_channel(light->grid.learnt, channel).levels;
    FOR_LANES(at, picture_pixel_count(change)) {
        Floats misfit = light_misfit(pixels_load(seen, at), pixels_load(learnt, at),
                                     pixels_load(gains.levels, at), pixels_load(offsets.levels, at),
                                     light->grid.offset_shares[channel]);
        pixels_store(change.levels, at, lanes_greater(misfit, pixels_load(change.levels, at)));
    }
}

static bool is_dark(const LightGrid *grid) {
    return picture_mean(grid->seen) < DARK_GAIN * picture_mean(grid->learnt);
}

// Interpolates linearly between the centres of the cells, which are `side` pixels wide.
static void widen_row(float *levels, int width, const float *means, int cells, int side) {
    Floats ramp = {0};
    for (int lane = 0; lane < LANES; lane++) {
        ramp[lane] = (float)lane + 0.5F;
    }
    for (int column = 0; column < side / 2 && column < width; column++) {
        levels[column] = means[0];
    }
    float step = 1 / (float)side;
    for (int cell = 0, centre = side / 2; centre < width; cell++, centre += side) {
        float slope = (means[cell + 1 < cells ? cell + 1 : cell] - means[cell]) * step;
        FOR_LANES(at, width - centre < side ? width - centre : side) {
            pixels_store(levels + centre, at, means[cell] + slope * (ramp + (float)(int)at.index));
        }
    }
}

static void interpolate(Illumination *light, Picture weighted, Picture weights, Picture cells,
                        Picture wide) {
    filter_shrink(cells, weighted, 2);
    filter_shrink(light->cell_weights, weights, 2);
    filter_fill(cells, light->cell_weights, light->fill_scratch);
    for (int row = 0; row < cells.height; row++) {
        widen_row(picture_row(wide, row), wide.width, picture_row(cells, row), cells.width,
                  2 * light->grid.side);
    }
}

static void measure_channel(Illumination *light, int channel) {
    const LightGrid *grid = &light->grid;
    Picture room = light->room.squares;
    Picture ratios = picture_channel(grid->ratios, channel);
    Picture weights = picture_channel(grid->weights, channel);
    Picture offsets = grid->scratch[0];
    const float *seen = picture_channel(grid->seen, channel).levels;
    const float *learnt = picture_channel(grid->learnt, channel).levels;
    FOR_LANES(at, picture_pixel_count(room)) {
        Floats share = pixels_load(room.levels, at);
        pixels_store(ratios.levels, at, share * pixels_load(ratios.levels, at));
        pixels_store(weights.levels, at, share * pixels_load(weights.levels, at));
        pixels_store(offsets.levels, at, share * (pixels_load(seen, at) - pixels_load(learnt, at)));
    }
    interpolate(light, ratios, weights, picture_channel(light->cell_gains, channel),
                picture_channel(light->gains, channel));
    interpolate(light, offsets, room, picture_channel(light->cell_offsets, channel),
                picture_channel(light->offsets, channel));
}

bool illumination_measure(Illumination *light, const LightScene *scene, double now) {
    int channel_count = picture_channel_count(scene->picture);
    light_grid_set_picture(&light->grid, scene->picture);
    RoomEvidence evidence = {
        .roughness = light->grid.roughness,
        .change = light->change,
        .occupied = scene->occupied,
        .counted = scene->counted,
        .threshold = scene->threshold,
        .is_dark = is_dark(&light->grid),
        .doubts_blobs = now - light->last_measured > LONGEST_HOLD,
    };
    picture_fill(evidence.change, 0);
    for (int channel = 0; channel < channel_count; channel++) {
        add_change(light, channel, evidence.change);
    }
    if (now - light->last_measured < LONGEST_REUSE && bare_room_is_unchanged(&evidence)) {
        return true;
    }
    light_grid_compare(&light->grid, channel_count);
    if (!bare_room_find(&light->room, &evidence)) {
        return false;
    }
    for (int channel = 0; light->room.is_in_sight && channel < channel_count; channel++) {
        measure_channel(light, channel);
        light->last_measured = now;
    }
    return true;
}

bool illumination_has_dawned(const Illumination *light) {
    const LightGrid *grid = &light->grid;
    float learnt = picture_mean(grid->learnt);
    if (learnt >= UNLIT_LEVEL) {
        return false;
    }
    size_t count = picture_pixel_count(grid->seen);
    float rise = greater_float(DAWN_RISE * learnt, LEAST_RISE);
    int lit = 0;
    for (size_t index = 0; index < count; index++) {
        lit += (grid->seen.levels[index] - grid->learnt.levels[index] > rise) &
               (light->room.covered.levels[index] == 0);
    }
    return lit > DAWN_SHARE * (double)count;
}

LightRow illumination_row(const Illumination *light, Picture plane, int channel, int row) {
    Picture rows = picture_channel(plane, channel);
    float place = ((float)row + 0.5F) / (float)(2 * light->grid.side) - 0.5F;
    place = clamp_float(place, 0, (float)(rows.height - 1));
    int upper = (int)place;
    int lower = upper + 1 < rows.height ? upper + 1 : upper;
    return (LightRow){picture_row(rows, upper), picture_row(rows, lower), place - (float)upper};
}

void illumination_free(Illumination *light) {
    picture_block_free(&light->grid.block);
    picture_block_free(&light->block);
    bare_room_free(&light->room);
}
