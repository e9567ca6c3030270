// Our engine: a [collide.world] in a patch, fed by messages, with its events wired to a counter.
#include "support/host.h"
#include "workload.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHAPE_ATOMS = 8, POS_ATOMS = 5 };

typedef struct {
    const Workload *workload;
    t_canvas *patch;
    t_object *world;
    t_word *arrays[3];
    t_atom poses_message[4];
    t_atom *messages; // one `shape` for each body; its first atoms are a `pos`
    size_t step;
} Patch;

static t_symbol *begin_symbol;
static size_t begin_count;

static void count_begins(t_object *box, int outlet, t_symbol *selector, int count,
                         const t_atom *atoms) {
    (void)box;
    (void)outlet;
    (void)count;
    (void)atoms;
    begin_count += selector == begin_symbol;
}

static void write_messages(Patch *patch, const BodyPose *poses) {
    const Workload *workload = patch->workload;
    for (size_t body = 0; body < workload->count; body++) {
        BodyKind kind = workload_kind(workload, body);
        if (workload->feed == BY_SHAPE) {
            kind.width = 40 + 10 * cosf((float)patch->step * STEP_MILLISECONDS / 200 + (float)body);
            kind.height = 800 / kind.width;
        }
        t_atom *atoms = &patch->messages[body * SHAPE_ATOMS];
        SETSYMBOL(&atoms[0], gensym("body"));
        SETFLOAT(&atoms[1], (t_float)body);
        SETFLOAT(&atoms[2], poses[body].x);
        SETFLOAT(&atoms[3], poses[body].y);
        SETFLOAT(&atoms[4], poses[body].angle);
        SETSYMBOL(&atoms[5], gensym(workload->has_circles ? "circle" : "box"));
        // A circle of the boxes' area.
        SETFLOAT(&atoms[6], workload->has_circles ? 16 : kind.width);
        SETFLOAT(&atoms[7], kind.height);
    }
}

static void send_each(const Patch *patch, t_symbol *selector, int atom_count) {
    for (size_t body = 0; body < patch->workload->count; body++) {
        pd_typedmess(&patch->world->te_pd, selector, atom_count,
                     &patch->messages[body * SHAPE_ATOMS]);
    }
}

static void make_arrays(Patch *patch) {
    const char *names[] = {"xs", "ys", "angles"};
    SETSYMBOL(&patch->poses_message[0], gensym("body"));
    for (int array = 0; array < 3; array++) {
        char text[64];
        (void)snprintf(text, sizeof text, "array define %s %zu", names[array],
                       patch->workload->count);
        host_create(patch->patch, text);
        int size = 0;
        garray_getfloatwords((t_garray *)pd_findbyclass(gensym(names[array]), garray_class), &size,
                             &patch->arrays[array]);
        SETSYMBOL(&patch->poses_message[1 + array], gensym(names[array]));
    }
}

static void *create(const Workload *workload, const BodyPose *poses) {
    Patch *patch = allocate_zeroed(1, sizeof *patch);
    patch->workload = workload;
    patch->patch = host_new_patch(".");
    patch->messages = allocate_zeroed(workload->count * SHAPE_ATOMS, sizeof(t_atom));
    patch->world = host_create(patch->patch, "collide.world bench -rate 0");
    if (workload->wraps) {
        host_send(patch->world, 0, "wrap %g %g", workload_side(workload), workload_side(workload));
    }
    host_send(patch->world, 0, "sweep %d", workload->sweeps);
    make_arrays(patch);
    write_messages(patch, poses);
    send_each(patch, gensym("shape"), SHAPE_ATOMS - workload->has_circles);
    begin_symbol = gensym("begin");
    host_listen((HostListener){.outlet = count_begins});
    return patch;
}

// What the rest of a patch would have done since the last step.
static void prepare(void *engine, const BodyPose *poses) {
    Patch *patch = engine;
    if (patch->workload->feed == ONLY_STORING) {
        pd_bang(&patch->world->te_pd);
    }
    host_wait(STEP_MILLISECONDS);
    patch->step++;
    if (patch->workload->feed == BY_POS || patch->workload->feed == BY_SHAPE) {
        write_messages(patch, poses);
        return;
    }
    for (size_t body = 0; body < patch->workload->count; body++) {
        patch->arrays[0][body].w_float = poses[body].x;
        patch->arrays[1][body].w_float = poses[body].y;
        patch->arrays[2][body].w_float = poses[body].angle;
    }
}

static size_t step(void *engine, const BodyPose *poses) {
    (void)poses;
    Patch *patch = engine;
    begin_count = 0;
    if (patch->workload->feed == BY_POS) {
        send_each(patch, gensym("pos"), POS_ATOMS);
    } else if (patch->workload->feed == BY_SHAPE) {
        send_each(patch, gensym("shape"), SHAPE_ATOMS);
    } else {
        pd_typedmess(&patch->world->te_pd, gensym("poses"), 4, patch->poses_message);
    }
    if (patch->workload->feed != ONLY_STORING) {
        pd_bang(&patch->world->te_pd);
    }
    return begin_count;
}

static void destroy(void *engine) {
    Patch *patch = engine;
    host_close_patch(patch->patch);
    free(patch->messages);
    free(patch);
}

const Engine collide_engine = {"collide", create, prepare, step, destroy};
