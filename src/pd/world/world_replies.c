#include "pd/world/world_replies.h"

#include "pd/runtime/atom_writer.h"
#include "pd/scene/scene.h"

static void write_body(const NamedWorld *entry, Shape shape, Outbox *outbox, t_outlet *outlet) {
    const World *world = named_world_world(entry);
    Vector position = wrap_for_output(&world_settings(world)->torus, shape.pose.position);
    Velocity velocity = world_velocity(world, shape.key, named_world_now(entry));
    double numbers[] = {position.x,        position.y,        shape.pose.angle,
                        velocity.linear.x, velocity.linear.y, velocity.spin};
    write_keyed(outbox, outlet, "body", shape.key, numbers, COUNT_OF(numbers));
}

bool world_reply_bodies(const NamedWorld *entry, BodyKey selector, Object *object, t_outlet *outlet,
                        Problem *problem) {
    const World *world = named_world_world(entry);
    if (selector.name != ANY_NAME && selector.id != ANY_ID) {
        BodyState state;
        if (!world_find(world, selector, &state)) {
            return FAIL(problem, "there is no body %.80s %d", selector.name, selector.id);
        }
        write_body(entry, state.shape, &object->outbox, outlet);
        return true;
    }
    BodyStates states = {0};
    bool done = world_list(world, (Names){&selector.name, 1}, &states, problem);
    for (size_t index = 0; done && index < states.count; index++) {
        if (key_selects(selector, states.items[index].shape.key)) {
            write_body(entry, states.items[index].shape, &object->outbox, outlet);
        }
    }
    ARRAY_FREE(&states);
    return done;
}

// A long body may have turned until it has too many copies. It is still a part of the scene.
static void write_with_ghosts(Object *object, t_outlet *outlet, Shape shape, const Torus *torus) {
    Problem problem;
    if (!write_wrapped_shape(&object->outbox, outlet, shape, torus, false, &problem)) {
        console_error(&object->console, "dump", problem.text);
        write_shape(&object->outbox, outlet, "shape", shape);
    }
}

bool world_reply_dump(const NamedWorld *entry, Object *object, t_outlet *outlet, Problem *problem) {
    const World *world = named_world_world(entry);
    Torus torus = world_settings(world)->torus;
    Scene scene = {0};
    if (!scene_capture(world, (Names){0}, &scene, problem)) {
        return false;
    }
    outbox_numbers(&object->outbox, outlet, "clear", NULL, 0);
    for (size_t index = 0; index < scene.count && object_flush(object); index++) {
        write_with_ghosts(object, outlet, scene.items[index], &torus);
    }
    scene_free(&scene);
    return true;
}
