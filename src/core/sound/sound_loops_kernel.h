// The source of the loops in sound_loops.h. Define WIDTH and LOOPS before including it.
#include "core/base/wide_lanes.h"
#include "core/sound/sound_loops.h"

// Ringing. Each four lanes of a vector belong to one bank, so eight lanes run two banks at once.

enum { BANKS_AT_ONCE = WIDTH / LANES };

// With four lanes, the second bank is the first one again.
WIDE_INLINE Wide join(Floats first, __attribute__((unused)) Floats second) {
#if WIDTH == 8
    return WIDE_JOIN(first, second);
#else
    return first;
#endif
}

WIDE_INLINE void split(Wide both, Floats *first, Floats *second) {
    *second = (Floats){both[WIDTH - 4], both[WIDTH - 3], both[WIDTH - 2], both[WIDTH - 1]};
    *first = (Floats){both[0], both[1], both[2], both[3]};
}

WIDE_INLINE Wide sum_of(const Wide vectors[PARTIAL_VECTORS]) {
    _Static_assert(PARTIAL_VECTORS == 3, "all the vectors are summed");
    return vectors[0] + vectors[1] + vectors[2];
}

// The square of the recurrence in resonators.c takes two samples at a time. That halves the chain
// of operations that wait for each other, and the sample in between is only a sum.
WIDE_INLINE void ring_together(FreeBank first, FreeBank second, int count) {
    Wide square[PARTIAL_VECTORS][4];
    Wide positions[PARTIAL_VECTORS];
    Wide velocities[PARTIAL_VECTORS];
    const Resonators *a = first.bank;
    const Resonators *b = second.bank;
    for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
        Wide stiffness = join(a->stiffness.vectors[vector], b->stiffness.vectors[vector]);
        Wide retention = join(a->retention.vectors[vector], b->retention.vectors[vector]);
        square[vector][0] = 1 - stiffness;
        square[vector][1] = 1 + retention;
        square[vector][2] = -stiffness * (1 + retention);
        square[vector][3] = retention * retention - stiffness;
        positions[vector] = join(a->positions.vectors[vector], b->positions.vectors[vector]);
        velocities[vector] = join(a->velocities.vectors[vector], b->velocities.vectors[vector]);
    }
    Wide latest = sum_of(positions);
    for (int four = 0; four < count / LANES; four++) {
        Wide sums[LANES];
        for (int lane = 0; lane < LANES; lane += 2) {
            sums[lane] = latest + sum_of(velocities);
            for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
                Wide y = positions[vector];
                Wide v = velocities[vector];
                positions[vector] = square[vector][0] * y + square[vector][1] * v;
                velocities[vector] = square[vector][2] * y + square[vector][3] * v;
            }
            sums[lane + 1] = latest = sum_of(positions);
        }
        WideRecords lanes = wide_transpose(sums[0], sums[1], sums[2], sums[3]);
        split((lanes.x + lanes.y) + (lanes.z + lanes.w), &first.sound->vectors[four],
              &second.sound->vectors[four]);
    }
    for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
        split(positions[vector], &first.bank->positions.vectors[vector],
              &second.bank->positions.vectors[vector]);
        split(velocities[vector], &first.bank->velocities.vectors[vector],
              &second.bank->velocities.vectors[vector]);
    }
}

// A bank that is left over fills both halves.
static void ring(const FreeBank *banks, int bank_count, int count) {
    for (int first = 0; first < bank_count; first += BANKS_AT_ONCE) {
        int second = first + BANKS_AT_ONCE - 1;
        ring_together(banks[first], banks[second < bank_count ? second : first], count);
    }
}

// Mixing is a product of matrices. A tile of the outputs stays in registers while all the inputs
// are added to it, and this size of tile fits sixteen registers.

enum { TILE_OUTPUTS = 2, TILE_VECTORS = 4 };
_Static_assert(CHUNK % (TILE_VECTORS * WIDTH) == 0, "a chunk is a whole number of tiles");

WIDE_INLINE Wide load_samples(const Chunk *chunk, int first) {
    Wide samples;
    __builtin_memcpy(&samples, &chunk->samples[first], sizeof samples);
    return samples;
}

WIDE_INLINE void mix_tile(const MixInput *inputs, int input_count, Chunk *outputs, int output_count,
                          int first_output, int first_sample) {
    Wide tile[TILE_OUTPUTS][TILE_VECTORS] = {0};
    for (const MixInput *input = inputs; input < inputs + input_count; input++) {
        for (int row = 0; row < TILE_OUTPUTS; row++) {
            float gain = input->gains[first_output + row];
            for (int column = 0; column < TILE_VECTORS; column++) {
                tile[row][column] +=
                    load_samples(input->sound, first_sample + column * WIDTH) * gain;
            }
        }
    }
    for (int row = 0; row < TILE_OUTPUTS && first_output + row < output_count; row++) {
        Chunk *output = &outputs[first_output + row];
        for (int column = 0; column < TILE_VECTORS; column++) {
            int first = first_sample + column * WIDTH;
            Wide sum = load_samples(output, first) + tile[row][column];
            __builtin_memcpy(&output->samples[first], &sum, sizeof sum);
        }
    }
}

static void mix(const MixInput *inputs, int input_count, Chunk *outputs, int output_count,
                int count) {
    for (int sample = 0; sample < count; sample += TILE_VECTORS * WIDTH) {
        for (int output = 0; output < output_count; output += TILE_OUTPUTS) {
            mix_tile(inputs, input_count, outputs, output_count, output, sample);
        }
    }
}

const SoundLoops LOOPS = {ring, mix};
