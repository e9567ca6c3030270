// The sound of a world, by modal synthesis (van den Doel, Kry and Pai, "FoleyAutomatic"). Every
// body is a bank of resonators, which its hits and its rolling and scraping excite.
//
//     the record of a step -> world_sound_hear -> excitations -> mixer_render -> loudspeakers
//                                   ^
//     the world's shapes -> mode_cache_prepare
#pragma once

#include "core/sound/mixer.h"
#include "core/sound/mode_cache.h"
#include "core/world/step_record.h"

// It must not move in memory.
typedef struct {
    double stage; // the length against which sizes and speeds are measured
    SoundSettings settings;
    ModeCache *modes;
    Mixer *mixer;
} WorldSound;

// Returns false when memory runs out. Free it in either case.
bool world_sound_init(WorldSound *sound, double stage, const Speakers *speakers,
                      RecordingSource recordings);
void world_sound_free(WorldSound *sound);

// Schedules the sound of the record, one step late. It never allocates.
void world_sound_hear(WorldSound *sound, const StepRecord *record);
