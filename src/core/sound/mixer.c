// A body keeps its voice from hit to hit, so hits add to what is ringing. When its partials change,
// as with a new pitch, it takes a new voice and the old one rings out.
#include "core/sound/mixer.h"

#include "core/base/sort.h"
#include "core/sound/output_stage.h"
#include "core/sound/rubbing.h"

// Once the load has passed CROWDED, the quietest voices fade until it is back at POLYPHONY. The
// other voices are for those that are fading, and for a burst of new ones.
enum { CROWDED = POLYPHONY + POLYPHONY / 8, MOST_VOICES = 2 * POLYPHONY };

// So many voices are played, and then mixed together while their sounds are still in the cache.
enum { BATCH = 32, CACHE_LINE = 64 };

// These are in milliseconds. The first two are time constants, for changes of gain and of place. A
// strike hides a quick move, and a voice costs twice as much to mix while it moves.
#define GLIDE 5.0
#define STRUCK_GLIDE 0.5
#define FADE_OUT 5.0

// After a gap this long, in milliseconds, the sound has been off and starts again from silence.
#define GAP 1.0

// A voice is freed 110 dB below full scale.
#define SILENT_ENERGY 1e-11F

typedef struct {
    uint64_t body;
    const char *group;
    const char *sample; // It is NULL for a ringing body.
    float energy;       // about the square of its amplitude, before the group's gain
    bool is_fading;
    bool has_ended;
    float fade;            // It falls from 1 to 0 once the voice is fading.
    int first_sample;      // A recording starts here in its first chunk.
    uint32_t first_strike; // among those of this chunk, or NO_INDEX
    const AcousticMaterial *material;
    double decay;
    Partials hertz;
    Resonators bank;
    Sampler sampler;
    float sample_level;
    Panner panner;
    Rubbing rubbing;
} Voice;

// A strike within the present chunk.
typedef struct {
    Partials kicks;
    int sample;
    uint32_t next; // of the same voice
} Strike;

typedef struct {
    double start;
    int count;
    double glide;
    double struck_glide;
    double rubbing_glide;
} ChunkPlan;

struct Mixer {
    const SoundLoops *loops;
    Speakers speakers;
    const SoundSettings *settings;
    uint64_t settings_revision;
    RecordingSource recordings;
    double sample_rate;
    double next_start;
    NoiseSource noise;
    OutputStage output;
    Chunk channels[MOST_SPEAKERS];
    ResonatorDrive drive;
    HashTable voices_by_body;
    // This holds the index of every voice, with those that are in use first.
    uint32_t order[MOST_VOICES];
    size_t voice_count;
    size_t waiting_count;
    size_t strike_count;
    SamplerFilters filters;
    Voice voices[MOST_VOICES];
    Excitation waiting[MOST_WAITING];
    Strike strikes[MOST_WAITING];
};

Mixer *mixer_create(const Speakers *speakers, const SoundSettings *settings,
                    RecordingSource recordings) {
    Mixer *mixer = calloc(1, sizeof *mixer);
    if (!mixer || !hash_table_reserve(&mixer->voices_by_body, MOST_VOICES)) {
        free(mixer);
        return NULL;
    }
    mixer->loops = sound_loops();
    mixer->speakers = *speakers;
    mixer->settings = settings;
    mixer->recordings = recordings;
    mixer->noise = (NoiseSource){0x9E3779B9, 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F};
    for (uint32_t index = 0; index < MOST_VOICES; index++) {
        mixer->order[index] = index;
    }
    return mixer;
}

void mixer_destroy(Mixer *mixer) {
    if (mixer) {
        hash_table_free(&mixer->voices_by_body);
        free(mixer);
    }
}

size_t mixer_room(const Mixer *mixer) {
    return MOST_WAITING - mixer->waiting_count;
}

size_t mixer_voice_count(const Mixer *mixer) {
    return mixer->voice_count;
}

void mixer_schedule(Mixer *mixer, const Excitation *excitation) {
    if (mixer_room(mixer) > 0) {
        mixer->waiting[mixer->waiting_count++] = *excitation;
    }
}

void mixer_drop_overdue(Mixer *mixer, double time) {
    for (size_t index = mixer->waiting_count; index-- > 0;) {
        if (mixer->waiting[index].due < time) {
            mixer->waiting[index] = mixer->waiting[--mixer->waiting_count];
        }
    }
}

// The life of a voice

static Voice *voice_at(Mixer *mixer, size_t place) {
    return &mixer->voices[mixer->order[place]];
}

static void tune(const Mixer *mixer, Voice *voice, const GroupSound *group) {
    voice->material = group->material;
    voice->decay = group->decay;
    Partials damping = acoustic_material_damping(group->material, &voice->hertz, group->decay);
    resonators_tune(&voice->bank, &voice->hertz, &damping, mixer->sample_rate);
}

// Returns NULL when every voice is in use.
static Voice *start_voice(Mixer *mixer, const Excitation *excitation) {
    if (mixer->voice_count == MOST_VOICES) {
        return NULL;
    }
    uint32_t index = mixer->order[mixer->voice_count++];
    Voice *voice = &mixer->voices[index];
    *voice = (Voice){excitation->body, excitation->group, .fade = 1, .first_strike = NO_INDEX};
    const GroupSound *group = sound_settings_group(mixer->settings, voice->group);
    panner_start(&voice->panner, &mixer->speakers,
                 (Placement){excitation->point, group_sound_level(group)});
    if (excitation->kind != EXCITE_SAMPLE) {
        voice->hertz = excitation->hertz;
        tune(mixer, voice, group);
        hash_table_put(&mixer->voices_by_body, voice->body, index);
    }
    return voice;
}

static void free_voice(Mixer *mixer, size_t place) {
    uint32_t index = mixer->order[place];
    if (hash_table_find(&mixer->voices_by_body, mixer->voices[index].body) == index) {
        hash_table_remove(&mixer->voices_by_body, mixer->voices[index].body);
    }
    mixer->order[place] = mixer->order[--mixer->voice_count];
    mixer->order[mixer->voice_count] = index;
}

static bool can_ring_again(const Voice *voice, const Excitation *excitation) {
    Masks differs = {0};
    for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
        differs |= voice->hertz.vectors[vector] != excitation->hertz.vectors[vector];
    }
    return !voice->is_fading && voice->group == excitation->group && !lanes_bits(differs);
}

static Voice *voice_for(Mixer *mixer, const Excitation *excitation) {
    uint32_t index = hash_table_find(&mixer->voices_by_body, excitation->body);
    bool is_ringing = excitation->kind != EXCITE_SAMPLE && index != NO_INDEX &&
                      can_ring_again(&mixer->voices[index], excitation);
    return is_ringing ? &mixer->voices[index] : start_voice(mixer, excitation);
}

// Ringing voices follow a change of gain, material, decay or sample rate.
static void follow_settings(Mixer *mixer, double sample_rate) {
    bool is_new_rate = sample_rate != mixer->sample_rate;
    if (!is_new_rate && mixer->settings_revision == mixer->settings->revision) {
        return;
    }
    mixer->sample_rate = sample_rate;
    mixer->settings_revision = mixer->settings->revision;
    for (size_t place = 0; place < mixer->voice_count; place++) {
        Voice *voice = voice_at(mixer, place);
        const GroupSound *group = sound_settings_group(mixer->settings, voice->group);
        voice->panner.goal.level = group_sound_level(group);
        if (!voice->sample &&
            (is_new_rate || group->material != voice->material || group->decay != voice->decay)) {
            tune(mixer, voice, group);
        }
    }
}

// A sample that is played faster costs more, in proportion.
static double load_of(const Voice *voice) {
    return voice->is_fading ? 0 : greater(voice->sampler.speed, 1);
}

static double loudness_of(const Voice *voice) {
    return voice->energy * voice->panner.goal.level * voice->panner.goal.level;
}

static bool is_quieter(const void *a, const void *b, const void *context) {
    const Voice *voices = context;
    return loudness_of(&voices[*(const uint32_t *)a]) < loudness_of(&voices[*(const uint32_t *)b]);
}

static void fade_quietest(Mixer *mixer, double load) {
    sort_items(mixer->order, mixer->voice_count, sizeof *mixer->order, is_quieter, mixer->voices);
    for (size_t place = 0; place < mixer->voice_count && load > POLYPHONY; place++) {
        load -= load_of(voice_at(mixer, place));
        voice_at(mixer, place)->is_fading = true;
    }
}

// Excitations

static void add_strike(Mixer *mixer, Voice *voice, const Excitation *excitation, int sample) {
    Strike *strike = &mixer->strikes[mixer->strike_count];
    strike->sample = sample;
    strike->next = voice->first_strike;
    voice->first_strike = mixer->strike_count++;
    for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
        strike->kicks.vectors[vector] = excitation->shares.vectors[vector] * excitation->level *
                                        voice->bank.kick.vectors[vector];
    }
}

static void excite(Mixer *mixer, const Excitation *excitation, int sample) {
    Voice *voice = voice_for(mixer, excitation);
    if (!voice) {
        return;
    }
    // A body is heard from where its energy came in, so a soft hit does not move a loud ringing.
    float energy = excitation->level * excitation->level;
    voice->energy += energy;
    Vector *place = &voice->panner.goal.place;
    *place = edge_point((Edge){*place, excitation->point}, energy / voice->energy);
    switch (excitation->kind) {
    case EXCITE_STRIKE:
        add_strike(mixer, voice, excitation, sample);
        break;
    case EXCITE_RUB:
        rubbing_add(&voice->rubbing, excitation);
        break;
    case EXCITE_SAMPLE:
        voice->sample = excitation->sample;
        voice->sample_level = excitation->level;
        voice->sampler.speed = excitation->speed;
        voice->first_sample = sample;
        break;
    }
}

static void take_due(Mixer *mixer, const ChunkPlan *plan) {
    mixer->strike_count = 0;
    double samples_per_millisecond = mixer->sample_rate / 1000;
    for (size_t index = mixer->waiting_count; index-- > 0;) {
        Excitation *excitation = &mixer->waiting[index];
        // A moment that falls on a sample must not be rounded into the one before.
        double sample = (excitation->due - plan->start) * samples_per_millisecond + 1e-3;
        if (sample < plan->count) {
            excite(mixer, excitation, (int)greater(sample, 0));
            *excitation = mixer->waiting[--mixer->waiting_count];
        }
    }
}

// Playing

static bool is_driven(const Voice *voice) {
    return voice->rubbing.is_active || voice->first_strike != NO_INDEX;
}

static void note_energy(Voice *voice, float energy) {
    voice->energy = energy;
    voice->has_ended =
        !voice->rubbing.is_active && !(greater(energy, loudness_of(voice)) > SILENT_ENERGY);
}

static void play_driven_body(Mixer *mixer, Voice *voice, const ChunkPlan *plan, Chunk *sound) {
    ResonatorDrive *drive = &mixer->drive;
    memset(drive, 0, plan->count * sizeof *drive->at);
    Chunk direct;
    bool is_rubbed = voice->rubbing.is_active;
    while (voice->first_strike != NO_INDEX) {
        const Strike *strike = &mixer->strikes[voice->first_strike];
        for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
            drive->at[strike->sample].vectors[vector] += strike->kicks.vectors[vector];
        }
        voice->first_strike = strike->next;
    }
    if (is_rubbed) {
        rubbing_advance(&voice->rubbing, plan->start, (float)plan->rubbing_glide);
        rubbing_run(&voice->rubbing, &voice->bank, &mixer->noise, mixer->sample_rate, plan->count,
                    drive, &direct);
    }
    resonators_drive(&voice->bank, drive, plan->count, sound);
    float energy = resonators_finish(&voice->bank, drive, plan->count, sound);
    if (is_rubbed) {
        energy += voice->rubbing.goal.power;
        for (int sample = 0; sample < plan->count; sample++) {
            sound->samples[sample] += direct.samples[sample];
        }
    }
    note_energy(voice, energy);
}

static void play_sample(Mixer *mixer, Voice *voice, const ChunkPlan *plan, Chunk *sound) {
    Recording recording = mixer->recordings.find(mixer->recordings.context, voice->sample);
    recording.filters = &mixer->filters;
    *sound = (Chunk){0};
    voice->has_ended = !sampler_run(&voice->sampler, recording, mixer->sample_rate,
                                    voice->first_sample, plan->count, sound);
    voice->first_sample = 0;
    for (int vector = 0; vector < vectors_for(plan->count); vector++) {
        sound->vectors[vector] *= voice->sample_level;
    }
    // Most recordings of hits die away, so the one that is nearest to its end is taken for
    // quietest.
    double left = greater(1 - voice->sampler.position / greater((double)recording.count, 1), 0);
    voice->energy = (float)(left * left) * voice->sample_level * voice->sample_level;
}

static void apply_fade(const Mixer *mixer, Voice *voice, int count, Chunk *sound) {
    float fall = (float)(1000 / (FADE_OUT * mixer->sample_rate));
    for (int vector = 0; vector < vectors_for(count); vector++) {
        Floats gain = voice->fade - ((Floats){1, 2, 3, 4} + (float)(vector * LANES)) * fall;
        sound->vectors[vector] *= lanes_keep(gain > 0, gain);
    }
    voice->fade -= fall * (float)count;
    voice->has_ended |= voice->fade <= 0;
}

static void play_batch(Mixer *mixer, const ChunkPlan *plan, Voice **voices, int voice_count,
                       Chunk *sounds) {
    Voice *ringing[BATCH];
    FreeBank banks[BATCH];
    int ringing_count = 0;
    for (int index = 0; index < voice_count; index++) {
        Voice *voice = voices[index];
        if (voice->sample) {
            play_sample(mixer, voice, plan, &sounds[index]);
        } else if (is_driven(voice)) {
            play_driven_body(mixer, voice, plan, &sounds[index]);
        } else {
            ringing[ringing_count] = voice;
            banks[ringing_count++] = (FreeBank){&voice->bank, &sounds[index]};
        }
    }
    mixer->loops->ring(banks, ringing_count, plan->count);
    for (int index = 0; index < ringing_count; index++) {
        note_energy(ringing[index],
                    resonators_finish(banks[index].bank, NULL, plan->count, banks[index].sound));
    }
}

static double glide_of(const Voice *voice, const ChunkPlan *plan) {
    bool is_only_struck =
        !voice->rubbing.is_active && voice->panner.present.level == voice->panner.goal.level;
    return is_only_struck ? plan->struck_glide : plan->glide;
}

static void mix_batch(Mixer *mixer, const ChunkPlan *plan, Voice **voices, int voice_count,
                      Chunk *sounds) {
    _Alignas(CACHE_LINE) PanRamp ramps[BATCH];
    MixInput inputs[BATCH * PANNER_INPUTS];
    int input_count = 0;
    for (int index = 0; index < voice_count; index++) {
        Voice *voice = voices[index];
        if (voice->is_fading) {
            apply_fade(mixer, voice, plan->count, &sounds[index]);
        }
        input_count +=
            panner_advance(&voice->panner, &mixer->speakers, glide_of(voice, plan), &sounds[index],
                           plan->count, &ramps[index], &inputs[input_count]);
    }
    mixer->loops->mix(inputs, input_count, mixer->channels, mixer->speakers.count, plan->count);
}

static void play_voices(Mixer *mixer, const ChunkPlan *plan) {
    _Alignas(CACHE_LINE) Chunk sounds[BATCH] = {0};
    for (size_t place = 0; place < mixer->voice_count;) {
        Voice *voices[BATCH];
        int count = 0;
        while (count < BATCH && place < mixer->voice_count) {
            voices[count++] = voice_at(mixer, place++);
        }
        play_batch(mixer, plan, voices, count, sounds);
        mix_batch(mixer, plan, voices, count, sounds);
    }
}

static void retire_voices(Mixer *mixer) {
    double load = 0;
    for (size_t place = mixer->voice_count; place-- > 0;) {
        if (voice_at(mixer, place)->has_ended) {
            free_voice(mixer, place);
        } else {
            load += load_of(voice_at(mixer, place));
        }
    }
    if (load > CROWDED) {
        fade_quietest(mixer, load);
    }
}

// What was ringing when the sound went off would come back with a click.
static void start_from_silence(Mixer *mixer, double start) {
    mixer->voice_count = 0;
    hash_table_clear(&mixer->voices_by_body);
    mixer->output = (OutputStage){0};
    mixer_drop_overdue(mixer, start - GAP);
}

const Chunk *mixer_render(Mixer *mixer, double start, double sample_rate, int count) {
    assert(count > 0 && count <= CHUNK && sample_rate > 0);
    if (start > mixer->next_start + GAP) {
        start_from_silence(mixer, start);
    }
    mixer->next_start = start + count * 1000 / sample_rate;
    follow_settings(mixer, sample_rate);
    ChunkPlan plan = {.start = start, .count = count};
    take_due(mixer, &plan);
    int channel_count = mixer->speakers.count;
    if (mixer->voice_count == 0 && output_stage_is_at_rest(&mixer->output, channel_count)) {
        return NULL;
    }
    plan.glide = glide_share(GLIDE, count, sample_rate);
    plan.struck_glide = glide_share(STRUCK_GLIDE, count, sample_rate);
    plan.rubbing_glide = glide_share(RUBBING_GLIDE, count, sample_rate);
    memset(mixer->channels, 0, channel_count * sizeof *mixer->channels);
    play_voices(mixer, &plan);
    retire_voices(mixer);
    output_stage_run(&mixer->output, mixer->channels, channel_count, count, sample_rate);
    return mixer->channels;
}
