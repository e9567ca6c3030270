// Turns excitations into sound. It gives a voice to each body that rings and to each sample that
// plays, and mixes the voices onto the loudspeakers. It allocates only when it is created.
#pragma once

#include "core/sound/excitation.h"
#include "core/sound/panner.h"
#include "core/sound/sampler.h"
#include "core/sound/sound_settings.h"

// At least this many bodies ring at once.
enum { POLYPHONY = 512 };

// The most excitations that can wait for their moment.
enum { MOST_WAITING = 8192 };

typedef struct Mixer Mixer;

// Finds the recording of an interned name. It is asked anew for each chunk.
typedef struct {
    Recording (*find)(void *context, const char *name);
    void *context;
} RecordingSource;

// The settings are borrowed. Returns NULL when memory runs out.
Mixer *mixer_create(const Speakers *speakers, const SoundSettings *settings,
                    RecordingSource recordings);
void mixer_destroy(Mixer *mixer);

// How many more excitations can be scheduled.
size_t mixer_room(const Mixer *mixer);
void mixer_schedule(Mixer *mixer, const Excitation *excitation);

// Forgets the excitations that were due before this time, as when no sound is being made.
void mixer_drop_overdue(Mixer *mixer, double time);

// Makes `count` samples, of which the first is at the time `start`, and returns one chunk for each
// loudspeaker. Returns NULL for silence.
const Chunk *mixer_render(Mixer *mixer, double start, double sample_rate, int count);

size_t mixer_voice_count(const Mixer *mixer);
