#include "floor.h"

#include "core/base/array.h"
#include "core/base/random.h"

#include <stdio.h>

#define FRAME (1000.0 / 30)

enum { ZONES = 12, VISITORS = 6, VOICES = 4, SIDE = 400, FRAMES_OF_A_VISIT = 300 };

typedef struct {
    int id;
    double x;
    double y;
    double step_x;
    double step_y;
} Visitor;

static struct {
    t_object *world;
    t_object *watch;
    t_object *pair;
    t_object *circle; // the first visitor comes through this, and the others as plain messages
    Random random;
    Visitor visitors[VISITORS];
    int last_id;
    long notes;
    long open_contacts[3]; // at the world, the watch and the pair
    bool voices[VOICES];
    bool is_out_of_turn;
} floor_plan;

t_object *floor_build(t_canvas *patch) {
    static const char *const zones[] = {"box 70 90", "ellipse 80 100", "cut 2 circle 45 circle 20",
                                        "poly 5 -40 -40 40 -40 40 40 0 0 -40 40"};
    t_object *world = host_create(patch, "collide.world floor -exact");
    floor_plan.world = world;
    floor_plan.watch = host_create(patch, "collide.watch floor visitor zone -voices 4");
    floor_plan.pair = host_create(patch, "collide -debounce 50 200");
    floor_plan.circle = host_create(patch, "shape.circle 8 -name visitor");
    t_object *view = host_create(patch, "shape.view 400 400");
    host_create(patch, "shape.view -world floor");
    host_connect(patch, floor_plan.circle, 0, world, 0);
    host_connect(patch, floor_plan.circle, 0, floor_plan.pair, 0);
    host_connect(patch, floor_plan.circle, 0, view, 0);
    host_send(floor_plan.pair, 1, "shape stage 0 200 200 0 box 200 200");
    host_send(world, 0, "timeout visitor 500");
    for (int zone = 0; zone < ZONES; zone++) {
        host_send(world, 0, "shape zone %d %d %d 0 %s", zone, 50 + zone % 4 * 100,
                  70 + zone / 4 * 130, zones[zone % COUNT_OF(zones)]);
    }
    return world;
}

void floor_hear(t_object *box, int outlet, t_symbol *selector, const t_atom *atoms) {
    if (box == floor_plan.watch && outlet == 5) {
        bool *voice = &floor_plan.voices[(int)atom_getfloat(&atoms[0])];
        bool starts = atom_getfloat(&atoms[1]) != 0;
        floor_plan.is_out_of_turn |= *voice == starts;
        floor_plan.notes += starts;
        *voice = starts;
    }
    const t_object *listeners[] = {floor_plan.world, floor_plan.watch, floor_plan.pair};
    for (size_t place = 0; place < COUNT_OF(listeners); place++) {
        if (box == listeners[place]) {
            long *open = &floor_plan.open_contacts[place];
            *open += (selector == gensym("begin")) - (selector == gensym("end"));
            floor_plan.is_out_of_turn |= *open < 0;
        }
    }
}

static double between(double low, double high) {
    return random_between(&floor_plan.random, low, high);
}

static void walk(Visitor *visitor) {
    if (visitor->id == 0 || between(0, FRAMES_OF_A_VISIT) < 1) {
        *visitor = (Visitor){++floor_plan.last_id, between(0, SIDE), between(0, SIDE),
                             between(-2, 2), between(-2, 2)};
    }
    visitor->x += visitor->step_x;
    visitor->y += visitor->step_y;
}

// As atoms, since printing and parsing text would take most of the run.
static void report(const Visitor *visitor, bool is_new) {
    t_atom atoms[8];
    SETSYMBOL(&atoms[0], gensym("shape"));
    SETSYMBOL(&atoms[1], gensym("visitor"));
    SETFLOAT(&atoms[2], (t_float)visitor->id);
    SETFLOAT(&atoms[3], (t_float)visitor->x);
    SETFLOAT(&atoms[4], (t_float)visitor->y);
    SETFLOAT(&atoms[5], 0);
    SETSYMBOL(&atoms[6], gensym("circle"));
    SETFLOAT(&atoms[7], 8);
    if (visitor != floor_plan.visitors) {
        host_deliver(&floor_plan.world->te_pd, COUNT_OF(atoms), atoms);
        return;
    }
    if (is_new) {
        host_send(floor_plan.circle, 0, "id %d", visitor->id);
    }
    host_deliver(&floor_plan.circle->te_pd, 2, &atoms[3]);
}

static void track_frame(void) {
    t_atom alive[2 + VISITORS];
    SETSYMBOL(&alive[0], gensym("alive"));
    SETSYMBOL(&alive[1], gensym("visitor"));
    for (int place = 0; place < VISITORS; place++) {
        Visitor *visitor = &floor_plan.visitors[place];
        int old_id = visitor->id;
        walk(visitor);
        report(visitor, visitor->id != old_id);
        SETFLOAT(&alive[2 + place], (t_float)visitor->id);
    }
    host_deliver(&floor_plan.world->te_pd, COUNT_OF(alive), alive);
}

void floor_run(double duration) {
    double start = clock_getlogicaltime();
    while (clock_gettimesince(start) < duration) {
        track_frame();
        bool tracker_dies = between(0, 20000) < 1;
        host_wait(tracker_dies ? 2000 : FRAME - 0.01);
    }
}

bool floor_empty(void) {
    host_send(floor_plan.pair, 0, "remove visitor");
    host_wait(1000);
    long left_on = 0;
    for (int voice = 0; voice < VOICES; voice++) {
        left_on += floor_plan.voices[voice];
    }
    for (size_t place = 0; place < COUNT_OF(floor_plan.open_contacts); place++) {
        left_on += floor_plan.open_contacts[place];
    }
    printf("%d visitors and %ld notes so far, %ld left on%s\n", floor_plan.last_id,
           floor_plan.notes, left_on, floor_plan.is_out_of_turn ? ", some out of turn" : "");
    return floor_plan.notes > 0 && left_on == 0 && !floor_plan.is_out_of_turn;
}
