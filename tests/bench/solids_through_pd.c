// A [collide.world] on a scene of solid bodies, fed by messages, with its outlets wired to a
// counter.
#include "bench.h"
#include "solid_scene.h"
#include "support/host.h"

#include "core/world/world_internal.h"
#include "pd/world/collide_world.h"

enum { HEADER_ATOMS = 7 };

static struct {
    const SolidScene *scene;
    t_canvas *patch;
    t_object *world;
    t_symbol *body_symbol;
    t_clock *clock;
    int step;
    bool has_stepped;
    size_t events;
    BodyMotion reply;
} player;

static const char *name(void) {
    return "collide";
}

static void hear(t_object *box, int outlet, t_symbol *selector, int count, const t_atom *atoms) {
    (void)box;
    (void)outlet;
    (void)count;
    if (selector == player.body_symbol) {
        player.reply = (BodyMotion){{atom_getfloat(&atoms[2]), atom_getfloat(&atoms[3])},
                                    {atom_getfloat(&atoms[5]), atom_getfloat(&atoms[6])}};
    } else {
        player.events++;
    }
}

// Sends `SELECTOR GROUP ID` and some numbers. It parses no text, as a running patch would not.
static void send_numbers(const char *selector, const char *group, int id, int count,
                         const double *numbers) {
    t_atom atoms[HEADER_ATOMS];
    SETSYMBOL(&atoms[0], gensym(group));
    SETFLOAT(&atoms[1], id);
    for (int index = 0; index < count; index++) {
        SETFLOAT(&atoms[2 + index], numbers[index]);
    }
    pd_typedmess(&player.world->te_pd, gensym(selector), 2 + count, atoms);
}

static void send_shape(const char *group, int id, const SceneBody *body) {
    if (*body->figure->text) {
        host_send(player.world, 0, "shape %s %d %.9g %.9g 0 %s", group, id, body->position.x,
                  body->position.y, body->figure->text);
        return;
    }
    const Piece *outline = &body->figure->outline;
    t_atom atoms[HEADER_ATOMS + 2 * MOST_POINTS];
    SETSYMBOL(&atoms[0], gensym(group));
    SETFLOAT(&atoms[1], id);
    SETFLOAT(&atoms[2], body->position.x);
    SETFLOAT(&atoms[3], body->position.y);
    SETFLOAT(&atoms[4], 0);
    SETSYMBOL(&atoms[5], gensym("poly"));
    SETFLOAT(&atoms[6], outline->count);
    for (int index = 0; index < outline->count; index++) {
        SETFLOAT(&atoms[HEADER_ATOMS + 2 * index], outline->points[index].x);
        SETFLOAT(&atoms[HEADER_ATOMS + 2 * index + 1], outline->points[index].y);
    }
    pd_typedmess(&player.world->te_pd, gensym("shape"), HEADER_ATOMS + 2 * outline->count, atoms);
}

static void restart(int index) {
    SceneBody body = player.scene->bodies[index];
    send_numbers("jump", "ball", index, 2, (double[]){body.position.x, body.position.y});
    send_numbers("velocity", "ball", index, 2, (double[]){body.velocity.x, body.velocity.y});
}

static void hang(int index) {
    Vector place = player.scene->bodies[index].position;
    Vector anchor = chain_anchor(player.scene, index);
    if (index % player.scene->chain_length) {
        host_send(player.world, 0, "rod ball %d %g %g %g %g ball %d", index, place.x, place.y,
                  anchor.x, anchor.y, index - 1);
    } else {
        host_send(player.world, 0, "rod ball %d %g %g %g %g", index, place.x, place.y, anchor.x,
                  anchor.y);
    }
}

static void on_clock(void *unused) {
    (void)unused;
    const SolidScene *scene = player.scene;
    if (scene->reshape) {
        send_shape("wall", 0, &scene->walls[0]);
    }
    for (int index = 0; scene->steer && index < scene->wall_count; index++) {
        Pose pose = scene->steer(&scene->walls[index], step_end(player.step));
        send_numbers("pos", "wall", index, 3,
                     (double[]){pose.position.x, pose.position.y, pose.angle});
    }
    pd_bang(&player.world->te_pd);
    player.has_stepped = true;
}

static void send_rules(const SolidScene *scene) {
    host_send(player.world, 0, "gravity 0 %g", scene->gravity);
    host_send(player.world, 0, "bounce ball * %g", scene->restitution);
    host_send(player.world, 0, "ignore wall wall");
    host_send(player.world, 0, "morph wall %d", scene->reshape != NULL);
    if (scene->friction > 0) {
        host_send(player.world, 0, "friction ball * %g %g", scene->friction, scene->rolling);
    }
    if (scene->torus > 0) {
        host_send(player.world, 0, "wrap %g %g", scene->torus, scene->torus);
    }
}

static void create(const SolidScene *scene) {
    // Each play starts at the same logical time, so that its steps round alike and it repeats.
    pd_this->pd_systime = 0;
    player.scene = scene;
    player.patch = host_new_patch(".");
    player.world = host_create(player.patch, "collide.world bench -rate 0");
    player.body_symbol = gensym("body");
    player.clock = clock_new(NULL, (t_method)on_clock);
    host_listen((HostListener){.outlet = hear, .console = echo_console});
    const char *lanes = getenv("LANES");
    if (lanes) {
        ((WorldObject *)player.world)->world->simulation.kernel =
            solver_kernel((int)strtol(lanes, NULL, 10));
    }
    send_rules(scene);
    for (int index = 0; index < scene->wall_count; index++) {
        send_shape("wall", index, &scene->walls[index]);
    }
    if (scene->wall_spin != 0) {
        host_send(player.world, 0, "motor wall * 0 0 %.9g", scene->wall_spin);
    }
    for (int index = 0; index < scene->count; index++) {
        send_shape("ball", index, &scene->bodies[index]);
        restart(index);
        if (scene->chain_length) {
            hang(index);
        }
    }
}

// A clock puts the step at its exact moment, inside a block. Pd's idle blocks are timed too.
static size_t step(int number) {
    player.step = number;
    player.events = 0;
    player.has_stepped = false;
    clock_delay(player.clock, 1000 * step_end(number) - clock_gettimesince(0));
    while (!player.has_stepped) {
        host_tick();
    }
    return player.events;
}

static BodyMotion motion(int index) {
    send_numbers("get", "ball", index, 0, NULL);
    return player.reply;
}

static void set_velocities(Vector velocity) {
    host_send(player.world, 0, "velocity ball * %g %g", velocity.x, velocity.y);
}

static void destroy(void) {
    clock_free(player.clock);
    host_close_patch(player.patch);
}

DynamicsWork collide_solids_work(void) {
    return world_dynamics_work(((WorldObject *)player.world)->world);
}

const SolidEngine collide_solids = {name, create, step, motion, set_velocities, restart, destroy};
