// Keeps the settings of groups by the address of their names, and pitches by selector.
#include "core/sound/sound_settings.h"

#include "core/base/problem.h"

void sound_settings_init(SoundSettings *settings) {
    *settings = (SoundSettings){
        .usual = {.material = acoustic_material_default(), .gain = 1, .roughness = 0.5}};
}

void sound_settings_free(SoundSettings *settings) {
    hash_table_free(&settings->groups_by_name);
    ARRAY_FREE(&settings->groups);
    key_map_free(&settings->selectors);
    ARRAY_FREE(&settings->pitches);
}

// Returns the settings to change, which start as the usual ones, or NULL when memory runs out.
static GroupSound *own_group(SoundSettings *settings, const char *name) {
    uint32_t index = hash_table_find(&settings->groups_by_name, (uintptr_t)name);
    if (index == NO_INDEX) {
        index = settings->groups.count;
        if (!hash_table_reserve(&settings->groups_by_name, index + 1) ||
            !ARRAY_PUSH(&settings->groups, settings->usual)) {
            return NULL;
        }
        hash_table_put(&settings->groups_by_name, (uintptr_t)name, index);
    }
    return &settings->groups.items[index];
}

bool sound_settings_copy(SoundSettings *settings, const char *name, const GroupSound *value,
                         size_t offset, size_t size, Problem *problem) {
    GroupSound *group = name == ANY_NAME ? &settings->usual : own_group(settings, name);
    if (!group) {
        return FAIL_MEMORY(problem);
    }
    const char *field = (const char *)value + offset;
    memcpy((char *)group + offset, field, size);
    for (size_t index = 0; name == ANY_NAME && index < settings->groups.count; index++) {
        memcpy((char *)&settings->groups.items[index] + offset, field, size);
    }
    settings->revision++;
    return true;
}

const GroupSound *sound_settings_group(const SoundSettings *settings, const char *name) {
    uint32_t index = hash_table_find(&settings->groups_by_name, (uintptr_t)name);
    return index == NO_INDEX ? &settings->usual : &settings->groups.items[index];
}

bool sound_settings_tune(SoundSettings *settings, BodyKey selector, double pitch,
                         Problem *problem) {
    BodyKeyMap *selectors = &settings->selectors;
    uint32_t slot = key_map_find(selectors, key_alone(selector));
    if (slot != NO_INDEX) {
        key_map_remove(selectors, slot);
    }
    // A body that goes back to its natural pitch needs an entry only to overrule a wider one, so
    // ids that come and go leave nothing behind.
    bool is_one_body = selector.name != ANY_NAME && selector.id != ANY_ID;
    if (isnan(pitch) && is_one_body && isnan(sound_settings_pitch(settings, selector))) {
        return true;
    }
    if (selectors->count >= LIMIT_BODIES) {
        return FAIL(problem, "more than %d bodies would have their own pitch", LIMIT_BODIES);
    }
    // Where an entry has just been removed, its room is used again and nothing can fail.
    if (!ARRAY_RESERVE(&settings->pitches, selectors->count + 1) ||
        (slot = key_map_add(selectors, key_alone(selector))) == NO_INDEX) {
        return FAIL_MEMORY(problem);
    }
    settings->pitches.items[slot] = (PitchChoice){pitch, ++settings->pitch_serial};
    return true;
}

double sound_settings_pitch(const SoundSettings *settings, BodyKey key) {
    PitchChoice latest = {NAN, 0};
    for (int wildcards = 0; wildcards < 4 && settings->selectors.count > 0; wildcards++) {
        BodyKey selector = {wildcards & 1 ? ANY_NAME : key.name, wildcards & 2 ? ANY_ID : key.id};
        uint32_t slot = key_map_find(&settings->selectors, key_alone(selector));
        const PitchChoice *choice = slot == NO_INDEX ? &latest : &settings->pitches.items[slot];
        latest = choice->serial > latest.serial ? *choice : latest;
    }
    return latest.pitch;
}
