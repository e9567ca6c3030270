// The time that [shape.trace] takes to bring one picture from an array into a world.
#include "bench.h"
#include "core/base/sort.h"
#include "core/support/random.h"
#include "core/support/test_picture.h"
#include "support/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 320, HEIGHT = 240, PEOPLE = 8, PICTURES = 301 };

typedef void (*Painter)(Picture picture, int number, Random *random);

static void paint_people(Picture picture, int number, Random *random) {
    picture_fill(picture, 0);
    for (int person = 0; person < PEOPLE; person++) {
        int row = person / 4;
        double phase = 0.11 * number + person;
        Vector hips = {40 + 80 * (person % 4) + 4 * sin(phase / 3), 62 + 118 * row};
        picture_person(picture, hips, 100, sin(phase));
    }
    for (size_t index = 0; index < picture_pixel_count(picture); index++) {
        picture.levels[index] += (float)random_between(random, -0.03, 0.03);
    }
}

static void paint_noise(Picture picture, int number, Random *random) {
    (void)number;
    for (size_t index = 0; index < picture_pixel_count(picture); index++) {
        picture.levels[index] = (float)random_between(random, 0, 1);
    }
}

static void copy_to_array(Picture picture) {
    int count = 0;
    t_word *words = NULL;
    garray_getfloatwords((t_garray *)pd_findbyclass(gensym("picture"), garray_class), &count,
                         &words);
    for (int index = 0; index < count; index++) {
        words[index].w_float = picture.levels[index];
    }
}

static bool is_less(const void *a, const void *b, const void *context) {
    (void)context;
    return *(const double *)a < *(const double *)b;
}

// Returns the median, in milliseconds.
static double time_pictures(t_object *trace, Painter paint) {
    Picture picture = picture_new(WIDTH, HEIGHT);
    Random random = {1};
    double seconds[PICTURES];
    for (int number = 0; number < PICTURES; number++) {
        paint(picture, number, &random);
        copy_to_array(picture);
        double start = stopwatch_start();
        host_send(trace, 0, "array picture");
        seconds[number] = stopwatch_seconds(start);
        host_wait(33);
    }
    free(picture.levels);
    sort_items(seconds, PICTURES, sizeof *seconds, is_less, NULL);
    return 1000 * seconds[PICTURES / 2];
}

// The boxes are not tapped, since listening would be timed too.
static t_object *create_untapped(t_canvas *patch, const char *text) {
    t_binbuf *binbuf = binbuf_new();
    binbuf_text(binbuf, text, strlen(text));
    t_object *box = host_create_atoms(patch, "obj", binbuf_getnatom(binbuf), binbuf_getvec(binbuf));
    binbuf_free(binbuf);
    return box;
}

static void measure(const char *name, Painter paint) {
    if (!is_wanted(name)) {
        return;
    }
    t_canvas *patch = host_new_patch(".");
    host_create(patch, "array define picture 76800");
    t_object *trace = create_untapped(patch, "shape.trace 320 240");
    double alone = time_pictures(trace, paint);
    host_send(trace, 0, "clear");
    host_connect(patch, trace, 0, host_create(patch, "collide.world room"), 0);
    double whole = time_pictures(trace, paint);
    printf("tracing 320 x 240, %s: %.3f ms into a world, %.3f ms alone\n", name, whole, alone);
    host_close_patch(patch);
}

bool bench_run(void) {
    measure("eight people", paint_people);
    measure("pure noise", paint_noise);
    return true;
}
