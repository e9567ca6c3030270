// The share of a core that [collide~] takes at 48 kHz, over that of the patch that drives it.
#include "bench.h"
#include "outlines.h"
#include "support/host.h"

#include <stdio.h>

enum { SECONDS = 20 };

static double percent_of_a_core(void) {
    host_set_dsp(true);
    double start = stopwatch_start();
    host_wait(SECONDS * 1000);
    double seconds = stopwatch_seconds(start);
    host_set_dsp(false);
    return 100 * seconds / SECONDS;
}

// An oscillator that swings 120 either way, so the circle goes in and out of the shape.
static t_object *add_swing(t_canvas *patch, const char *oscillator) {
    t_object *source = host_create(patch, oscillator);
    t_object *scaled = host_create(patch, "*~ 120");
    host_connect(patch, source, 0, scaled, 0);
    return scaled;
}

static void send_shape_b(t_object *box, const Token *tokens, size_t count) {
    t_atom atoms[8 + 2 * BLOB_POINTS];
    SETSYMBOL(&atoms[0], gensym("shape"));
    SETSYMBOL(&atoms[1], gensym("b"));
    for (int place = 2; place < 6; place++) {
        SETFLOAT(&atoms[place], 0);
    }
    SETSYMBOL(&atoms[6], gensym(tokens[0].word));
    for (size_t place = 1; place < count; place++) {
        SETFLOAT(&atoms[6 + place], (t_float)tokens[place].number);
    }
    host_send_atoms(box, 3, 6 + (int)count, atoms);
}

static void measure(const char *name, const Token *tokens, size_t count) {
    t_canvas *patch = host_new_patch(".");
    t_object *swings[] = {add_swing(patch, "osc~ 110"), add_swing(patch, "osc~ 167")};
    double idle = percent_of_a_core();
    t_object *box = host_create(patch, "collide~");
    host_connect(patch, swings[0], 0, box, 0);
    host_connect(patch, swings[1], 0, box, 1);
    host_send(box, 0, "shape a 0 0 0 0 circle 10");
    send_shape_b(box, tokens, count);
    double percent = percent_of_a_core() - idle;
    printf("audio, a circle against %s: %.2f%% of a core\n", name, percent);
    host_close_patch(patch);
}

bool bench_run(void) {
    Token tokens[2 + 2 * BLOB_POINTS] = {{"box", 0}, {NULL, 160}, {NULL, 100}};
    measure("a box", tokens, 3);
    measure("a 200-point outline", tokens, outline_tokens(tokens, BLOB_POINTS, 5));
    return true;
}
