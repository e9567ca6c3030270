// A day at a shadow wall, or as many hours as HOURS says. A camera's pictures go from an array
// through [shape.trace] into a world with `morph`, where balls rain on the visitors, pile up in a
// bowl and leave by `bounds`. A watch plays notes and a field holds levels. Memory must stay flat,
// and nothing may be left on.
#include "core/base/random.h"
#include "rounds.h"

#include <math.h>
#include <stdio.h>

#define FRAME (1000.0 / 30)
#define MINUTE 60e3

enum { WIDTH = 64, HEIGHT = 48, VISITORS = 3, VOICES = 16, ZONES = 4 };
enum { VOICE_OUTLET = 5, VISITS_AN_HOUR = 12, FRAMES_OF_A_VISIT = 240, FRAMES_PER_BALL = 4 };

// A busier moment than any before may still grow an array. A leak of 8 bytes a ball would not fit.
enum { MEMORY_ALLOWANCE = 64 * 1024, WARM_UP_HOURS = 3 };

// In pixels.
typedef struct {
    double x;
    double pace;
    double height;
} Visitor;

static struct {
    t_object *world;
    t_object *trace;
    t_object *voice_outlet;
    t_object *field;
    t_word *pixels;
    Random random;
    int last_ball;
    long departures;
    long notes;
    long open_contacts;
    bool voices[VOICES];
    bool zones[ZONES];
    bool is_out_of_turn;
} wall;

static void hear_outlet(t_object *box, int outlet, t_symbol *selector, int count,
                        const t_atom *atoms) {
    (void)count;
    if (box == wall.world) {
        wall.open_contacts += (selector == gensym("begin")) - (selector == gensym("end"));
        wall.departures += selector == gensym("left");
        wall.is_out_of_turn |= wall.open_contacts < 0;
    } else if (box == wall.voice_outlet) {
        bool *voice = &wall.voices[(int)atom_getfloat(&atoms[0])];
        bool starts = atom_getfloat(&atoms[1]) != 0;
        wall.is_out_of_turn |= *voice == starts;
        wall.notes += starts;
        *voice = starts;
    } else if (box == wall.field && outlet == 0) {
        wall.zones[(int)atom_getfloat(&atoms[0])] =
            atom_getfloat(&atoms[1]) + atom_getfloat(&atoms[2]) + atom_getfloat(&atoms[3]) > 0;
    }
}

// Only the voices are wired, since measuring GAP at every step would take most of the run.
static t_object *create_watch(t_canvas *patch) {
    t_atom words[5];
    SETSYMBOL(&words[0], gensym("collide.watch"));
    SETSYMBOL(&words[1], gensym("wall"));
    SETSYMBOL(&words[2], gensym("ball"));
    SETSYMBOL(&words[3], gensym("-voices"));
    SETFLOAT(&words[4], VOICES);
    t_object *listener = host_create(patch, "list");
    host_connect(patch, host_create_atoms(patch, "obj", 5, words), VOICE_OUTLET, listener, 0);
    return listener;
}

static void build(void) {
    static const char *const set_up[] = {"gravity 0 500",
                                         "ignore * *",
                                         "bounce ball ball 0.3",
                                         "bounce ball blob 0.3",
                                         "bounce ball bowl 0.3",
                                         "friction ball * 0.6 0.1",
                                         "morph blob 1",
                                         "bounds -50 -500 690 500",
                                         "shape bowl 0 320 90 0 line 4 0 -50 -40 -30 0 30 0 50 -40",
                                         NULL};
    t_canvas *patch = host_new_patch(".");
    host_create(patch, "array define picture 3072");
    int size = 0;
    garray_getfloatwords((t_garray *)pd_findbyclass(gensym("picture"), garray_class), &size,
                         &wall.pixels);
    wall.world = host_create(patch, "collide.world wall");
    wall.trace = host_create(patch, "shape.trace 64 48 -area 640 480");
    wall.voice_outlet = create_watch(patch);
    wall.field = host_create(patch, "collide.field wall zone blob -range 50");
    host_connect(patch, wall.trace, 0, wall.world, 0);
    for (const char *const *message = set_up; *message; message++) {
        host_send(wall.world, 0, "%s", *message);
    }
    for (int zone = 0; zone < ZONES; zone++) {
        host_send(wall.world, 0, "shape zone %d %d 400 0 box 120 120", zone, 80 + 160 * zone);
    }
}

static double between(double low, double high) {
    return random_between(&wall.random, low, high);
}

// A trunk, and a waving arm.
static bool covers(Visitor visitor, double wave, double column, double row) {
    double across = column - visitor.x;
    double down = row - (HEIGHT - visitor.height);
    return (fabs(across) < 3 && down > 0) ||
           (fabs(across) < 11 && fabs(down - 6 - wave * fabs(across)) < 1.5);
}

static void show_picture(const Visitor *visitors, int count, int frame) {
    double wave = 0.6 * sin(frame / 5.0);
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
        int row = pixel / WIDTH;
        bool is_covered = false;
        for (int place = 0; place < count; place++) {
            is_covered |= covers(visitors[place], wave, pixel % WIDTH, row);
        }
        wall.pixels[pixel].w_float = (t_float)(0.7 * is_covered + between(0, 0.3));
    }
    host_send(wall.trace, 0, "array picture");
    host_wait(FRAME - 0.01);
}

static void drop_ball(void) {
    int id = ++wall.last_ball;
    host_send(wall.world, 0, "shape ball %d %g 0 0 %s", id, between(220, 420),
              id % 4 ? "circle 6" : "box 12 10");
    host_send(wall.world, 0, "velocity ball %d 0 0", id);
}

// People cross from both sides, so their outlines merge and split. Then the picture is empty.
static void play_visit(void) {
    Visitor visitors[VISITORS];
    int count = 1 + (int)random_below(&wall.random, VISITORS);
    for (int place = 0; place < count; place++) {
        double pace = between(0.2, 0.5);
        visitors[place] = (Visitor){place % 2 * WIDTH, place % 2 ? -pace : pace, between(20, 32)};
    }
    for (int frame = 0; frame < FRAMES_OF_A_VISIT; frame++) {
        for (int place = 0; place < count; place++) {
            visitors[place].x += visitors[place].pace;
        }
        if (frame % FRAMES_PER_BALL == 0) {
            drop_ball();
        }
        show_picture(visitors, count, frame);
    }
    for (int frame = 0; frame < 30; frame++) {
        show_picture(visitors, 0, frame);
    }
}

// The heap sleeps until the next visit. Then the bowl turns over, and all balls should leave.
static void sleep_and_empty_the_bowl(void) {
    host_wait(60 * MINUTE / VISITS_AN_HOUR - 20e3);
    host_send(wall.world, 0, "motor bowl 0 0 0 60");
    host_wait(6e3);
    host_send(wall.world, 0, "fix bowl 0");
    host_send(wall.world, 0, "jump bowl 0 320 90 0");
    host_wait(5e3);
}

static long count_left_on(void) {
    long left_on = wall.open_contacts;
    for (int voice = 0; voice < VOICES; voice++) {
        left_on += wall.voices[voice];
    }
    for (int zone = 0; zone < ZONES; zone++) {
        left_on += wall.zones[zone];
    }
    return left_on;
}

// The library keeps its latest geometries, and outlines differ in size. So that each reading of the
// heap is comparable, they are first replaced by the same small ones.
static void replace_recent_geometries(void) {
    for (int radius = 0; radius < 4096; radius++) {
        host_send(wall.world, 0, "shape filler 0 0 0 0 circle %d", radius);
    }
    host_send(wall.world, 0, "remove filler");
}

// Whatever still lies on the bowl at the end of the hour falls when the bowl is taken away.
static bool play_hour(int hour) {
    for (int visit = 0; visit < VISITS_AN_HOUR; visit++) {
        play_visit();
        sleep_and_empty_the_bowl();
    }
    host_send(wall.world, 0, "jump bowl 0 5000 90");
    host_wait(5e3);
    host_send(wall.world, 0, "jump bowl 0 320 90");
    printf("hour %d: %d balls, %ld have left, %ld notes, %ld left on%s\n", hour, wall.last_ball,
           wall.departures, wall.notes, count_left_on(),
           wall.is_out_of_turn ? ", some out of turn" : "");
    replace_recent_geometries();
    return wall.notes > 0 && wall.departures == wall.last_ball && count_left_on() == 0 &&
           !wall.is_out_of_turn;
}

int host_main(void) {
    soak_listen(hear_outlet);
    build();
    int hours = soak_setting("HOURS", 24);
    return soak_finish(soak_play((Rounds){play_hour, hours, WARM_UP_HOURS, MEMORY_ALLOWANCE}));
}
