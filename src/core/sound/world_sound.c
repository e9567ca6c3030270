// The laws that lead from speeds and forces to levels and spectra. Lengths are in stages, and
// speeds in stages a second. The measure of all of them is a marble a thirtieth of the stage
// across.
#include "core/sound/world_sound.h"

// A bar as long as the stage has 21.35 times this frequency, and the marble 1,930 Hz.
#define HERTZ_PER_UNIT 3.0

// Natural pitches beyond these are moved by octaves, so that every body can be heard.
#define LOWEST_HERTZ 50.0
#define HIGHEST_HERTZ 8000.0

// A body radiates poorly below the first of these, in hertz, so a large one is heard by its upper
// partials. No force is so sharp that its spectrum is flat beyond the second.
#define RADIATION_HERTZ 150.0F
#define HIGHEST_CORNER 7000.0

// Bodies differ by up to this share, so that equal ones do not sound as one.
#define DETUNING 0.003

// The marble's mass at a density of 1, and its weight when it falls through the stage in 1.5 s.
#define MARBLE_MASS 8.7e-4
#define MARBLE_WEIGHT 7.3e-4

// The level of a hit rises in proportion to its speed, and levels off above BRISK_SPEED.
#define LOUDEST_HIT 0.55
#define BRISK_SPEED 0.8

// This is added to the speed of a pair that is not solid, so that a slow step onto a pad is heard.
#define TOUCH_SPEED 0.15

// About the RMS level of the marble as it scrapes fast, at a roughness of 1.
#define RUB_LEVEL 0.06

#define FAINTEST_LEVEL 1e-5

// Slower rubbing is only the solver's rounding.
#define SLOWEST_RUB 0.002

// Only the loudest contacts of a step are played. Together they have the root of the sum of the
// squares of all the powers, since the plain sum in a heap would drown its hits.
enum { MOST_RUBS = 24 };

// The hits of a longer step, in milliseconds, are pressed together into this time.
#define LONGEST_DELAY 1000.0

bool world_sound_init(WorldSound *sound, double stage, const Speakers *speakers,
                      RecordingSource recordings) {
    *sound = (WorldSound){.stage = stage};
    sound_settings_init(&sound->settings);
    sound->modes = mode_cache_create();
    sound->mixer = mixer_create(speakers, &sound->settings, recordings);
    return sound->modes && sound->mixer;
}

void world_sound_free(WorldSound *sound) {
    mixer_destroy(sound->mixer);
    mode_cache_destroy(sound->modes);
    sound_settings_free(&sound->settings);
}

static const GroupSound *group_of(const WorldSound *sound, const RecordedBody *body) {
    return sound_settings_group(&sound->settings, body->key.name);
}

static double due_time(const StepRecord *record, double time) {
    double step = record->step_end - record->step_start;
    return record->step_end +
           (time - record->step_start) * (LONGEST_DELAY / greater(step, LONGEST_DELAY));
}

static double fold_into_range(double hertz) {
    int octaves = 0;
    if (hertz < LOWEST_HERTZ) {
        return 2 * LOWEST_HERTZ * frexp(hertz / LOWEST_HERTZ, &octaves);
    }
    return hertz > HIGHEST_HERTZ ? HIGHEST_HERTZ * frexp(hertz / HIGHEST_HERTZ, &octaves) : hertz;
}

static double lowest_hertz(const WorldSound *sound, const RecordedBody *body,
                           const GroupSound *group, const Response *response) {
    double pitch = sound_settings_pitch(&sound->settings, body->key);
    if (!isnan(pitch)) {
        return pitch_to_hertz(pitch);
    }
    double hertz = fold_into_range(lesser(HERTZ_PER_UNIT * sound->stage * response->lowest, 1e30));
    if (group->scale.count > 0) {
        return pitch_to_hertz(scale_round(&group->scale, hertz_to_pitch(hertz)));
    }
    // Rounding to semitones lets an outline that keeps changing stay on one voice.
    if (response->is_stand_in) {
        hertz = pitch_to_hertz(nearest_whole(hertz_to_pitch(hertz)));
    }
    // Multiples of the golden ratio spread the ids evenly, and leave id 0 in tune.
    return hertz * (1 + DETUNING * (int32_t)((uint32_t)body->key.id * 0x9E3779B9U) / 0x1p31);
}

// Shares out a force among the partials. A short pulse, or a fast rub, has a flat spectrum up to a
// corner, and falls by 12 dB an octave above it. `brightness` is that corner for a body of 1 kHz.
// It moves half as far as the body's pitch does, so that large and small bodies both answer to it.
static void share_out(const Response *response, double hertz, double brightness,
                      Excitation *excitation) {
    double corner = clamp(brightness * sqrt(hertz / 1000), 1, HIGHEST_CORNER);
    float lowest_over_corner = (float)(hertz / corner);
    Floats flat_power = {0};
    Floats power = {0};
    for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
        Floats ratios = lanes_at_most(response->ratios.vectors[vector], 1e4F);
        Floats relative = ratios * lowest_over_corner;
        Floats spectrum = (1 + lowest_over_corner * lowest_over_corner) / (1 + relative * relative);
        Floats frequencies = ratios * (float)hertz;
        spectrum *= frequencies / (frequencies + RADIATION_HERTZ);
        Floats share = spectrum * response->amplitudes.vectors[vector];
        share = lanes_keep(share > 1e-6F, share);
        excitation->hertz.vectors[vector] = frequencies;
        excitation->shares.vectors[vector] = share;
        flat_power += spectrum * spectrum;
        power += share * share;
    }
    // The place changes the colour much and the level little, except at a node of the low partials.
    float scale = 1 / sqrtf((float)greater(lanes_total(power), lanes_total(flat_power) / 4));
    for (int vector = 0; vector < PARTIAL_VECTORS; vector++) {
        excitation->shares.vectors[vector] *= scale;
    }
}

// Completes an excitation that has its kind, time, point and level, and schedules it for one body.
static void excite(WorldSound *sound, const RecordedBody *body, const GroupSound *group,
                   double brightness, Excitation *excitation) {
    if (group_sound_level(group) == 0 || !(excitation->level > FAINTEST_LEVEL)) {
        return;
    }
    excitation->body = body->serial;
    excitation->group = body->key.name;
    Response response;
    if (excitation->kind == EXCITE_SAMPLE) {
        double pitch = sound_settings_pitch(&sound->settings, body->key);
        excitation->sample = group->sample;
        excitation->speed =
            isnan(pitch) ? 1 : lesser(pitch_to_hertz(pitch) / pitch_to_hertz(60), FASTEST_PLAYBACK);
    } else if (mode_cache_respond(sound->modes, body->geometry, body->place, &response)) {
        share_out(&response, lowest_hertz(sound, body, group, &response), brightness, excitation);
    } else {
        return;
    }
    mixer_schedule(sound->mixer, excitation);
}

// Hits

// `heft` is 1 for the marble, and goes as the radius. The level falls with it, which leaves room
// for a crowd of small things, and rises only slowly. Something light sounds more of itself than of
// the large thing that it hits, so a shaker is heard as its beads and not as its box.
static double share_of_level(double heft, const RecordedBody *body, const RecordedBody *other) {
    double lightness = 1 - lesser(1.5 * heft * heft, 1);
    double excess = 1 - other->geometry->size / greater(body->geometry->size, DBL_MIN);
    return lesser(heft, sqrt(sqrt(heft))) * (1 - lightness * greater(excess, 0));
}

static bool is_solid_hit(const RecordedHit *hit) {
    return isfinite(hit->a.mass) || isfinite(hit->b.mass);
}

static void hear_hit(WorldSound *sound, const RecordedHit *hit, double due) {
    bool is_solid = is_solid_hit(hit);
    double speed = clamp(hit->speed / sound->stage, 0, 1e3) + (is_solid ? 0 : TOUCH_SPEED);
    double mass =
        is_solid ? hit->impulse / hit->speed / (sound->stage * sound->stage) : MARBLE_MASS;
    double heft = clamp(sqrt(mass / MARBLE_MASS), 0.1, 4);
    double level = LOUDEST_HIT * speed / (speed + BRISK_SPEED);
    const RecordedBody *bodies[] = {&hit->a, &hit->b};
    const GroupSound *groups[] = {group_of(sound, &hit->a), group_of(sound, &hit->b)};
    // In Hertz's theory a hit shortens only with the fifth root of its speed, which is hard to
    // hear. The square root makes the difference plain.
    double brightness = 3500 *
                        acoustic_material_hardness(groups[0]->material, groups[1]->material) *
                        sqrt(lesser(speed, 4) / heft);
    for (int side = 0; side < 2; side++) {
        Excitation strike = {due, groups[side]->sample ? EXCITE_SAMPLE : EXCITE_STRIKE,
                             .point = hit->point};
        strike.level = (float)(level * share_of_level(heft, bodies[side], bodies[1 - side]));
        excite(sound, bodies[side], groups[side], brightness, &strike);
    }
}

// Rolling and scraping

typedef struct {
    const RecordedContact *contact;
    double power;
    double bandwidth;
} Rub;

// At one speed, scraping is twice as loud as rolling, and four times as bright.
static Rub measure_rub(const WorldSound *sound, const RecordedContact *contact, double timescale) {
    double stage = sound->stage;
    double sliding = clamp(fabs(contact->sliding) * timescale / stage - SLOWEST_RUB, 0, 4);
    double rolling = clamp(fabs(contact->rolling) * timescale / stage - SLOWEST_RUB, 0, 4);
    double load = lesser(contact->force / (stage * stage * stage * MARBLE_WEIGHT), 1e9);
    Rub rub = {contact, .bandwidth = 200 + 8000 * sliding + 2000 * rolling};
    if (sliding + rolling > 0 && load > 0) {
        const GroupSound *a = group_of(sound, &contact->a);
        const GroupSound *b = group_of(sound, &contact->b);
        double motion = sliding + rolling / 4;
        double roughness =
            group_sound_level(a) + group_sound_level(b) > 0 ? a->roughness * b->roughness : 0;
        rub.power =
            RUB_LEVEL * RUB_LEVEL * roughness * motion / (1 + motion) * load / (1 + load / 16);
    }
    return rub;
}

// Keeps the rubs in order, with the loudest first.
static void keep_if_loud(Rub rubs[MOST_RUBS + 1], int *count, Rub rub) {
    int place = *count;
    for (; place > 0 && rubs[place - 1].power < rub.power; place--) {
        rubs[place] = rubs[place - 1];
    }
    rubs[place] = rub;
    *count += *count < MOST_RUBS;
}

static void hear_contacts(WorldSound *sound, const StepRecord *record) {
    Rub rubs[MOST_RUBS + 1];
    int count = 0;
    double squares = 0;
    for (size_t index = 0; index < record->contact_count; index++) {
        Rub rub = measure_rub(sound, &record->contacts[index], record->timescale);
        if (rub.power > 0) {
            squares += rub.power * rub.power;
            keep_if_loud(rubs, &count, rub);
        }
    }
    double kept = 0;
    for (int index = 0; index < count; index++) {
        kept += rubs[index].power;
    }
    double due = due_time(record, record->start);
    for (const Rub *rub = rubs; rub < rubs + count; rub++) {
        const RecordedContact *contact = rub->contact;
        Excitation excitation = {due,
                                 EXCITE_RUB,
                                 .point = contact->point,
                                 .level = (float)sqrt(rub->power * sqrt(squares) / kept),
                                 .bandwidth = (float)rub->bandwidth,
                                 .duration = (float)(due_time(record, record->end) - due)};
        excite(sound, &contact->a, group_of(sound, &contact->a), rub->bandwidth, &excitation);
        excite(sound, &contact->b, group_of(sound, &contact->b), rub->bandwidth, &excitation);
    }
}

void world_sound_hear(WorldSound *sound, const StepRecord *record) {
    // While no sound is being made, nothing else takes the excitations away.
    mixer_drop_overdue(sound->mixer, record->step_end - LONGEST_DELAY / 2);
    hear_contacts(sound, record);
    for (size_t index = 0; index < record->hit_count && mixer_room(sound->mixer) > 0; index++) {
        const RecordedHit *hit = &record->hits[index];
        if (!is_solid_hit(hit) || (hit->speed > 0 && hit->impulse > 0)) {
            hear_hit(sound, hit, due_time(record, hit->time));
        }
    }
}
