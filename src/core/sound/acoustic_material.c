// The table of materials. help/manual/sound.md names the sources of its figures.
#include "core/sound/acoustic_material.h"

#include "core/base/array.h"
#include "core/base/vector.h"

#define LOG_OF_1000 6.907755278982137

static const AcousticMaterial MATERIALS[] = {
    {"wood", 11, .alpha = 60, .beta = 2e-6F},
    {"metal", 200, .alpha = 5, .beta = 3e-8F},
    {"glass", 62, .alpha = 1, .beta = 1e-7F},
    {"stone", 27, .loss_factor = 0.01F},
    {"plastic", 1.4, .alpha = 30, .beta = 1e-6F},
    {"rubber", 0.01, .loss_factor = 0.1F},
    // It strikes as wood does, and a body that was ringing fades as wood.
    {"none", 11, .alpha = 60, .beta = 2e-6F, .is_silent = true},
};

const AcousticMaterial *acoustic_material_default(void) {
    return &MATERIALS[0];
}

const AcousticMaterial *acoustic_material_find(const char *name, Problem *problem) {
    for (size_t index = 0; index < COUNT_OF(MATERIALS); index++) {
        if (strcmp(name, MATERIALS[index].name) == 0) {
            return &MATERIALS[index];
        }
    }
    problem_describe(problem,
                     "KIND must be wood, metal, glass, stone, plastic, rubber or none, not '%.40s'",
                     name);
    return NULL;
}

Partials acoustic_material_damping(const AcousticMaterial *material, const Partials *hertz,
                                   double decay) {
    Partials rates;
    for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
        Floats omega = hertz->vectors[vector] * (float)(2 * PI);
        rates.vectors[vector] =
            (material->alpha + (material->loss_factor + material->beta * omega) * omega) / 2;
    }
    float scale = decay > 0 ? (float)(LOG_OF_1000 * 1000 / decay / rates.values[0]) : 1;
    for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
        rates.vectors[vector] *= scale;
    }
    return rates;
}

// In Hertz's theory the compliances of the two add, and the time of contact goes as their sum to
// the power 2/5. Square roots give 3/8, with the same bits on every platform.
double acoustic_material_hardness(const AcousticMaterial *a, const AcousticMaterial *b) {
    double stiffness = 2 / MATERIALS[0].modulus / (1 / a->modulus + 1 / b->modulus);
    return sqrt(sqrt(stiffness * sqrt(stiffness)));
}
