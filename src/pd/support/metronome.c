#include "pd/support/metronome.h"

#include "core/base/vector.h"
#include "pd/runtime/logical_time.h"

static double time_of(const Metronome *metronome, double ticks) {
    return metronome->start + ticks * 1000 / metronome->rate;
}

static void schedule(Metronome *metronome) {
    double delay = time_of(metronome, metronome->ticks + 1) - logical_now();
    clock_delay(metronome->clock, greater(delay, 0));
}

static void on_tick(Metronome *metronome) {
    metronome->ticks++;
    schedule(metronome);
    metronome->tick(metronome->owner);
}

void metronome_init(Metronome *metronome, void (*tick)(void *owner), void *owner) {
    *metronome = (Metronome){.tick = tick, .owner = owner};
    metronome->clock = clock_new(metronome, (t_method)on_tick);
}

void metronome_set_rate(Metronome *metronome, double rate) {
    if (rate == metronome->rate) {
        return;
    }
    double now = logical_now();
    double last = metronome->rate > 0 ? time_of(metronome, metronome->ticks) : now;
    metronome->rate = rate;
    metronome->ticks = 0;
    clock_unset(metronome->clock);
    if (rate > 0) {
        metronome->start = greater(last, now - 1000 / rate);
        schedule(metronome);
    }
}

void metronome_free(Metronome *metronome) {
    clock_free(metronome->clock);
}
