// A [collide.world] on a scene of solid bodies, fed by messages, with its events wired to a
// counter.
#include "solid_scene.h"
#include "support/host.h"

enum { WALL_HEADER_ATOMS = 9 };

static struct {
    const SolidScene *scene;
    t_canvas *patch;
    t_object *world;
    t_symbol *body_symbol;
    double next_step; // in milliseconds since the start
    double start;
    size_t events;
    ScenePoint replied;
} player;

static void hear(t_object *box, int outlet, t_symbol *selector, int count, const t_atom *atoms) {
    (void)box;
    (void)outlet;
    (void)count;
    if (selector == player.body_symbol) {
        player.replied = (ScenePoint){atom_getfloat(&atoms[2]), atom_getfloat(&atoms[3])};
    } else {
        player.events++;
    }
}

static void send_wall(void) {
    const SolidScene *scene = player.scene;
    t_atom atoms[WALL_HEADER_ATOMS + 2 * MOST_WALL_POINTS];
    for (int index = 0; index < WALL_HEADER_ATOMS; index++) {
        SETFLOAT(&atoms[index], 0);
    }
    SETSYMBOL(&atoms[0], gensym("shape"));
    SETSYMBOL(&atoms[1], gensym("wall"));
    SETSYMBOL(&atoms[6], gensym(scene->morphs ? "poly" : "line"));
    SETFLOAT(&atoms[7], (t_float)scene->wall_count);
    int count = WALL_HEADER_ATOMS - scene->morphs; // a `poly` has no radius
    for (int index = 0; index < scene->wall_count; index++, count += 2) {
        SETFLOAT(&atoms[count], (t_float)scene->wall[index].x);
        SETFLOAT(&atoms[count + 1], (t_float)scene->wall[index].y);
    }
    host_deliver(&player.world->te_pd, count, atoms);
}

static void restart(void *engine, size_t index) {
    (void)engine;
    SceneBody body = player.scene->bodies[index];
    host_send(player.world, 0, "jump ball %zu %g %g", index, body.position.x, body.position.y);
    host_send(player.world, 0, "velocity ball %zu %g %g", index, body.velocity.x, body.velocity.y);
}

static void *create(const SolidScene *scene) {
    player.scene = scene;
    player.patch = host_new_patch(".");
    player.world = host_create(player.patch, "collide.world bench -rate 0");
    player.body_symbol = gensym("body");
    player.start = clock_getlogicaltime();
    player.next_step = 0;
    host_listen((HostListener){.outlet = hear});
    host_send(player.world, 0, "gravity 0 %g", scene->gravity);
    host_send(player.world, 0, "bounce ball * %g", scene->restitution);
    host_send(player.world, 0, "morph wall %d", scene->morphs);
    if (scene->friction > 0) {
        host_send(player.world, 0, "friction ball * %g %g", scene->friction, scene->rolling);
    }
    send_wall();
    for (size_t index = 0; index < scene->count; index++) {
        if (scene->has_boxes) {
            host_send(player.world, 0, "shape ball %zu 0 0 0 box %g %g", index, 2 * SOLID_RADIUS,
                      2 * SOLID_RADIUS);
        } else {
            host_send(player.world, 0, "shape ball %zu 0 0 0 circle %g", index, SOLID_RADIUS);
        }
        restart(&player, index);
    }
    return &player;
}

// Time passes in whole blocks, so the steps are 1/60 s apart on average.
static void wait_for_step(void *engine) {
    (void)engine;
    player.next_step += 1000 * SOLID_STEP_SECONDS;
    host_wait(player.next_step - clock_gettimesince(player.start));
}

static size_t step(void *engine) {
    (void)engine;
    player.events = 0;
    if (player.scene->morphs) {
        send_wall();
    }
    pd_bang(&player.world->te_pd);
    return player.events;
}

static ScenePoint position(void *engine, size_t index) {
    (void)engine;
    host_send(player.world, 0, "get ball %zu", index);
    return player.replied;
}

static void destroy(void *engine) {
    (void)engine;
    host_close_patch(player.patch);
}

const SolidEngine collide_solids = {create, wait_for_step, step, position, restart, destroy};
