// The noise is scaled for each resonator, so that a material which rings for longer is no louder.
#include "core/sound/rubbing.h"

// The share of the level that is heard directly.
#define DIRECT_SHARE 0.6F

// A goal outlasts its step by this factor, since steps need not be evenly spaced.
#define PATIENCE 1.5

#define NEGLIGIBLE_POWER 1e-12F

void rubbing_add(Rubbing *rubbing, const Excitation *rub) {
    RubStrength *goal = &rubbing->goal;
    if (!rubbing->is_active) {
        *rubbing = (Rubbing){.is_active = true};
        rubbing->present.bandwidth = rubbing->halfway.bandwidth = rub->bandwidth;
    }
    if (rub->due != rubbing->due) {
        *goal = (RubStrength){0};
        rubbing->due = rub->due;
    }
    rubbing->until = rub->due + PATIENCE * rub->duration;
    float power = rub->level * rub->level;
    goal->power += power;
    goal->bandwidth += (rub->bandwidth - goal->bandwidth) * (power / goal->power);
    for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
        Floats share = rub->shares.vectors[vector];
        goal->powers.vectors[vector] += share * share * power;
    }
}

static void follow(RubStrength *strength, const RubStrength *goal, float glide) {
    strength->power += (goal->power - strength->power) * glide;
    strength->power = strength->power > NEGLIGIBLE_POWER ? strength->power : 0;
    strength->bandwidth += (goal->bandwidth - strength->bandwidth) * glide;
    for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
        Floats power = strength->powers.vectors[vector];
        power += (goal->powers.vectors[vector] - power) * glide;
        strength->powers.vectors[vector] = lanes_keep(power > NEGLIGIBLE_POWER / 1000, power);
    }
}

void rubbing_advance(Rubbing *rubbing, double now, float glide) {
    if (now > rubbing->until) {
        rubbing->goal = (RubStrength){.bandwidth = rubbing->goal.bandwidth};
    }
    follow(&rubbing->halfway, &rubbing->goal, glide);
    follow(&rubbing->present, &rubbing->halfway, glide);
    rubbing->is_active = rubbing->goal.power > 0 || rubbing->present.power > 0;
}

// Writes white noise with a variance of 1.
static void make_noise(NoiseSource *source, int count, Chunk *noise) {
    NoiseSource state = *source;
    for (int vector = 0; vector < vectors_for(count); vector++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        noise->vectors[vector] =
            __builtin_convertvector((Masks)state, Floats) * (1.7320508F / 0x1p31F);
    }
    *source = state;
}

// Two low-pass poles at the bandwidth, and one high-pass pole at an eighth of it.
static void filter_noise(Rubbing *rubbing, const Chunk *noise, double sample_rate, int count,
                         Chunk *direct) {
    float omega = (float)(2 * PI * rubbing->present.bandwidth / sample_rate);
    float share = omega / (1 + omega);
    // The low-pass filter leaves about a quarter of `share` of the noise's power.
    float gain = DIRECT_SHARE * sqrtf(rubbing->present.power * 4 / share);
    float rise = (gain - rubbing->direct_gain) / (float)count;
    float first = rubbing->filter[0];
    float second = rubbing->filter[1];
    float lows = rubbing->filter[2];
    for (int sample = 0; sample < count; sample++) {
        first = first * (1 - share) + noise->samples[sample] * share;
        second = second * (1 - share) + first * share;
        lows = lows * (1 - share / 8) + second * (share / 8);
        direct->samples[sample] =
            (second - lows) * (rubbing->direct_gain + rise * (float)(sample + 1));
    }
    rubbing->filter[0] = first;
    rubbing->filter[1] = second;
    rubbing->filter[2] = lows;
    rubbing->direct_gain = gain;
}

void rubbing_run(Rubbing *rubbing, const Resonators *bank, NoiseSource *source, double sample_rate,
                 int count, ResonatorDrive *drive, Chunk *direct) {
    Chunk noise = {0};
    make_noise(source, count, &noise);
    filter_noise(rubbing, &noise, sample_rate, count, direct);
    // Kicks with a variance of 1 keep up a mean square of 1 / (4 loss).
    Partials gains;
    for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
        Floats power = rubbing->present.powers.vectors[vector];
        gains.vectors[vector] =
            lanes_root(4 * bank->loss.vectors[vector] * power) * bank->kick.vectors[vector];
    }
    for (int sample = 0; sample < count; sample++) {
        for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
            drive->at[sample].vectors[vector] += gains.vectors[vector] * noise.samples[sample];
        }
    }
}
