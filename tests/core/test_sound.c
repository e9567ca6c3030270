// The sound of a world, from records that are made here, against published modes and closed forms.
#include "core/base/random.h"
#include "core/sound/plate.h"
#include "core/sound/sound_loops.h"
#include "core/sound/world_sound.h"
#include "support/expect.h"
#include "support/failing_allocation.h"
#include "support/tokenize.h"

#include <fenv.h>
#include <stdio.h>

#define STAGE 600.0
#define STEP (1000.0 / 60)

static const char *const BODY = "body";
static const char *const MALLET = "mallet";
static const char *const CLIP = "clip";

// A world of one body, a silent mallet, one loudspeaker, and all that it has played.
typedef struct {
    WorldSound sound;
    World *world;
    Geometry *geometry;
    double rate;
    int chunk;
    ARRAY(float) played;
    ARRAY(float) clip;
} Rig;

#define SET(rig, name, field, ...)                                                                 \
    assert_true(sound_settings_copy(                                                               \
        &(rig)->sound.settings, name, &(GroupSound){.field = __VA_ARGS__},                         \
        offsetof(GroupSound, field), sizeof((GroupSound *)0)->field, &(Problem){0}))

static const AcousticMaterial *material(const char *name) {
    return acoustic_material_find(name, &(Problem){0});
}

static Recording find_clip(void *context, const char *name) {
    const Rig *rig = context;
    assert_ptr_equal(name, CLIP);
    return (Recording){{rig->clip.items, sizeof(float), false}, rig->clip.count, NULL};
}

static void set_shape(Rig *rig, const char *text) {
    geometry_release(rig->geometry);
    rig->geometry = geometry_from_text(text);
    Shape shape = {.key = {BODY, 0}, .geometry = rig->geometry};
    assert_true(world_set_shape(rig->world, shape, 0, &(Problem){0}));
}

static Rig *rig_open(const char *shape, double rate) {
    Rig *rig = calloc(1, sizeof *rig);
    *rig = (Rig){.world = world_create(0, NULL, NULL), .rate = rate, .chunk = CHUNK};
    Speakers speakers;
    speakers_place(&speakers, &(Vector){0, 0}, 1);
    assert_true(world_sound_init(&rig->sound, STAGE, &speakers, (RecordingSource){find_clip, rig}));
    SET(rig, MALLET, material, material("none"));
    set_shape(rig, shape);
    while (mode_cache_prepare(rig->sound.modes, rig->world, 0)) {
    }
    return rig;
}

static void rig_close(Rig *rig) {
    world_sound_free(&rig->sound);
    world_destroy(rig->world);
    geometry_release(rig->geometry);
    ARRAY_FREE(&rig->played);
    ARRAY_FREE(&rig->clip);
    free(rig);
}

static double now(const Rig *rig) {
    return 1000 * (double)rig->played.count / rig->rate;
}

static void play_until(Rig *rig, double time) {
    while (now(rig) < time) {
        const Chunk *chunk = mixer_render(rig->sound.mixer, now(rig), rig->rate, rig->chunk);
        for (int sample = 0; sample < rig->chunk; sample++) {
            float value = chunk ? chunk->samples[sample] : 0;
            if (!(fabsf(value) <= 1) || fpclassify(value) == FP_SUBNORMAL) {
                fail_msg("a sample is %g", value);
            }
            assert_true(ARRAY_PUSH(&rig->played, value));
        }
    }
}

static void tune(Rig *rig, int id, double pitch) {
    assert_true(
        sound_settings_tune(&rig->sound.settings, (BodyKey){BODY, id}, pitch, &(Problem){0}));
}

static RecordedBody body(const Rig *rig, const char *name, int id, Vector place) {
    return (RecordedBody){{name, id}, 2 * (uint64_t)id + (name == BODY), rig->geometry, place, 300};
}

// Makes a hit that is due `delay` from now.
static void strike_later(Rig *rig, int id, Vector place, double speed, double delay) {
    double start = now(rig) - STEP;
    RecordedHit hit = {body(rig, BODY, id, place), body(rig, MALLET, 0, place),
                       .time = start + delay, .speed = speed, .impulse = 300 * speed};
    world_sound_hear(&rig->sound,
                     &(StepRecord){start, now(rig), start, now(rig), 1, &hit, 1, NULL, 0});
}

static void strike(Rig *rig, Vector place, double speed) {
    strike_later(rig, 0, place, speed, 0);
}

static void rub(Rig *rig, RecordedContact contact, double timescale, double duration) {
    contact.a = body(rig, BODY, 0, (Vector){10, 0});
    contact.b = body(rig, MALLET, 0, (Vector){0, 0});
    double first = now(rig);
    for (int step = 0; step * STEP < duration; step++) {
        double end = first + step * STEP;
        world_sound_hear(&rig->sound, &(StepRecord){end - STEP, end, end - STEP, end, timescale,
                                                    NULL, 0, &contact, 1});
        play_until(rig, end + STEP);
    }
}

// A stretch of what was played. Times are in milliseconds.
typedef struct {
    const float *samples;
    size_t count;
    double rate;
} Excerpt;

static Excerpt excerpt(const Rig *rig, double from, double to) {
    size_t first = (size_t)(from * rig->rate / 1000);
    size_t end = (size_t)(to * rig->rate / 1000);
    assert_true(end <= rig->played.count);
    return (Excerpt){&rig->played.items[first], end - first, rig->rate};
}

// The amplitude at one frequency of the samples, or of their squares, under a Hann window.
static double spectrum(Excerpt part, double hertz, bool of_squares) {
    Rotation turn = rotation_from_degrees(360 * hertz / part.rate);
    Rotation window_turn = rotation_from_degrees(360.0 / (double)part.count);
    Vector phase = {1, 0};
    Vector window = {1, 0};
    Vector sum = {0, 0};
    for (size_t index = 0; index < part.count; index++) {
        double value = part.samples[index] * (of_squares ? part.samples[index] : 1);
        sum = vector_add_scaled(sum, phase, value * (1 - window.x));
        phase = rotation_apply(turn, phase);
        window = rotation_apply(window_turn, window);
    }
    return 2 * vector_length(sum) / (double)part.count;
}

static double amplitude(Excerpt part, double hertz) {
    return spectrum(part, hertz, false);
}

static double rms(Excerpt part) {
    return sqrt(spectrum(part, 0, true) / 2);
}

// The largest difference of some order between neighbours, which a step makes large.
static double roughness(Excerpt part, int order) {
    double largest = 0;
    for (size_t index = 2; index < part.count; index++) {
        const float *at = &part.samples[index];
        double differences[] = {at[0], at[0] - at[-1], at[0] - 2.0 * at[-1] + at[-2]};
        largest = greater(largest, fabs(differences[order]));
    }
    return largest;
}

// The RMS frequency, from the slope of the sound.
static double brightness(Excerpt part) {
    double slopes = 0;
    double values = 0;
    for (size_t index = 1; index < part.count; index++) {
        slopes += pow(part.samples[index] - part.samples[index - 1], 2);
        values += pow(part.samples[index], 2);
    }
    return sqrt(slopes / values) * part.rate / (2 * PI);
}

static double hertz_of(double pitch) {
    return 440 * pow(2, (pitch - 69) / 12);
}

static Response respond(Rig *rig, Vector place) {
    Response response;
    assert_true(mode_cache_respond(rig->sound.modes, rig->geometry, place, &response));
    return response;
}

// The modes

TEST(the_eigensolver_diagonalises_random_matrices) {
    Random random = {1};
    static Eigensolver solver;
    static EigenRow matrix[EIGEN_ROWS];
    for (int size = 1; size <= EIGEN_ROWS; size += 13) {
        eigensolver_clear(&solver);
        solver.size = size;
        for (int row = 0; row < size; row++) {
            solver.vectors[row][row] = 1;
            for (int column = 0; column <= row; column++) {
                double entry = random_below(&random, 3) ? random_between(&random, -1, 1) : 0;
                solver.matrix[row][column] = solver.matrix[column][row] = entry;
            }
        }
        memcpy(matrix, solver.matrix, sizeof matrix);
        while (!eigensolver_advance(&solver)) {
        }
        for (int mode = 0; mode < size; mode++) {
            const double *vector = solver.vectors[mode];
            for (int row = 0; row < size; row++) {
                assert_near(row_dot(matrix[row], vector), solver.values[mode] * vector[row], 1e-12);
                assert_near(row_dot(solver.vectors[row], vector), row == mode, 1e-12);
            }
        }
    }
}

// The values are omega L^2 sqrt(rho h / D). For the disc, L is the radius, and the rectangle of the
// same inertia is root 3 times as long.
static void expect_modes(const char *shape, double length, double to_length,
                         const double *expected) {
    Rig *rig = rig_open(shape, 48000);
    Response response = respond(rig, (Vector){0, 0});
    assert_false(response.is_stand_in);
    for (int partial = 0; expected[partial] > 0; partial++) {
        double value = response.lowest * length * response.ratios.values[partial] / to_length;
        assert_near(value, expected[partial], 0.005 * expected[partial]);
    }
    rig_close(rig);
}

TEST(a_square_a_disc_and_a_bar_have_their_known_modes_at_any_size_place_and_angle) {
    const double square[] = {13.47, 19.60, 24.27, 34.80, 61.1, 0};
    const double disc[] = {5.36, 9.01, 12.44, 20.48, 0};
    const double bar[] = {21.35, 58.87, 115.5, 192, 0};
    expect_modes("box 30 30", 30, 1, square);
    expect_modes("poly 4 1000 995 1005 1000 1000 1005 995 1000", sqrt(50), 1, square);
    expect_modes("or 2 box 2e-4 1e-4 map 1 0 0 1 0 1e-4 box 2e-4 1e-4", 2e-4, 1, square);
    expect_modes("circle 7", 7, sqrt(3), disc);
    expect_modes("and 2 circle 7e5 box 2e6 2e6", 7e5, sqrt(3), disc);
    expect_modes("box 5 100", 100, 1, bar);
    expect_modes("map 0.6 0.8 -0.8 0.6 9 9 box 20 1", 20, 1, bar);
    // A thin bar has the modes of a free beam, which is softer than a plate by 1 - 0.3^2.
    expect_modes("line 2 0.01 0 0 300 400", 500, sqrt(0.91), (double[]){22.373, 61.673, 120.9, 0});
}

TEST(a_strike_at_a_node_leaves_that_partial_out) {
    // The first two modes of a free beam have nodes at 0.224 and at 0.5 of its length.
    const struct {
        const char *shape;
        double x;
        double missing;
        double present;
    } cases[] = {{"box 200 10", 0, 58.87 / 21.35, 1},
                 {"box 200 10", 100 - 200 * 0.2242, 1, 58.87 / 21.35},
                 {"line 2 0 -90 0 90 0", 0, 2, 3},
                 {"line 2 0 -90 0 90 0", 30, 3, 2},
                 {"circle 50", 0, 1, 9.01 / 5.36}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Rig *rig = rig_open(cases[index].shape, 48000);
        SET(rig, BODY, material, material("metal"));
        tune(rig, 0, 69);
        strike(rig, (Vector){cases[index].x, 0}, 600);
        play_until(rig, 100);
        Excerpt part = excerpt(rig, 0, 100);
        assert_true(amplitude(part, 440 * cases[index].present) > 0.02);
        assert_true(amplitude(part, 440 * cases[index].missing) < 0.002);
        rig_close(rig);
    }
}

TEST(any_shape_has_rising_partials_and_bounded_amplitudes) {
    const char *const shapes[] = {"cut 2 circle 100 circle 99.9",
                                  "cut 2 box 320 320 box 300 300",
                                  "box 1e6 1e-3",
                                  "or 2 circle 1 map 1 0 0 1 5000 0 circle 1",
                                  "poly 3 0 0 100 0 50 1e-4",
                                  "ellipse 24 14",
                                  "or 2 box 1e-3 1e-3 line 2 0 0 0 900 900",
                                  "line 4 0 0 0 9 0 9 9 0 0",
                                  "line 3 1 0 0 90 0 90 90"};
    for (size_t index = 0; index < COUNT_OF(shapes); index++) {
        Rig *rig = rig_open(shapes[index], 48000);
        Response response = respond(rig, rig->geometry->bounds.high);
        assert_true(response.lowest > 0 && response.ratios.values[0] == 1);
        for (int partial = 1; partial < PARTIALS; partial++) {
            float ratio = response.ratios.values[partial];
            assert_true(ratio == 0 || ratio > response.ratios.values[partial - 1]);
            assert_true(response.amplitudes.values[partial] < 20);
        }
        strike(rig, rig->geometry->bounds.low, 300);
        play_until(rig, 30);
        assert_true(roughness(excerpt(rig, 0, 30), 0) > 0.01);
        rig_close(rig);
    }
}

TEST(an_outline_that_keeps_changing_is_not_analysed_until_it_stays) {
    Rig *rig = rig_open("box 9 9", 48000);
    for (int frame = 0; frame < 100; frame++) {
        char text[80];
        (void)snprintf(text, sizeof text, "poly 3 0 0 100 0 %d 50", frame);
        set_shape(rig, text);
        assert_false(mode_cache_prepare(rig->sound.modes, rig->world, 30.0 * frame));
        assert_true(respond(rig, (Vector){0, 0}).is_stand_in);
    }
    while (mode_cache_prepare(rig->sound.modes, rig->world, 4000)) {
    }
    assert_false(respond(rig, (Vector){0, 0}).is_stand_in);
    rig_close(rig);
}

// The ringing

TEST(a_pitch_is_right_to_three_cents_at_every_rate) {
    const double rates[] = {44100, 48000, 96000, 192000};
    const double pitches[] = {21, 60.3, 120};
    for (size_t index = 0; index < COUNT_OF(rates) * COUNT_OF(pitches); index++) {
        Rig *rig = rig_open("line 2 0 0 0 90 0", rates[index % COUNT_OF(rates)]);
        double pitch = pitches[index / COUNT_OF(rates)];
        tune(rig, 0, pitch);
        SET(rig, BODY, decay, 20000);
        strike(rig, (Vector){45, 0}, 100);
        double length = 1000 * 20 / hertz_of(pitch);
        play_until(rig, 2 * length);
        // The peak is nearer to the pitch than to either of those six cents away.
        Excerpt part = excerpt(rig, length, 2 * length);
        double at_pitch = amplitude(part, hertz_of(pitch));
        assert_true(at_pitch > amplitude(part, hertz_of(pitch + 0.06)));
        assert_true(at_pitch > amplitude(part, hertz_of(pitch - 0.06)));
        rig_close(rig);
    }
}

TEST(each_material_decays_at_its_published_rate_unless_a_decay_is_set) {
    const double omega = 2 * PI * 440;
    const struct {
        const char *name;
        double decay;
        double rate;
    } cases[] = {{"wood", 0, (60 + 2e-6 * omega * omega) / 2},
                 {"metal", 0, (5 + 3e-8 * omega * omega) / 2},
                 {"glass", 0, (1 + 1e-7 * omega * omega) / 2},
                 {"plastic", 0, (30 + 1e-6 * omega * omega) / 2},
                 {"stone", 0, 0.005 * omega},
                 {"rubber", 0, 0.05 * omega},
                 {"wood", 700, log(1000) / 0.7}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        Rig *rig = rig_open("box 200 10", 96000);
        SET(rig, ANY_NAME, decay, cases[index].decay);
        SET(rig, BODY, material, material(cases[index].name));
        tune(rig, 0, 69);
        strike(rig, (Vector){0, 0}, 300);
        play_until(rig, 60);
        double fall = amplitude(excerpt(rig, 0, 40), 440) / amplitude(excerpt(rig, 20, 60), 440);
        assert_near(log(fall) / 0.02, cases[index].rate, 0.02 * cases[index].rate);
        rig_close(rig);
    }
}

TEST(a_harder_hit_is_louder_and_brighter_and_so_is_a_harder_mallet) {
    Rig *rig = rig_open("box 120 80", 48000);
    const double speeds[] = {30, 150, 750, 750};
    for (int hit = 0; hit < 4; hit++) {
        if (hit == 3) {
            SET(rig, MALLET, material, material("rubber"));
            SET(rig, MALLET, gain, 0);
        }
        strike(rig, (Vector){60, 30}, speeds[hit]);
        play_until(rig, 400 * (hit + 1));
    }
    for (int hit = 1; hit < 3; hit++) {
        Excerpt soft = excerpt(rig, 400 * (hit - 1), 400 * (hit - 1) + 40);
        Excerpt hard = excerpt(rig, 400 * hit, 400 * hit + 40);
        assert_true(rms(hard) > 1.8 * rms(soft));
        assert_true(brightness(hard) > 1.25 * brightness(soft));
    }
    assert_true(brightness(excerpt(rig, 1200, 1240)) < brightness(excerpt(rig, 800, 840)) / 2);
    rig_close(rig);
}

TEST(hits_start_on_their_samples_and_add_up_whatever_the_size_of_the_chunks) {
    Rig *rigs[3];
    for (int index = 0; index < 3; index++) {
        Rig *rig = rigs[index] = rig_open("circle 30", 48000);
        rig->chunk = (int[]){CHUNK, 1, 6}[index];
        strike_later(rig, 0, (Vector){30, 0}, 100, 100 / 48.0);
        if (index > 0) {
            strike_later(rig, 0, (Vector){0, 30}, 100, 357.9 / 48);
        }
        play_until(rig, 30);
    }
    const float *single = rigs[0]->played.items;
    assert_true(single[99] == 0 && single[100] != 0);
    for (int sample = 0; sample < 1400; sample++) {
        double both = single[sample] + (sample >= 257 ? single[sample - 257] : 0);
        assert_near(rigs[1]->played.items[sample], both, 1e-5);
        assert_near(rigs[2]->played.items[sample], both, 1e-5);
    }
    for (int index = 0; index < 3; index++) {
        rig_close(rigs[index]);
    }
}

TEST(partials_above_the_band_are_dropped_and_do_not_fold_back) {
    Rig *rig = rig_open("line 2 0 0 0 90 0", 44100);
    SET(rig, BODY, decay, 5000);
    tune(rig, 0, 69 + 12 * log2(5000 / 440.0));
    strike(rig, (Vector){7, 0}, 3000);
    play_until(rig, 60);
    assert_true(amplitude(excerpt(rig, 0, 60), 15000) > 0.005);
    for (int partial = 5; partial <= 8; partial++) {
        assert_true(amplitude(excerpt(rig, 0, 60), 44100 - 5000 * partial) < 1e-5);
    }
    rig_close(rig);
}

TEST(a_thousand_bodies_do_not_clip_keep_the_loudest_and_end_in_exact_silence) {
    Rig *rig = rig_open("box 200 10", 8000);
    SET(rig, BODY, decay, 600);
    for (int id = 0; id < 1000; id++) {
        tune(rig, id, id == 500 ? 93 : 45);
        strike_later(rig, id, (Vector){0, 0}, id == 500 ? 900 : 200, 0);
    }
    play_until(rig, 100);
    assert_in_range(mixer_voice_count(rig->sound.mixer), 512, 600);
    assert_true(amplitude(excerpt(rig, 30, 100), 1760) >
                10 * amplitude(excerpt(rig, 30, 100), 1600));
    assert_near(roughness(excerpt(rig, 0, 100), 0), 0.9, 1e-3);
    play_until(rig, 5000);
    assert_null(mixer_render(rig->sound.mixer, now(rig), rig->rate, CHUNK));
    assert_true(roughness(excerpt(rig, 2000, 5000), 0) == 0);
    rig_close(rig);
}

TEST(no_change_of_a_setting_clicks) {
    Rig *rig = rig_open("box 200 10", 48000);
    SET(rig, MALLET, material, material("rubber"));
    SET(rig, MALLET, gain, 0);
    SET(rig, BODY, decay, 9000);
    tune(rig, 0, 45);
    strike(rig, (Vector){0, 0}, 200);
    Random random = {3};
    for (int change = 1; change <= 60; change++) {
        play_until(rig, 5 * change);
        SET(rig, BODY, gain, random_between(&random, 0, 2));
        SET(rig, BODY, decay, random_between(&random, 500, 9000));
        SET(rig, BODY, material, material(change % 3 ? "glass" : "none"));
        tune(rig, 0, random_between(&random, 30, 90));
    }
    Excerpt part = excerpt(rig, 1, 300);
    assert_true(roughness(part, 0) > 0.05 && roughness(part, 2) < 1e-3);
    rig_close(rig);
}

TEST(a_note_keeps_its_pitch_and_level_when_the_sample_rate_changes) {
    Rig *rig = rig_open("box 200 10", 48000);
    SET(rig, BODY, decay, 60000);
    tune(rig, 0, 69);
    strike(rig, (Vector){0, 0}, 30);
    play_until(rig, 100);
    float later[150 * CHUNK];
    for (int chunk = 0; chunk < 150; chunk++) {
        double start = now(rig) + chunk * CHUNK / 96.0;
        memcpy(&later[chunk * CHUNK], mixer_render(rig->sound.mixer, start, 96000, CHUNK),
               sizeof(Chunk));
    }
    Excerpt before = excerpt(rig, 0, 100);
    double level = amplitude(before, 440);
    assert_near(amplitude((Excerpt){later, COUNT_OF(later), 96000}, 440), level, 0.04 * level);
    assert_near(later[0], rig->played.items[rig->played.count - 1], roughness(before, 1));
    rig_close(rig);
}

TEST(sound_that_was_off_starts_again_from_silence) {
    Rig *rig = rig_open("circle 50", 48000);
    strike(rig, (Vector){50, 0}, 300);
    play_until(rig, 5);
    strike(rig, (Vector){50, 0}, 300);
    assert_null(mixer_render(rig->sound.mixer, 200, 48000, CHUNK));
    assert_int_equal(mixer_room(rig->sound.mixer), MOST_WAITING);
    rig_close(rig);
}

// Rolling and scraping

TEST(rubbing_follows_speed_and_force_with_no_buzz_and_stops) {
    const RecordedContact contacts[] = {{.force = 1e5, .sliding = 100},
                                        {.force = 4e5, .sliding = 100},
                                        {.force = 1e5, .sliding = 400},
                                        {.force = 1e5, .rolling = 100}};
    double levels[4];
    double colours[4];
    for (int index = 0; index < 4; index++) {
        Rig *rig = rig_open("circle 10", 48000);
        rub(rig, contacts[index], 1, 2200);
        Excerpt part = excerpt(rig, 200, 2200);
        levels[index] = rms(part);
        colours[index] = brightness(part);
        // A level that pulsed with the steps would put a line at 60 Hz into the squares.
        assert_true(spectrum(part, 60, true) < 0.08 * spectrum(part, 0, true));
        rub(rig, contacts[index], 0, 1200);
        assert_true(roughness(excerpt(rig, 3200, 3400), 0) == 0);
        rig_close(rig);
    }
    assert_true(levels[0] > 0.005);
    assert_near(levels[1] / levels[0], 2, 0.25);
    assert_true(levels[2] > 1.5 * levels[0] && colours[2] > 1.5 * colours[0]);
    assert_true(levels[3] > 0.3 * levels[0] && levels[3] < 0.7 * levels[0] &&
                colours[3] < colours[0]);
}

// Samples

static Rig *open_sampler(double hertz, double pitch) {
    Rig *rig = rig_open("circle 10", 48000);
    for (int sample = 0; sample < 24000; sample++) {
        assert_true(ARRAY_PUSH(&rig->clip, (float)sin(2 * PI * hertz * sample / 48000)));
    }
    SET(rig, BODY, sample, CLIP);
    tune(rig, 0, pitch);
    strike(rig, (Vector){0, 0}, 480);
    play_until(rig, 100);
    return rig;
}

TEST(a_sample_is_transposed_at_one_level_and_without_aliases) {
    Rig *plain = open_sampler(1000, 60);
    double level = amplitude(excerpt(plain, 20, 100), 1000);
    assert_true(level > 0.1);
    const double pitches[] = {43, 60.5, 79};
    for (size_t index = 0; index < COUNT_OF(pitches); index++) {
        Rig *rig = open_sampler(1000, pitches[index]);
        double hertz = 1000 * hertz_of(pitches[index]) / hertz_of(60);
        assert_near(amplitude(excerpt(rig, 20, 100), hertz), level, 0.01 * level);
        rig_close(rig);
    }
    Rig *too_high = open_sampler(10000, 79);
    assert_true(rms(excerpt(too_high, 20, 100)) < 1e-3 * level);
    rig_close(too_high);
    rig_close(plain);
}

TEST(a_recording_may_be_rewritten_shortened_or_spoilt_while_it_plays) {
    for (int trial = 0; trial < 6; trial++) {
        Rig *rig = open_sampler(52.5, trial < 3 ? 60 : 60.1);
        for (size_t sample = 0; sample < rig->clip.count; sample++) {
            rig->clip.items[sample] *= trial % 3 == 0 ? -1 : trial % 3 == 1 ? NAN : 1;
        }
        rig->clip.count = trial % 3 == 2 ? 10 : rig->clip.count;
        play_until(rig, 1200);
        Excerpt part = excerpt(rig, 0, 1200);
        assert_true(roughness(part, 1) < 0.04 * roughness(part, 0));
        assert_true(roughness(excerpt(rig, 1100, 1200), 0) == 0);
        rig_close(rig);
    }
}

// Anything at all

static double any_size(Random *random, double low, double high) {
    return low * pow(high / low, random_between(random, 0, 1));
}

static void change_any_setting(Rig *rig, Random *random) {
    const char *const kinds[] = {"wood", "metal", "glass", "stone", "plastic", "rubber", "none"};
    SET(rig, BODY, material, material(kinds[random_below(random, COUNT_OF(kinds))]));
    SET(rig, BODY, decay, random_below(random, 2) ? any_size(random, 1, 60000) : 0);
    SET(rig, BODY, gain,
        random_below(random, 3) ? any_size(random, 0.1, 100) : any_size(random, 1e-30, 1));
    SET(rig, BODY, sample, random_below(random, 4) ? NULL : CLIP);
    tune(rig, (int)random_below(random, 4), random_between(random, 0, 135));
}

// Every denormal that arithmetic makes raises the processor's flag for underflow.
TEST(nothing_overflows_underflows_or_allocates_whatever_is_played) {
    Random random = {9};
    Rig *rig = rig_open("poly 3 0 0 90 0 20 40", 44100);
    for (int sample = 0; sample < 3000; sample++) {
        assert_true(ARRAY_PUSH(&rig->clip, (float)any_size(&random, 1e-37, 1e6)));
    }
    assert_true(ARRAY_RESERVE(&rig->played, 1000000));
    for (int round = 0; round < 150; round++) {
        change_any_setting(rig, &random);
        Vector place = {any_size(&random, 1e-9, 1e5), any_size(&random, 1e-9, 1e5)};
        double speed = any_size(&random, 1e-6, 1e9);
        RecordedContact contact = {.force = any_size(&random, 1e-3, 1e15),
                                   .sliding = any_size(&random, 1e-3, 1e6)};
        size_t allocations = allocation_count();
        (void)feclearexcept(FE_ALL_EXCEPT);
        strike_later(rig, (int)random_below(&random, 6), place, speed, 3);
        rub(rig, contact, 1, round % 3 ? 0 : 30);
        play_until(rig, now(rig) + (round % 30 ? 10 : 900));
        assert_false(fetestexcept(FE_UNDERFLOW | FE_OVERFLOW | FE_INVALID));
        assert_int_equal(allocation_count(), allocations);
    }
    rig_close(rig);
}

TEST(a_sound_that_cannot_be_made_leaves_nothing_behind) {
    Speakers speakers;
    speakers_place_stereo(&speakers, 0, 1);
    ptrdiff_t blocks = allocation_live_count();
    for (size_t nth = 0, has_failed = true; has_failed; nth++) {
        WorldSound sound;
        allocation_fail_at(nth);
        bool is_made = world_sound_init(&sound, 1, &speakers, (RecordingSource){0});
        has_failed = allocation_stop_failing();
        assert_true(is_made != has_failed);
        world_sound_free(&sound);
        assert_int_equal(allocation_live_count(), blocks);
    }
}

// Panning and pitches

TEST(gains_fall_with_distance_and_keep_their_power) {
    Random random = {5};
    for (int count = 1; count <= MOST_SPEAKERS; count += 7) {
        Vector places[MOST_SPEAKERS];
        for (int index = 0; index < count; index++) {
            places[index] = (Vector){random_between(&random, 0, 9), random_between(&random, 0, 9)};
        }
        Speakers speakers;
        speakers_place(&speakers, places, count);
        Panner panner;
        panner_start(&panner, &speakers, (Placement){{20, 4}, 1});
        double power = 0;
        double product = panner.gains.values[0] * hypot(20 - places[0].x, 4 - places[0].y);
        for (int index = 0; index < count; index++) {
            double gain = panner.gains.values[index];
            power += gain * gain;
            assert_near(gain * hypot(20 - places[index].x, 4 - places[index].y), product,
                        1e-3 * product);
        }
        assert_near(power, 1, 1e-5);
    }
}

extern const SoundLoops sound_loops_4;

static void fill_randomly(float *values, int count, Random *random) {
    for (int index = 0; index < count; index++) {
        values[index] = (float)random_between(random, -1, 1);
    }
}

TEST(the_mix_is_the_sum_of_the_inputs_at_their_gains_with_the_same_bits_at_each_width) {
    Random random = {6};
    for (int outputs = 1; outputs <= MOST_SPEAKERS; outputs += 9) {
        int count = CHUNK + 1 - outputs;
        Chunk sounds[5];
        PerSpeaker gains[5];
        MixInput inputs[5];
        for (int input = 0; input < 5; input++) {
            fill_randomly(sounds[input].samples, CHUNK, &random);
            fill_randomly(gains[input].values, MOST_SPEAKERS, &random);
            inputs[input] = (MixInput){&sounds[input], gains[input].values};
        }
        Chunk *narrow = calloc(outputs, sizeof *narrow);
        Chunk *wide = calloc(outputs, sizeof *wide);
        for (int round = 0; round < 2; round++) {
            sound_loops_4.mix(inputs, 5, narrow, outputs, count);
            sound_loops()->mix(inputs, 5, wide, outputs, count);
        }
        for (int place = 0; place < outputs * count; place++) {
            int output = place / count;
            int sample = place % count;
            double sum = 0;
            for (int input = 0; input < 5; input++) {
                sum += (double)sounds[input].samples[sample] * gains[input].values[output];
            }
            assert_near(narrow[output].samples[sample], 2 * sum, 1e-5);
            assert_true(narrow[output].samples[sample] == wide[output].samples[sample]);
        }
        free(narrow);
        free(wide);
    }
}

TEST(banks_that_ring_together_each_give_their_own_sine_with_the_same_bits_at_each_width) {
    Chunk sounds[2][3] = {0};
    for (int width = 0; width < 2; width++) {
        Resonators banks[3] = {0};
        FreeBank free_banks[3];
        for (int index = 0; index < 3; index++) {
            Partials hertz = {0};
            hertz.values[4 * index] = 1000.0F * (float)(index + 1);
            resonators_tune(&banks[index], &hertz, &(Partials){0}, 48000);
            banks[index].velocities = banks[index].kick;
            free_banks[index] = (FreeBank){&banks[index], &sounds[width][index]};
        }
        for (int chunk = 0; chunk < 2; chunk++) {
            (width ? sound_loops() : &sound_loops_4)->ring(free_banks, 3, CHUNK);
        }
    }
    assert_memory_equal(sounds[0], sounds[1], sizeof sounds[0]);
    for (int index = 0; index < 3; index++) {
        for (int sample = 0; sample < CHUNK; sample++) {
            assert_near(sounds[0][index].samples[sample],
                        sin(2 * PI * (index + 1) * (CHUNK + sample + 1) / 48), 1e-3);
        }
    }
}

TEST(pitches_convert_both_ways_and_round_to_the_nearest_of_a_scale) {
    Scale scale = {.root = 62};
    assert_true(scale_choose(&scale, "minor", &(Problem){0}));
    for (int tenth = 0; tenth < 1350; tenth += 7) {
        double pitch = tenth / 10.0 + 0.01;
        assert_near(pitch_to_hertz(pitch) / hertz_of(pitch), 1, 1e-12);
        assert_near(hertz_to_pitch(hertz_of(pitch)), pitch, 1e-6);
        double nearest = INFINITY;
        for (int step = -50; step < 50; step++) {
            double other = scale_pitch_of_step(&scale, step);
            nearest = fabs(other - pitch) < fabs(nearest - pitch) ? other : nearest;
        }
        assert_near(scale_round(&scale, pitch), nearest, 1e-9);
    }
}

TEST(the_latest_pitch_that_selects_a_body_holds) {
    Rig *rig = rig_open("circle 10", 48000);
    const SoundSettings *settings = &rig->sound.settings;
    tune(rig, 1, 50);
    tune(rig, ANY_ID, 60);
    tune(rig, 2, 70);
    tune(rig, 3, NAN);
    assert_true(sound_settings_pitch(settings, (BodyKey){BODY, 1}) == 60);
    assert_true(sound_settings_pitch(settings, (BodyKey){BODY, 2}) == 70);
    assert_true(isnan(sound_settings_pitch(settings, (BodyKey){BODY, 3})));
    assert_true(isnan(sound_settings_pitch(settings, (BodyKey){MALLET, 2})));
    tune(rig, ANY_ID, NAN);
    assert_true(isnan(sound_settings_pitch(settings, (BodyKey){BODY, 2})));
    rig_close(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_eigensolver_diagonalises_random_matrices),
        cmocka_unit_test(
            a_square_a_disc_and_a_bar_have_their_known_modes_at_any_size_place_and_angle),
        cmocka_unit_test(a_strike_at_a_node_leaves_that_partial_out),
        cmocka_unit_test(any_shape_has_rising_partials_and_bounded_amplitudes),
        cmocka_unit_test(an_outline_that_keeps_changing_is_not_analysed_until_it_stays),
        cmocka_unit_test(a_pitch_is_right_to_three_cents_at_every_rate),
        cmocka_unit_test(each_material_decays_at_its_published_rate_unless_a_decay_is_set),
        cmocka_unit_test(a_harder_hit_is_louder_and_brighter_and_so_is_a_harder_mallet),
        cmocka_unit_test(hits_start_on_their_samples_and_add_up_whatever_the_size_of_the_chunks),
        cmocka_unit_test(partials_above_the_band_are_dropped_and_do_not_fold_back),
        cmocka_unit_test(a_thousand_bodies_do_not_clip_keep_the_loudest_and_end_in_exact_silence),
        cmocka_unit_test(no_change_of_a_setting_clicks),
        cmocka_unit_test(a_note_keeps_its_pitch_and_level_when_the_sample_rate_changes),
        cmocka_unit_test(sound_that_was_off_starts_again_from_silence),
        cmocka_unit_test(rubbing_follows_speed_and_force_with_no_buzz_and_stops),
        cmocka_unit_test(a_sample_is_transposed_at_one_level_and_without_aliases),
        cmocka_unit_test(a_recording_may_be_rewritten_shortened_or_spoilt_while_it_plays),
        cmocka_unit_test(nothing_overflows_underflows_or_allocates_whatever_is_played),
        cmocka_unit_test(a_sound_that_cannot_be_made_leaves_nothing_behind),
        cmocka_unit_test(gains_fall_with_distance_and_keep_their_power),
        cmocka_unit_test(
            the_mix_is_the_sum_of_the_inputs_at_their_gains_with_the_same_bits_at_each_width),
        cmocka_unit_test(
            banks_that_ring_together_each_give_their_own_sine_with_the_same_bits_at_each_width),
        cmocka_unit_test(pitches_convert_both_ways_and_round_to_the_nearest_of_a_scale),
        cmocka_unit_test(the_latest_pitch_that_selects_a_body_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
