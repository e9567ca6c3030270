// An hour of a fountain that is heard, or as many hours as HOURS says. An emitter throws beads into
// a bowl, through a wind and past a chain that is hung anew every minute. Memory must stay flat and
// the sound within range, and an empty world must fall silent.
#include "rounds.h"

#include <math.h>
#include <stdio.h>

enum { CHANNELS = 2, BLOCKS_A_SECOND = HOST_SAMPLE_RATE / HOST_BLOCK, MINUTES_A_ROUND = 10 };

// A busier moment than any before may still grow an array.
enum { MEMORY_ALLOWANCE = 64 * 1024, WARM_UP_ROUNDS = 2 };

static struct {
    t_object *world;
    t_object *beads;
    t_object *chain;
    long open_contacts;
} fountain;

static void hear_outlet(t_object *box, int outlet, t_symbol *selector, int count,
                        const t_atom *atoms) {
    (void)outlet;
    (void)count;
    (void)atoms;
    if (box == fountain.world) {
        fountain.open_contacts += (selector == gensym("begin")) - (selector == gensym("end"));
    }
}

static void build(void) {
    static const char *const set_up[] = {"bounce bead * 0.5",
                                         "friction bead * 0.4 0.1",
                                         "ignore fan *",
                                         "wind bead fan 200 0 2",
                                         "attract bead link 300 40",
                                         "shape fan 0 200 150 0 box 100 100",
                                         "shape bowl 0 300 380 0 line 3 2 -280 -200 0 0 280 -200",
                                         NULL};
    t_canvas *patch = host_new_patch(".");
    fountain.world = host_create(patch, "collide.world fountain -gravity 0 500");
    fountain.beads = host_create(patch, "collide.emit fountain bead box 12 9 -from 200 250 "
                                        "-velocity 0 -400 -spread 80 -vary 0.3 -life 5000 -seed 1");
    fountain.chain = host_create(patch, "collide.emit fountain link circle 6");
    t_object *sound = host_create(patch, "collide.sound~ fountain 600 400");
    t_object *dac = host_create(patch, "dac~");
    for (int channel = 0; channel < CHANNELS; channel++) {
        host_connect(patch, sound, channel, dac, channel);
    }
    for (const char *const *message = set_up; *message; message++) {
        host_send(fountain.world, 0, "%s", *message);
    }
    host_send(sound, 0, "material link glass");
    host_set_dsp(true);
}

// Returns the peak, which is infinite if a sample was not a number.
static double listen_for(int seconds) {
    double peak = 0;
    for (int block = 0; block < seconds * BLOCKS_A_SECOND; block++) {
        const t_sample *samples = host_tick();
        for (int index = 0; index < CHANNELS * HOST_BLOCK; index++) {
            double level = isnan(samples[index]) ? INFINITY : fabs((double)samples[index]);
            peak = level > peak ? level : peak;
        }
    }
    return peak;
}

static bool play_round(int round) {
    double peak = 0;
    host_send(fountain.beads, 0, "rate 4");
    for (int minute = 0; minute < MINUTES_A_ROUND; minute++) {
        host_send(fountain.chain, 0, "chain 12 300 50 480 50");
        peak = fmax(peak, listen_for(60));
        host_send(fountain.chain, 0, "clear");
    }
    host_send(fountain.beads, 0, "rate 0");
    peak = fmax(peak, listen_for(30));
    bool is_silent = listen_for(1) == 0;
    printf("round %d: a peak of %.3f, %s, %ld left on\n", round, peak,
           is_silent ? "then silence" : "and no silence", fountain.open_contacts);
    return peak > 0 && peak <= 1 && is_silent && fountain.open_contacts == 0;
}

int host_main(void) {
    soak_listen(hear_outlet);
    build();
    int count = soak_setting("HOURS", 1) * 60 / MINUTES_A_ROUND;
    return soak_finish(soak_play((Rounds){play_round, count, WARM_UP_ROUNDS, MEMORY_ALLOWANCE}));
}
