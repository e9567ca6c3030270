// How the patch wants each group and each body to sound. Settings may name bodies that do not
// exist yet, and they outlive them.
#pragma once

#include "core/body/body_key_map.h"
#include "core/sound/acoustic_material.h"
#include "core/sound/scale.h"

typedef struct {
    const AcousticMaterial *material;
    double decay; // 0 leaves it to the material.
    double gain;
    double roughness;
    const char *sample; // an interned name, or NULL
    Scale scale;
} GroupSound;

// A gain that is too small to hear counts as 0, since it would make denormal numbers.
static inline double group_sound_level(const GroupSound *group) {
    return group->material->is_silent || group->gain < 1e-5 ? 0 : group->gain;
}

typedef struct {
    double pitch;    // NAN stands for the natural pitch.
    uint64_t serial; // Where selectors overlap, the latest wins.
} PitchChoice;

typedef struct {
    GroupSound usual; // for the groups that have none of their own
    HashTable groups_by_name;
    ARRAY(GroupSound) groups;
    uint64_t revision; // It rises whenever a group changes.
    BodyKeyMap selectors;
    ARRAY(PitchChoice) pitches; // They are indexed by slot of `selectors`.
    uint64_t pitch_serial;
} SoundSettings;

void sound_settings_init(SoundSettings *settings);
void sound_settings_free(SoundSettings *settings);

// Copies the field of `value` that has this offset and size. ANY_NAME sets every group, including
// those that come later.
bool sound_settings_copy(SoundSettings *settings, const char *name, const GroupSound *value,
                         size_t offset, size_t size, Problem *problem);

// The result is valid until the next change.
const GroupSound *sound_settings_group(const SoundSettings *settings, const char *name);

// In both, NAN stands for the natural pitch.
bool sound_settings_tune(SoundSettings *settings, BodyKey selector, double pitch, Problem *problem);
double sound_settings_pitch(const SoundSettings *settings, BodyKey key);
