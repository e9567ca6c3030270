// Each resonator is a position y and a velocity v, with y' = y + v and v' = retention v - stiffness
// y. For poles at r exp(+-iw), stiffness is |1 - r exp(iw)|^2, and retention is r^2 less that. The
// usual direct form would keep the pitch in the last bits of a number near 2, which puts low notes
// out of tune in single precision.
#include "core/sound/resonators.h"

#include "core/base/vector.h"

#define HIGHEST_HERTZ 20000.0
#define HIGHEST_SHARE_OF_RATE 0.45

// The decay at each sample. The least, which rises with the frequency, keeps rounding from making a
// resonator unstable. The most keeps one that is above NEGLIGIBLE from becoming denormal within a
// chunk.
#define LEAST_DECAY 1e-6F
#define MOST_DECAY 0.25F
#define NEGLIGIBLE 1e-9F

// These Taylor series are good to single precision, up to a quarter turn and up to MOST_DECAY.
static Floats sine(Floats x) {
    Floats sum = lanes_all(1);
    for (int power = 13; power > 1; power -= 2) {
        sum = 1 - x * x * (1.0F / (float)(power * (power - 1))) * sum;
    }
    return x * sum;
}

static Floats one_less_exponential(Floats x) {
    Floats sum = lanes_all(1);
    for (int power = 6; power > 1; power--) {
        sum = 1 - x * (1.0F / (float)power) * sum;
    }
    return x * sum;
}

void resonators_tune(Resonators *bank, const Partials *hertz, const Partials *damping,
                     double sample_rate) {
    float highest = (float)lesser(HIGHEST_HERTZ, HIGHEST_SHARE_OF_RATE * sample_rate);
    float interval = (float)(1 / sample_rate);
    // Neighbours start in opposite directions, so that their first swings do not pile up.
    const Floats signs = {1, -1, 1, -1};
    for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
        Floats wanted = hertz->vectors[vector];
        Masks is_heard = (wanted > 0) & (wanted < highest);
        Floats half_sine =
            sine(lanes_select(is_heard, wanted * ((float)PI * interval), lanes_all(1)));
        Floats least = LEAST_DECAY * (1 + 8 * half_sine * half_sine);
        Floats decay = lanes_greater(damping->vectors[vector] * interval, least);
        Floats loss = one_less_exponential(lanes_at_most(decay, MOST_DECAY));
        Floats radius = 1 - loss;
        Floats stiffness = loss * loss + 4 * radius * half_sine * half_sine;
        Floats kick = 2 * radius * half_sine * lanes_root(1 - half_sine * half_sine) * signs;

        Floats *position = &bank->positions.vectors[vector];
        Floats *velocity = &bank->velocities.vectors[vector];
        Floats old_stiffness = lanes_greater(bank->stiffness.vectors[vector], lanes_all(1e-20F));
        *position = lanes_keep(is_heard, *position);
        *velocity = lanes_keep(is_heard, *velocity * lanes_root(stiffness / old_stiffness));
        bank->stiffness.vectors[vector] = stiffness;
        bank->retention.vectors[vector] = 1 - (loss * (2 - loss) + stiffness);
        bank->kick.vectors[vector] = lanes_keep(is_heard, kick);
        bank->loss.vectors[vector] = loss;
    }
}

static inline Floats sum_of(const Partials *partials) {
    _Static_assert(PARTIAL_VECTORS == 3, "all the vectors are summed");
    return partials->vectors[0] + partials->vectors[1] + partials->vectors[2];
}

// Adds up the lanes of each of four vectors.
static inline Floats totals_of(const Floats sums[LANES]) {
    Columns lanes = lanes_transpose(sums[0], sums[1], sums[2], sums[3]);
    return (lanes.column[0] + lanes.column[1]) + (lanes.column[2] + lanes.column[3]);
}

static inline Floats step(Resonators *bank, const Partials *drive) {
    for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
        Floats position = bank->positions.vectors[vector];
        Floats velocity = bank->velocities.vectors[vector] + drive->vectors[vector];
        bank->positions.vectors[vector] = position + velocity;
        bank->velocities.vectors[vector] =
            bank->retention.vectors[vector] * velocity - bank->stiffness.vectors[vector] * position;
    }
    return sum_of(&bank->positions);
}

// The copy lets the state stay in registers.
void resonators_drive(Resonators *bank, const ResonatorDrive *drive, int count, Chunk *output) {
    Resonators copy = *bank;
    for (int vector = 0; vector < count / LANES; vector++) {
        Floats sums[LANES];
        for (int lane = 0; lane < LANES; lane++) {
            sums[lane] = step(&copy, &drive->at[vector * LANES + lane]);
        }
        output->vectors[vector] = totals_of(sums);
    }
    bank->positions = copy.positions;
    bank->velocities = copy.velocities;
}

// Stops the resonators that have died away, and returns the energy of the rest.
static float settle(Resonators *bank) {
    Floats energy = {0};
    for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
        Floats *position = &bank->positions.vectors[vector];
        Floats *velocity = &bank->velocities.vectors[vector];
        Floats floor = lanes_all(NEGLIGIBLE * NEGLIGIBLE);
        Floats y = lanes_greater(lanes_absolute(*position), floor);
        Floats v = lanes_greater(lanes_absolute(*velocity), floor);
        Floats square = y * y + v * v / bank->stiffness.vectors[vector];
        Masks is_ringing = square > floor;
        *position = lanes_keep(is_ringing, *position);
        *velocity = lanes_keep(is_ringing, *velocity);
        energy += lanes_keep(is_ringing, square);
    }
    return lanes_total(energy);
}

float resonators_finish(Resonators *bank, const ResonatorDrive *drive, int count, Chunk *output) {
    for (int sample = count - count % LANES; sample < count; sample++) {
        output->samples[sample] =
            lanes_total(step(bank, drive ? &drive->at[sample] : &(Partials){0}));
    }
    return settle(bank);
}
