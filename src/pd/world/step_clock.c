// Schedules the ticks of a fixed-rate clock that does not drift.
#include "pd/world/step_clock.h"

#include "core/base/vector.h"
#include "pd/runtime/object.h"

#include <assert.h>

static double time_of(const StepClock *step_clock, double ticks) {
    assert(step_clock->rate > 0);
    return step_clock->start + ticks * 1000 / step_clock->rate;
}

static void schedule(StepClock *step_clock) {
    double delay = time_of(step_clock, step_clock->ticks + 1) - logical_now();
    clock_delay(step_clock->clock, greater(delay, 0));
}

static void on_tick(StepClock *step_clock) {
    step_clock->ticks++;
    schedule(step_clock);
    step_clock->tick(step_clock->owner);
}

void step_clock_init(StepClock *step_clock, void (*tick)(void *owner), void *owner) {
    *step_clock = (StepClock){.tick = tick, .owner = owner};
    step_clock->clock = clock_new(step_clock, (t_method)on_tick);
}

void step_clock_set_rate(StepClock *step_clock, double rate) {
    if (rate == step_clock->rate) {
        return;
    }
    double now = logical_now();
    double last = step_clock->rate > 0 ? time_of(step_clock, step_clock->ticks) : now;
    step_clock->rate = rate;
    step_clock->ticks = 0;
    clock_unset(step_clock->clock);
    if (rate > 0) {
        step_clock->start = greater(last, now - 1000 / rate);
        schedule(step_clock);
    }
}

void step_clock_free(StepClock *step_clock) {
    clock_free(step_clock->clock);
}
