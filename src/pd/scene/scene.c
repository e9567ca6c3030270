// Captures a world's bodies as a scene, and checks that names are UTF-8.
#include "pd/scene/scene.h"

#include "core/base/text.h"

bool scene_capture(const World *world, Names names, Scene *scene, Problem *problem) {
    BodyStates states = {0};
    bool done = world_list(world, names, &states, problem) &&
                (ARRAY_RESERVE(scene, states.count) || FAIL_MEMORY(problem));
    for (size_t index = 0; done && index < states.count; index++) {
        geometry_retain(states.items[index].shape.geometry);
        ARRAY_APPEND(scene, states.items[index].shape);
    }
    ARRAY_FREE(&states);
    return done;
}

void scene_free(Scene *scene) {
    for (size_t index = 0; index < scene->count; index++) {
        geometry_release(scene->items[index].geometry);
    }
    ARRAY_FREE(scene);
}

bool scene_name_is_valid(const char *name) {
    int expected = 0; // continuation bytes still to come
    for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++) {
        bool continues = utf8_is_continuation((char)*byte);
        if (continues != (expected > 0) || *byte > 0xF4) {
            return false;
        }
        expected = continues ? expected - 1 : (*byte >= 0xC0) + (*byte >= 0xE0) + (*byte >= 0xF0);
    }
    return expected == 0;
}
