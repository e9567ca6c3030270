// What a [collide.field] adds to a step, with 50 zones and 50 visitors of 100 points each.
#include "bench.h"
#include "outlines.h"
#include "support/host.h"

#include <stdio.h>

enum { BODIES = 50, POINTS = 100, STEPS = 600, COLUMNS = 10, PITCH = 300 };

// The zones lie in rows. The visitors are half their size.
static void add_bodies(t_object *world, const char *name, double scale, bool as_boxes) {
    t_atom atoms[8 + 2 * POINTS];
    SETSYMBOL(&atoms[0], gensym("shape"));
    SETSYMBOL(&atoms[1], gensym(name));
    SETFLOAT(&atoms[5], 0);
    SETSYMBOL(&atoms[6], gensym("poly"));
    SETFLOAT(&atoms[7], POINTS);
    for (int index = 0; index < POINTS; index++) {
        Vector point = vector_scale(blob_point(index * BLOB_POINTS / POINTS, 5), scale);
        SETFLOAT(&atoms[8 + 2 * index], (t_float)point.x);
        SETFLOAT(&atoms[9 + 2 * index], (t_float)point.y);
    }
    for (int id = 0; id < BODIES; id++) {
        int row = id / COLUMNS;
        SETFLOAT(&atoms[2], id);
        SETFLOAT(&atoms[3], id % COLUMNS * PITCH);
        SETFLOAT(&atoms[4], row * PITCH);
        if (as_boxes) {
            host_send(world, 0, "shape %s %d %d %d 0 box 160 160", name, id, id % COLUMNS * PITCH,
                      row * PITCH);
        } else {
            host_send_atoms(world, 0, 8 + 2 * POINTS, atoms);
        }
    }
}

// Each visitor walks round a circle that leads through some zones and between others.
static void move_visitors(t_object *world, int step) {
    for (int id = 0; id < BODIES; id++) {
        int row = id / COLUMNS;
        Vector offset =
            rotation_apply(rotation_from_degrees(step + 37 * id), (Vector){20 + 6 * id, 0});
        host_send(world, 0, "pos visitor %d %g %g", id, id % COLUMNS * PITCH + offset.x,
                  row * PITCH + offset.y);
    }
}

// The first `wired` outlets of the field lead somewhere. With none, there is no field.
static double step_milliseconds(bool box_zones, int wired, bool moves) {
    t_canvas *patch = host_new_patch(".");
    t_object *world = host_create(patch, "collide.world w -rate 0");
    host_send(world, 0, "ignore * *");
    add_bodies(world, "zone", 1, box_zones);
    add_bodies(world, "visitor", 0.5, false);
    t_atom words[] = {{A_SYMBOL, {.w_symbol = gensym("collide.field")}},
                      {A_SYMBOL, {.w_symbol = gensym("w")}},
                      {A_SYMBOL, {.w_symbol = gensym("zone")}},
                      {A_SYMBOL, {.w_symbol = gensym("visitor")}}};
    t_object *field = wired > 0 ? host_create_atoms(patch, "obj", 4, words) : NULL;
    for (int outlet = 0; outlet < wired; outlet++) {
        host_send(field, 0, "range 50");
        host_connect(patch, field, outlet, host_create(patch, "spigot"), 0);
    }
    double seconds = 0;
    for (int step = 0; step < STEPS; step++) {
        move_visitors(world, moves ? step : 0);
        host_wait(16);
        double start = stopwatch_start();
        host_send(world, 0, "bang");
        seconds += stopwatch_seconds(start);
    }
    host_close_patch(patch);
    return 1000 * seconds / STEPS;
}

static void measure(const char *zones, bool box_zones) {
    double moving = step_milliseconds(box_zones, 0, true);
    double still = step_milliseconds(box_zones, 0, false);
    printf("field, %s: left outlet %.3f ms, both outlets %.3f ms, nobody moves %.3f ms\n", zones,
           step_milliseconds(box_zones, 1, true) - moving,
           step_milliseconds(box_zones, 2, true) - moving,
           step_milliseconds(box_zones, 2, false) - still);
}

bool bench_run(void) {
    measure("zones that are boxes", true);
    measure("zones of 100 points", false);
    return host_error_count() == 0;
}
