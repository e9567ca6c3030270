// A week of visitors with ever new ids, in a Pd that loads the library as users do and runs as fast
// as it can. Memory must stay flat and no note stay on. Angles, speeds and exact timing are
// measured at the start, after the week, and at 90 days of logical time.
#include "accuracy.h"
#include "floor.h"
#include "rounds.h"

#include <s_stuff.h>
#include <stdio.h>

#define HOUR 3600e3
#define DAY (24 * HOUR)

// A byte for each visitor would not fit in this.
enum { MEMORY_ALLOWANCE = 32 * 1024 };

static void hear_outlet(t_object *box, int outlet, t_symbol *selector, int count,
                        const t_atom *atoms) {
    (void)count;
    floor_hear(box, outlet, selector, atoms);
    accuracy_hear(box, selector, atoms);
}

// The first round is an hour, which warms up, and each of the others is a day.
static bool play_round(int round) {
    floor_run(round == 1 ? HOUR : DAY);
    printf("day %d: ", round - 1);
    return floor_empty();
}

// At one sample a second a block is long, and idle months pass quickly. Clocks stay exact.
static void idle(double duration) {
    sys_setchsr(0, HOST_CHANNELS, 1);
    host_wait(duration);
    sys_setchsr(0, HOST_CHANNELS, HOST_SAMPLE_RATE);
}

int host_main(void) {
    soak_listen(hear_outlet);
    double start = clock_getlogicaltime();
    t_canvas *patch = host_new_patch(".");
    t_object *world = floor_build(patch);
    accuracy_build(patch, world);
    bool sound = accuracy_check("at the start");
    sound =
        soak_play((Rounds){play_round, 1 + soak_setting("DAYS", 7), 1, MEMORY_ALLOWANCE}) && sound;
    sound = accuracy_check("after those days") && sound;
    accuracy_pause();
    host_send(world, 0, "rate 0");
    idle(90 * DAY - clock_gettimesince(start));
    host_send(world, 0, "rate 60");
    accuracy_resume();
    floor_run(HOUR);
    sound = floor_empty() && sound;
    return soak_finish(accuracy_check("at 90 days") && sound);
}
