#include "solid_examples.h"

#include "bench.h"
#include "support/host.h"

#include "pd/world/collide_world.h"

#include <g_canvas.h>
#include <stdio.h>

// The heaps gather for a while, and are then thrown at intervals, to the left and right in turn.
enum { GATHERING_ROUNDS = 50, ROUND_MILLISECONDS = 200, THROWS = 4, BLOCKS_PER_THROW = 1000 };

typedef struct {
    const char *file;
    const char *group;
    const char *mouse; // This is repeated at `mouse_point` while the heap gathers. It may be NULL.
    Vector mouse_point;
} Example;

typedef struct {
    size_t bodies;
    double load;        // the share of a core
    double worst_block; // in milliseconds
} Cost;

static const Example examples[] = {
    {"marble-run.pd", "marble", "down", {300, 20}},
    {"shaker.pd", "*", NULL, {0, 0}},
    {"shadow-wall.pd", "ball", "drag", {280, 100}},
};

static WorldObject *find_world(t_canvas *patch) {
    for (t_gobj *box = patch ? patch->gl_list : NULL; box; box = box->g_next) {
        if (gensym(class_getname(box->g_pd)) == gensym("collide.world")) {
            return (WorldObject *)box;
        }
    }
    return NULL;
}

static void gather_heap(t_canvas *patch, const Example *example) {
    t_pd *mouse = canvas_realizedollar(patch, gensym("$0-mouse"))->s_thing;
    for (int round = 0; round < GATHERING_ROUNDS; round++) {
        if (example->mouse) {
            pd_vmess(mouse, gensym(example->mouse), "fff", 0., example->mouse_point.x,
                     example->mouse_point.y);
        }
        host_wait(ROUND_MILLISECONDS);
    }
}

static Cost throw_heap(WorldObject *world, const char *group) {
    Cost cost = {.bodies = world_body_count(world->world)};
    for (int block = 0; block < THROWS * BLOCKS_PER_THROW; block++) {
        double start = stopwatch_start();
        if (block % BLOCKS_PER_THROW == 0) {
            host_send((t_object *)world, 0, "push %s * %d -5000", group,
                      block / BLOCKS_PER_THROW % 2 ? -1500 : 1500);
        }
        host_tick();
        double seconds = stopwatch_seconds(start);
        cost.load += seconds * HOST_SAMPLE_RATE / HOST_BLOCK / (THROWS * BLOCKS_PER_THROW);
        cost.worst_block = greater(cost.worst_block, 1000 * seconds);
    }
    return cost;
}

static bool time_example(const Example *example, int plays) {
    Cost least = {0, INFINITY, INFINITY};
    for (int play = 0; play < plays; play++) {
        t_canvas *patch = host_open_patch("examples", example->file);
        WorldObject *world = find_world(patch);
        if (!world) {
            (void)fprintf(stderr, "%s has no world\n", example->file);
            return false;
        }
        host_set_dsp(true);
        gather_heap(patch, example);
        Cost cost = throw_heap(world, example->group);
        host_set_dsp(false);
        host_close_patch(patch);
        least = (Cost){cost.bodies, lesser(least.load, cost.load),
                       lesser(least.worst_block, cost.worst_block)};
    }
    printf("| `%s` | %zu | %.1f%% | %.2f ms |\n", example->file, least.bodies, 100 * least.load,
           least.worst_block);
    return true;
}

bool time_examples(int plays) {
    const char *heading = "\n| Example | Bodies | Share of a core | The worst block |\n"
                          "| --- | --- | --- | --- |\n";
    bool succeeded = true;
    for (size_t index = 0; index < COUNT_OF(examples); index++) {
        if (is_wanted(examples[index].file)) {
            (void)fputs(heading, stdout);
            heading = "";
            succeeded &= time_example(&examples[index], plays);
        }
    }
    return succeeded;
}
