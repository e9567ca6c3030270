// The time that [shape.trace] takes to bring one picture from an array into a world, beside the
// time that OpenCV's MOG2 takes only to subtract its background. Python runs that, so that nothing
// has to be built against OpenCV.
#include "bench.h"
#include "core/base/array.h"
#include "core/base/random.h"
#include "core/support/test_picture.h"
#include "support/host.h"

#include <stdio.h>
#include <string.h>

enum { PEOPLE = 8, WARM_UP = 30, PICTURES = 330, PLAYS = 3, RGBA = 4 };

typedef enum {
    SCENE_ON_BLACK,
    SCENE_ROOM,
    SCENE_COLOUR,
    SCENE_DEPTH,
    SCENE_NOISE,
    SCENE_HALF_NOISE
} Scene;

typedef struct {
    const char *name;
    Scene scene;
    int width;
    const char *flags;
    bool learns;
} Case;

static const Case cases[] = {
    {"eight people on black", SCENE_ON_BLACK, 320, "", false},
    {"eight people in a room", SCENE_ROOM, 320, "-adapt 120000", true},
    {"eight people in colour", SCENE_COLOUR, 320, "-adapt 120000", true},
    {"eight people in depth", SCENE_DEPTH, 320, "-adapt 120000 -depth 500 5000", true},
    {"eight people in a larger picture", SCENE_ROOM, 640, "-adapt 120000", true},
    {"pure noise", SCENE_NOISE, 320, "", false},
    {"pure noise in a room", SCENE_NOISE, 320, "", true},
    {"as much noise as is still traced", SCENE_HALF_NOISE, 320, "", false},
};

// Paints the people as 1 on 0. They sway to and fro. The first picture is of the empty room.
static void paint_people(Picture people, int number) {
    double scale = people.width / 320.0;
    picture_fill(people, 0);
    for (int person = 0; number > 0 && person < PEOPLE; person++) {
        int row = person / 4;
        double phase = 0.11 * number + person;
        Vector hips = {40 + 80 * (person % 4) + 4 * sin(phase / 3), 62 + 118 * row};
        picture_person(people, vector_scale(hips, scale), 100 * scale, sin(phase));
    }
}

// The room has a tiled floor, over which a cloud passes. A depth camera misses one pixel in fifty.
static double level_of(Scene scene, double person, Vector place, int channel, int number,
                       Random *random) {
    double noise = random_between(random, -0.03, 0.03);
    double tile = ((int)(16 * place.x) + (int)(12 * place.y)) % 2;
    double room = 0.55 + 0.15 * tile - 0.05 * channel;
    double light = 0.9 + 0.1 * sin(4 * place.x + 0.03 * number);
    switch (scene) {
    case SCENE_ON_BLACK:
        return person + noise;
    case SCENE_DEPTH:
        return random_below(random, 50) == 0 ? 0
                                             : 4000 - 500 * place.y - 1200 * person + 500 * noise;
    case SCENE_NOISE:
        return random_between(random, 0, 1);
    case SCENE_HALF_NOISE:
        return place.x < 0.55 ? random_between(random, 0, 1) : 0;
    default:
        return light * (room + person * (0.1 + 0.05 * channel - room)) + noise;
    }
}

typedef ARRAY(unsigned char) Bytes;

static void fill_array(Case test, Picture people, int number, Random *random, Bytes *bytes) {
    int count = 0;
    t_word *words = NULL;
    garray_getfloatwords((t_garray *)pd_findbyclass(gensym("picture"), garray_class), &count,
                         &words);
    int stride = test.scene == SCENE_COLOUR ? RGBA : 1;
    for (int index = 0; index < count; index++) {
        int pixel = index / stride;
        int row = pixel / people.width;
        Vector place = {(double)(pixel % people.width) / people.width, (double)row / people.height};
        double level =
            level_of(test.scene, people.levels[pixel], place, index % stride, number, random);
        words[index].w_float = (t_float)level;
        if (index % stride < COLOURS) {
            ARRAY_APPEND(bytes, (unsigned char)(255 * clamp(level, 0, 1)));
        }
    }
}

typedef struct {
    double mean; // in milliseconds
    double worst;
} Timing;

static void time_pictures(t_object *trace, Case test, Picture people, Bytes *bytes, double *least) {
    Random random = {1};
    bytes->count = 0;
    host_send(trace, 0, test.learns ? "learn" : "forget");
    for (int number = 0; number < PICTURES; number++) {
        paint_people(people, number);
        fill_array(test, people, number, &random, bytes);
        double start = stopwatch_start();
        host_send(trace, 0, "array picture");
        least[number] = lesser(least[number], 1000 * stopwatch_seconds(start));
        host_wait(33);
    }
}

// The mean counts, since some of the work is done only in every few pictures.
static Timing summarise(const double *times) {
    Timing timing = {0};
    for (int number = WARM_UP; number < PICTURES; number++) {
        timing.mean += times[number] / (PICTURES - WARM_UP);
        timing.worst = greater(timing.worst, times[number]);
    }
    return timing;
}

// The box is not tapped, since listening would be timed too.
static t_object *create_untapped(t_canvas *patch, const char *text) {
    t_binbuf *binbuf = binbuf_new();
    binbuf_text(binbuf, text, strlen(text));
    t_object *box = host_create_atoms(patch, "obj", binbuf_getnatom(binbuf), binbuf_getvec(binbuf));
    binbuf_free(binbuf);
    return box;
}

static bool compare_with_mog2(Picture size, int channels, const Bytes *bytes, double own_time) {
    char command[128];
    (void)snprintf(command, sizeof command, "/usr/bin/python3 tests/bench/mog2.py %d %d %d %g",
                   size.width, size.height, channels, own_time);
    FILE *pipe = popen(command, "w");
    if (!pipe) {
        return false;
    }
    bool is_written = fwrite(bytes->items, 1, bytes->count, pipe) == bytes->count;
    return pclose(pipe) == 0 && is_written;
}

static int body_count;

static void hear_status(t_object *box, int outlet, t_symbol *selector, int count,
                        const t_atom *atoms) {
    (void)box;
    (void)outlet;
    if (selector == gensym("status") && count > 0) {
        body_count = (int)atom_getfloat(atoms);
    }
}

// A quick result is worthless unless it has the people in it.
static int count_bodies(t_object *world) {
    body_count = -1;
    host_listen((HostListener){.outlet = hear_status, .console = echo_console});
    host_send(world, 0, "status");
    return body_count;
}

// Returns whether the people were found.
static bool play(Case test, Picture people, Bytes *bytes, double *least) {
    char text[128];
    t_canvas *patch = host_new_patch(".");
    (void)snprintf(text, sizeof text, "array define picture %zu",
                   picture_pixel_count(people) * (test.scene == SCENE_COLOUR ? RGBA : 1));
    host_create(patch, text);
    (void)snprintf(text, sizeof text, "shape.trace %d %d %s", people.width, people.height,
                   test.flags);
    t_object *trace = create_untapped(patch, text);
    t_object *world = host_create(patch, "collide.world room");
    host_connect(patch, trace, 0, world, 0);
    time_pictures(trace, test, people, bytes, least);
    bool is_right = test.scene >= SCENE_NOISE || count_bodies(world) == PEOPLE;
    host_close_patch(patch);
    return is_right;
}

// Each picture counts with the least of its times, which leaves out the machine's own pauses.
static bool measure(Case test) {
    Picture people = picture_new(test.width, test.width * 3 / 4);
    int channels = test.scene == SCENE_COLOUR ? COLOURS : 1;
    Bytes bytes = {0};
    if (!ARRAY_RESERVE(&bytes, PICTURES * picture_pixel_count(people) * channels)) {
        free(people.levels);
        return false;
    }
    double least[PICTURES];
    for (int number = 0; number < PICTURES; number++) {
        least[number] = INFINITY;
    }
    bool is_right = true;
    for (int round = 0; round < PLAYS; round++) {
        is_right &= play(test, people, &bytes, least);
    }
    Timing timing = summarise(least);
    printf("tracing %d x %d, %s: %.3f ms into a world, and %.3f ms at worst\n", people.width,
           people.height, test.name, timing.mean, timing.worst);
    if (test.scene == SCENE_ROOM || test.scene == SCENE_COLOUR) {
        is_right &= compare_with_mog2(people, channels, &bytes, timing.mean);
    }
    ARRAY_FREE(&bytes);
    free(people.levels);
    return is_right;
}

bool bench_run(void) {
    bool is_right = true;
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        is_right &= !is_wanted(cases[index].name) || measure(cases[index]);
    }
    return is_right;
}
