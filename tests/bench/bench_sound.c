// What [collide.sound~] costs at 48 kHz, through Pd, beside 600 of Pd's own [biquad~]. Each figure
// is the time of a patch with the object, less that of the same patch without it.
#include "bench.h"
#include "core/base/random.h"
#include "core/base/vector.h"
#include "support/host.h"

#include <stdio.h>
#include <string.h>

enum { BODIES = 512, BIQUADS = 600, ROUNDS = 5, BLOCKS_A_SECOND = HOST_SAMPLE_RATE / HOST_BLOCK };

static size_t begin_count;

static void count_begins(t_object *box, int outlet, t_symbol *selector, int count,
                         const t_atom *atoms) {
    (void)box, (void)outlet, (void)count, (void)atoms;
    begin_count += selector == gensym("begin");
}

// The least of several rounds, since other programs only ever add time.
static double percent_of_a_core(void) {
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = stopwatch_start();
        host_wait(1000);
        least = lesser(least, 100 * stopwatch_seconds(start));
    }
    return least;
}

static double time_biquads(void) {
    t_canvas *patch = host_new_patch(".");
    t_object *noise = host_create(patch, "noise~");
    for (int index = 0; index < BIQUADS; index++) {
        host_connect(patch, noise, 0, host_create(patch, "biquad~ 1.9 -0.99 1 0 0"), 0);
    }
    host_set_dsp(true);
    double percent = percent_of_a_core();
    host_set_dsp(false);
    host_close_patch(patch);
    return percent;
}

// Unlike host_create, this leaves the outlet unwired, so the world makes no messages.
static t_object *add_world(t_canvas *patch) {
    t_atom atoms[2];
    SETSYMBOL(&atoms[0], gensym("collide.world"));
    SETSYMBOL(&atoms[1], gensym("w"));
    return host_create_atoms(patch, "obj", 2, atoms);
}

// With no loudspeakers there is no object.
static t_object *add_sound(t_canvas *patch, int speaker_count) {
    char text[1024] = "collide.sound~ w 400 400 -speakers";
    for (int index = 0; index < speaker_count; index++) {
        size_t length = strlen(text);
        (void)snprintf(text + length, sizeof text - length, " %d %d", index % 8 * 57,
                       index / 8 * 57);
    }
    return speaker_count > 0 ? host_create(patch, text) : NULL;
}

typedef struct {
    int speaker_count;
    const char *sample_setting; // NULL for ringing bodies
    double speed;
} Gas;

typedef struct {
    double struck;
    double ringing; // after the world has stopped
    double hits_a_second;
} GasCost;

// An elastic gas of discs. They are tuned so low and ring so long that all their partials sound.
static GasCost time_gas(Gas gas) {
    t_canvas *patch = host_new_patch(".");
    t_object *world = add_world(patch);
    t_object *sound = add_sound(patch, gas.speaker_count);
    host_send(host_create(patch, "array define clip 2051"), 0, "sinesum 2048 0 0 0 0 0 0 0 0 1");
    host_send(world, 0, "wrap 400 400");
    host_send(world, 0, "bounce * * 1");
    Random random = {1};
    for (int id = 0; id < BODIES; id++) {
        Rotation heading = rotation_from_degrees(random_between(&random, 0, 360));
        host_send(world, 0, "shape ball %d %d %d 0 circle 5", id, id % 23 * 17, id / 23 * 17);
        host_send(world, 0, "velocity ball %d %g %g", id, gas.speed * heading.cosine,
                  gas.speed * heading.sine);
    }
    if (sound) {
        host_send(sound, 0, "material * metal");
        host_send(sound, 0, "decay * 60000");
        host_send(sound, 0, "%s", gas.sample_setting ? gas.sample_setting : "pitch * * 48");
    }
    if (sound && gas.sample_setting) {
        host_send(sound, 0, "sample * clip");
    }
    host_set_dsp(true);
    host_wait(1000);
    GasCost cost = {.struck = percent_of_a_core()};
    host_tap(patch, world);
    begin_count = 0;
    host_wait(1000);
    cost.hits_a_second = (double)begin_count;
    host_send(world, 0, "rate 0");
    cost.ringing = percent_of_a_core();
    host_set_dsp(false);
    host_close_patch(patch);
    return cost;
}

static void report_ringing(double biquads) {
    GasCost alone = time_gas((Gas){0, NULL, 320});
    const int speaker_counts[] = {2, 8, 64};
    for (int index = 0; index < 3; index++) {
        GasCost cost = time_gas((Gas){speaker_counts[index], NULL, 320});
        double ringing = cost.ringing - alone.ringing;
        double hits = cost.struck - alone.struck - ringing;
        printf("sound, %d ringing bodies on %d loudspeakers: %.2f%% of a core, or %.2f of the "
               "biquads; "
               "%.0f hits a second add %.2f%%, or %.2f of them\n",
               BODIES, speaker_counts[index], ringing, ringing / biquads, cost.hits_a_second, hits,
               hits / biquads);
    }
}

static void report_samples(void) {
    GasCost alone = time_gas((Gas){0, NULL, 32});
    const char *const settings[] = {"pitch * *", "pitch * * 55", "pitch * * 72"};
    for (int index = 0; index < 3; index++) {
        GasCost cost = time_gas((Gas){2, settings[index], 32});
        printf("sound, %.0f hits a second, each with two samples of 43 ms, after '%s': %.2f%% of a "
               "core; at rest, %.3f%%\n",
               cost.hits_a_second, settings[index], cost.struck - alone.struck,
               cost.ringing - alone.ringing);
    }
}

static void send_star(t_object *world, int id, int corners, Vector position, Random *random) {
    t_atom atoms[8 + 2 * 200];
    const double numbers[] = {0, 0, id, position.x, position.y, 0, 0, corners};
    for (int index = 0; index < 8; index++) {
        SETFLOAT(&atoms[index], (t_float)numbers[index]);
    }
    SETSYMBOL(&atoms[0], gensym("shape"));
    SETSYMBOL(&atoms[1], gensym("star"));
    SETSYMBOL(&atoms[6], gensym("poly"));
    for (int corner = 0; corner < corners; corner++) {
        Rotation heading = rotation_from_degrees(360.0 * corner / corners);
        double radius = random_between(random, 7, 12);
        SETFLOAT(&atoms[8 + 2 * corner], (t_float)(radius * heading.cosine));
        SETFLOAT(&atoms[9 + 2 * corner], (t_float)(radius * heading.sine));
    }
    host_send_atoms(world, 0, 8 + 2 * corners, atoms);
}

enum { SHAPE_BLOCKS = 4 * BLOCKS_A_SECOND };

// Lowers each block's time to what it takes in this run. A drawing has 200 shapes, once. A camera
// gives ten of 200 points, 30 times a second, and a probe keeps striking one of them.
static void time_shapes(bool is_camera, int speaker_count, double seconds[SHAPE_BLOCKS]) {
    t_canvas *patch = host_new_patch(".");
    t_object *world = add_world(patch);
    add_sound(patch, speaker_count);
    host_send(world, 0, "ignore star star");
    host_set_dsp(true);
    Random random = {2};
    for (int block = 0; block < SHAPE_BLOCKS; block++) {
        int frame = block / (BLOCKS_A_SECOND / 30);
        if (is_camera ? block % (BLOCKS_A_SECOND / 30) == 0 : block == 0) {
            for (int id = 0; id < (is_camera ? 10 : 200); id++) {
                send_star(world, id, is_camera ? 200 : 5 + id / 2, (Vector){id * 30, 0}, &random);
            }
            host_send(world, 0, "shape probe 0 0 %d 0 circle 3", frame % 2 * 50);
        }
        double start = stopwatch_start();
        host_tick();
        seconds[block] = lesser(seconds[block], stopwatch_seconds(start));
    }
    host_set_dsp(false);
    host_close_patch(patch);
}

static void report_shapes(bool is_camera) {
    static double seconds[2][SHAPE_BLOCKS];
    for (int block = 0; block < SHAPE_BLOCKS; block++) {
        seconds[0][block] = seconds[1][block] = INFINITY;
    }
    for (int round = 0; round < 2 * ROUNDS; round++) {
        time_shapes(is_camera, round % 2 * 2, seconds[round % 2]);
    }
    double worst = 0;
    double total = 0;
    int last_busy = 0;
    for (int block = 0; block < SHAPE_BLOCKS; block++) {
        double added = seconds[1][block] - seconds[0][block];
        worst = greater(worst, added);
        total += added;
        last_busy = added > 3e-5 ? block : last_busy;
    }
    printf("sound, %s: at most %.3f ms in a block, %.0f ms in all, and busy for %.1f of 4 s\n",
           is_camera ? "a camera's ten silhouettes" : "a drawing of 200 shapes", 1000 * worst,
           1000 * total, (double)last_busy / BLOCKS_A_SECOND);
}

bool bench_run(void) {
    host_listen((HostListener){count_begins, echo_console});
    if (is_wanted("ringing")) {
        double biquads = time_biquads();
        printf("sound, %d of [biquad~]: %.2f%% of a core\n", BIQUADS, biquads);
        report_ringing(biquads);
    }
    if (is_wanted("samples")) {
        report_samples();
    }
    if (is_wanted("shapes")) {
        report_shapes(false);
        report_shapes(true);
    }
    return true;
}
