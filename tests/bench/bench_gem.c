// The time that [shape.gem] takes for a frame of moving bodies, up to the messages that it sends to
// GEM. There is no window, so neither GEM's own work nor the graphics driver's is counted.
#include "bench.h"
#include "support/host.h"

#include <math.h>
#include <stdio.h>

enum { WARM_UP_FRAMES = 5, FRAMES = 300, WIDTH = 1920, HEIGHT = 1080 };

typedef struct {
    const char *name;
    int count;
    const char *geometry; // Its one number is a size.
    const char *message;  // It is sent to the picture, unless it is NULL.
    bool is_mixed;        // Each body has a size of its own, and two groups take turns.
    bool is_sent;         // The shapes come by message, and not from a world.
} Scene;

static const Scene SCENES[] = {
    {"300 circles", 300, .geometry = "circle %g"},
    {"3,000 circles", 3000, .geometry = "circle %g"},
    {"3,000 boxes", 3000, .geometry = "box %g 8"},
    {"3,000 circles by message", 3000, .geometry = "circle %g", .is_sent = true},
    {"3,000 circles, keystoned", 3000, .geometry = "circle %g",
     .message = "corners 0.1 0 1 0.1 0.9 1 0 0.9"},
    {"3,000 circles, mixed, layers", 3000, .geometry = "circle %g", .message = "layer a 1",
     .is_mixed = true},
    {"3,000 ellipses, mixed", 3000, .geometry = "ellipse %g 12", .is_mixed = true},
    {"3,000 triangles", 3000, .geometry = "poly 3 0 0 %g 0 0 9"},
    {"300 with each", 300, .geometry = "box %g 8", .message = "each * 1"},
    {"3,000 with each", 3000, .geometry = "box %g 8", .message = "each * 1"},
    {"20,000 circles", 20000, .geometry = "circle %g"},
};

// Each body swings on a Lissajous curve of its own, so contacts begin and end in every frame.
static void move_bodies(const Scene *scene, t_object *holder, int frame) {
    for (int body = 0; body < scene->count; body++) {
        char geometry[64];
        double size = scene->is_mixed ? 4 + 4.0 * body / scene->count : 6;
        (void)snprintf(geometry, sizeof geometry, scene->geometry, size);
        host_send(holder, 0, "shape %s %d %g %g %d %s", scene->is_mixed && body % 2 ? "b" : "a",
                  body, WIDTH * (0.5 + 0.5 * sin(1.7 * body + 0.004 * frame)),
                  HEIGHT * (0.5 + 0.5 * sin(2.9 * body + 0.007 * frame)), body + frame, geometry);
    }
}

static double time_frame(t_object *picture) {
    double start = stopwatch_start();
    host_send(picture, 1, "backdrop");
    host_send(picture, 1, "frame %d %d", WIDTH, HEIGHT);
    host_send(picture, 1, "scene");
    host_send(picture, 1, "overlay");
    return 1000 * stopwatch_seconds(start);
}

static void run_scene(const Scene *scene) {
    t_canvas *patch = host_new_patch(".");
    host_create(patch, "array define $0-position");
    host_create(patch, "array define $0-texture");
    host_create(patch, "array define $0-normal");
    host_create(patch, "array define $0-color");
    t_object *world = host_create(patch, "collide.world bench -rate 0");
    t_object *picture = host_create(patch, "shape.gem.feed");
    host_send(picture, 0, "area %d %d", WIDTH, HEIGHT);
    host_send(picture, 0, scene->is_sent ? "world" : "world bench");
    if (scene->message) {
        host_send(picture, 0, "%s", scene->message);
    }
    double total = 0;
    double worst = 0;
    int frames = scene->count > 3000 ? FRAMES / 10 : FRAMES;
    for (int frame = -WARM_UP_FRAMES; frame < frames; frame++) {
        host_wait(1000.0 / 60);
        move_bodies(scene, scene->is_sent ? picture : world, frame);
        host_send(world, 0, "bang");
        double time = time_frame(picture);
        total += frame >= 0 ? time : 0;
        worst = frame >= 0 ? fmax(worst, time) : 0;
    }
    printf("%-30s %8.3f %8.3f\n", scene->name, total / frames, worst);
    host_close_patch(patch);
}

bool bench_run(void) {
    printf("\n%-30s %8s %8s\n", "A frame of [shape.gem], in ms", "mean", "worst");
    for (size_t index = 0; index < sizeof SCENES / sizeof *SCENES; index++) {
        if (is_wanted(SCENES[index].name)) {
            run_scene(&SCENES[index]);
        }
    }
    return true;
}
