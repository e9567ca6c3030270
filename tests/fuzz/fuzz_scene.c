// Any bytes as a scene file. A refusal must name its line, and whatever is accepted must come back
// the same after being written.
#include "core/support/failing_allocation.h"
#include "pd/scene/scene.h"
#include "support/host.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void require(bool holds, const char *what) {
    if (!holds) {
        (void)fprintf(stderr, "fuzz_scene: %s\n", what);
        abort();
    }
}

static bool bodies_equal(SavedBody a, SavedBody b) {
    return key_equal(a.shape.key, b.shape.key) && pose_equal(a.shape.pose, b.shape.pose) &&
           (a.shape.geometry && b.shape.geometry
                ? geometry_equal(a.shape.geometry, b.shape.geometry)
                : a.shape.geometry == b.shape.geometry) &&
           a.kind == b.kind && a.base == b.base && a.box.text == b.box.text &&
           a.box.place == b.box.place;
}

static void check_round_trip(const Scene *scene) {
    char path[64];
    (void)snprintf(path, sizeof path, "build/fuzz/scene-%d.txt", (int)getpid());
    Torus plane = {0};
    Problem problem;
    Scene again = {0};
    require(scene_write(path, &plane, scene, &problem), problem.text);
    require(scene_read(path, &plane, &again, &problem), problem.text);
    require(again.bodies.count == scene->bodies.count, "the number of bodies changed");
    for (size_t index = 0; index < scene->bodies.count; index++) {
        require(bodies_equal(scene->bodies.items[index], again.bodies.items[index]),
                "a body changed");
    }
    scene_free(&again);
    (void)remove(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    ptrdiff_t blocks = allocation_live_count();
    Torus torus = {.size = {size % 2 ? 400 : 0, 0}};
    Problem problem;
    Scene scene = {0};
    if (!scene_parse((const char *)data, size, &torus, &scene, &problem)) {
        require(strncmp(problem.text, "line ", 5) == 0, problem.text);
    } else if (scene.bodies.count > 0) {
        check_round_trip(&scene);
    }
    scene_free(&scene);
    require(allocation_live_count() == blocks, "memory leaked");
    return 0;
}
