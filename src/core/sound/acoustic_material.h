// What a body is made of, as far as its sound is concerned.
#pragma once

#include "core/base/problem.h"
#include "core/sound/partials.h"

// The amplitude of a partial at the angular frequency w falls as exp(-d t), where
// d = (alpha + loss_factor w + beta w^2) / 2. Alpha and beta are those of Rayleigh damping.
typedef struct {
    const char *name;
    double modulus; // Young's modulus, in gigapascals
    float alpha;
    float loss_factor;
    float beta;
    bool is_silent;
} AcousticMaterial;

const AcousticMaterial *acoustic_material_default(void);

// Returns NULL if there is none of that name.
const AcousticMaterial *acoustic_material_find(const char *name, Problem *problem);

// Returns d for each partial. A `decay` above 0 is the time, in milliseconds, in which the lowest
// falls by 60 dB, and the others then keep their proportion to it.
Partials acoustic_material_damping(const AcousticMaterial *material, const Partials *hertz,
                                   double decay);

// Returns how much shorter a hit between the two is than one of wood on wood.
double acoustic_material_hardness(const AcousticMaterial *a, const AcousticMaterial *b);
