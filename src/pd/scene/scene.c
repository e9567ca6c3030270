// Captures a world's bodies as a scene, and checks that names are UTF-8.
#include "pd/scene/scene.h"

#include "core/base/text.h"

const char *const SCENE_MARKS[] = {[RECORD_DRAWN] = "drawn",
                                   [RECORD_SENT] = "sent",
                                   [RECORD_CHANGED] = "changed",
                                   [RECORD_ADDED] = "added",
                                   [RECORD_DELETED] = "deleted"};

bool scene_add(Scene *scene, SavedBody body) {
    if (!ARRAY_PUSH(&scene->bodies, body)) {
        return false;
    }
    geometry_retain(body.shape.geometry);
    return true;
}

bool scene_capture(const World *world, Names names, Scene *scene, Problem *problem) {
    BodyStates states = {0};
    bool done =
        world_list(world, names, &states, problem) &&
        (ARRAY_RESERVE(&scene->bodies, scene->bodies.count + states.count) || FAIL_MEMORY(problem));
    for (size_t index = 0; done && index < states.count; index++) {
        done = scene_add(scene, (SavedBody){.shape = states.items[index].shape}) ||
               FAIL_MEMORY(problem);
    }
    ARRAY_FREE(&states);
    return done;
}

static void clear_scene(Scene *scene) {
    for (size_t index = 0; index < scene->bodies.count; index++) {
        geometry_release(scene->bodies.items[index].shape.geometry);
    }
    scene->bodies.count = 0;
}

void scene_free(Scene *scene) {
    clear_scene(scene);
    ARRAY_FREE(&scene->bodies);
}

void scene_text_clear(SceneText *text) {
    clear_scene(&text->scene);
    text->bytes.count = 0;
    text->starts.count = 0;
}

void scene_text_free(SceneText *text) {
    scene_free(&text->scene);
    ARRAY_FREE(&text->bytes);
    ARRAY_FREE(&text->starts);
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
