#include "accuracy.h"

#include <math.h>
#include <stdio.h>

#define STEP (1000.0 / 60)
#define TURN 1.72F
#define SPIN 37.0
#define SHOT_SPEED 130.0
#define SHOT_DISTANCE 94.0

// A few of Pd's roundings of an angle or a speed, and a hundredth of a sample.
#define ANGLE_BOUND 1e-4
#define SPEED_BOUND 1e-4
#define TIME_BOUND (0.01 * 1000 / HOST_SAMPLE_RATE)

static struct {
    t_object *world;
    t_object *metro;
    t_object *bar;
    long turns;
    double bar_angle;
    double wheel_start;
    double wheel_start_angle;
    double replied_angle;
    double hit_time;
    double hit_speed;
} gauge;

void accuracy_build(t_canvas *patch, t_object *world) {
    gauge.world = world;
    gauge.metro = host_create(patch, "metro 100");
    gauge.bar = host_create(patch, "obb 40 4 -name bar -pos -1000 0 -to floor");
    t_object *number = host_create(patch, "float 1.72");
    t_object *prepend = host_create(patch, "list prepend turn");
    host_connect(patch, gauge.metro, 0, number, 0);
    host_connect(patch, number, 0, prepend, 0);
    host_connect(patch, prepend, 0, gauge.bar, 0);
    host_send(world, 0, "shape wheel 0 -2000 0 0 box 40 4");
    host_send(world, 0, "shape wall 0 100 -2000 0 box 10 100");
    host_send(world, 0, "shape ball 0 0 -2000 0 circle 1");
    accuracy_resume();
}

void accuracy_hear(t_object *box, t_symbol *selector, const t_atom *atoms) {
    if (box == gauge.metro) {
        gauge.turns++;
    } else if (box == gauge.bar && selector == gensym("shape")) {
        gauge.bar_angle = atom_getfloat(&atoms[4]);
    } else if (box == gauge.world && selector == gensym("body")) {
        gauge.replied_angle = atom_getfloat(&atoms[4]);
    } else if (box == gauge.world && selector == gensym("begin") &&
               atom_getsymbol(&atoms[0]) == gensym("ball")) {
        gauge.hit_time = clock_getlogicaltime();
        gauge.hit_speed = atom_getfloat(&atoms[9]);
    }
}

// A step first, so that the angle is that of this very moment.
static double wheel_angle(void) {
    host_send(gauge.world, 0, "bang");
    host_send(gauge.world, 0, "get wheel 0");
    return gauge.replied_angle;
}

void accuracy_pause(void) {
    host_send(gauge.metro, 0, "0");
    host_send(gauge.world, 0, "fix wheel 0");
}

void accuracy_resume(void) {
    host_send(gauge.metro, 0, "1");
    gauge.wheel_start_angle = wheel_angle();
    gauge.wheel_start = clock_getlogicaltime();
    host_send(gauge.world, 0, "velocity wheel 0 0 0 %g", SPIN);
}

// How late the hit is reported, past its true moment plus one step.
static double shoot(void) {
    host_send(gauge.world, 0, "jump ball 0 0 -2000");
    host_wait(100);
    double start = clock_getlogicaltime();
    gauge.hit_speed = 0;
    host_send(gauge.world, 0, "velocity ball 0 %g 0", SHOT_SPEED);
    host_wait(1000);
    host_send(gauge.world, 0, "fix ball 0");
    double flight = clock_gettimesince(start) - clock_gettimesince(gauge.hit_time);
    return flight - (1000 * SHOT_DISTANCE / SHOT_SPEED + STEP);
}

bool accuracy_check(const char *age) {
    double time_error = fabs(shoot());
    double speed_error = fabs(gauge.hit_speed - SHOT_SPEED);
    double bar_error = fabs(remainder(gauge.bar_angle - (double)gauge.turns * TURN, 360));
    double spun = SPIN * clock_gettimesince(gauge.wheel_start) / 1000;
    double wheel_error = fabs(remainder(wheel_angle() - gauge.wheel_start_angle - spun, 360));
    printf("errors %s: bar %.2g degrees after %ld turns, wheel %.2g degrees, speed %.2g of %g, "
           "timing %.2g ms\n",
           age, bar_error, gauge.turns, wheel_error, speed_error, SHOT_SPEED, time_error);
    return bar_error < ANGLE_BOUND && wheel_error < ANGLE_BOUND && speed_error < SPEED_BOUND &&
           time_error < TIME_BOUND;
}
