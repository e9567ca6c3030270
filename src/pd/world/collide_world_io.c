// Writes and reads the scene files of [collide.world], and answers `get`, `status` and `dump`.

#include "pd/runtime/atom_reader.h"
#include "pd/runtime/atom_writer.h"
#include "pd/scene/atomic_file.h"
#include "pd/scene/file_name.h"
#include "pd/world/body_intake.h"
#include "pd/world/collide_world.h"
#include "pd/world/saved_objects.h"

// A misspelt name must not replace a good file with an empty one.
static bool check_groups(const World *world, Names groups, Problem *problem) {
    for (size_t index = 0; index < groups.count; index++) {
        const char *name = groups.names[index];
        if (name != ANY_NAME && world_group(world, name).revision == 0) {
            return FAIL(problem,
                        "the world has never had a body named '%.80s', so nothing is written",
                        name);
        }
    }
    return true;
}

#define BACKUP_SUFFIX ".collide-old"

// Keeps what a scene with no bodies is about to replace. A world that has never had a body, as when
// its `read` failed or has not come yet, may not replace it at all.
static bool keep_old_contents(WorldObject *self, const FileName *name, Problem *problem) {
    Bytes old = {0};
    Problem cause;
    bool has_contents = file_read_all(name->whole, &old, &cause) && old.count > 0;
    char backup[sizeof name->whole + sizeof BACKUP_SUFFIX];
    (void)snprintf(backup, sizeof backup, "%s" BACKUP_SUFFIX, name->whole);
    bool done =
        !has_contents ||
        ((world_group(self->world, ANY_NAME).revision != 0 ||
          FAIL(problem, "the world has never had a body, so the file is not replaced")) &&
         (file_replace_with_bytes(backup, &old, &cause) || refuse_file(name, &cause, problem)));
    ARRAY_FREE(&old);
    bool is_quiet = !done || !has_contents;
    console_warn_once(
        &self->object.console, &is_quiet,
        "write: there are no bodies to save, so what %.200s held is now in %.200s" BACKUP_SUFFIX,
        name->as_given, name->as_given);
    return done;
}

// Leaves out the transient bodies, and refuses named groups that have no others.
static bool capture_lasting(const NamedWorld *named, Names groups, Scene *scene, Problem *problem) {
    BodyStates states = {0};
    bool done = world_list(named_world_world(named), groups, &states, problem);
    for (size_t index = 0; done && index < states.count; index++) {
        Shape shape = states.items[index].shape;
        SavedBody body = {.shape = shape, .box = saved_objects_identify(named, shape.key)};
        scene->version = body.box.text != 0 ? SCENE_VERSION : scene->version;
        done = named_world_origin(named, shape.key) == ORIGIN_TRANSIENT || scene_add(scene, body) ||
               FAIL_MEMORY(problem);
    }
    if (done && groups.count > 0 && states.count > 0 && scene->bodies.count == 0) {
        done = FAIL(problem, "the bodies of a tracker, a camera or an emitter are never saved");
    }
    ARRAY_FREE(&states);
    return done;
}

bool world_on_write(void *object, Reader *reader) {
    WorldObject *self = object;
    FileName name;
    NameList groups = {0};
    Scene scene = {0};
    Problem cause;
    bool done = read_file_name(reader, self->patch, &name) && read_name_list(reader, &groups) &&
                check_groups(self->world, names_of(&groups), reader->problem) &&
                capture_lasting(self->named, names_of(&groups), &scene, reader->problem) &&
                (scene.bodies.count > 0 || keep_old_contents(self, &name, reader->problem)) &&
                (scene_write(name.whole, &world_settings(self->world)->torus, &scene, &cause) ||
                 refuse_file(&name, &cause, reader->problem));
    scene_free(&scene);
    ARRAY_FREE(&groups);
    return done;
}

static bool has_shapes(const Scene *scene) {
    for (size_t index = 0; index < scene->bodies.count; index++) {
        if (scene->bodies.items[index].shape.geometry) {
            return true;
        }
    }
    return false;
}

bool world_on_read(void *object, Reader *reader) {
    WorldObject *self = object;
    FileName name;
    if (!read_file_name(reader, self->patch, &name) || !read_end(reader)) {
        return false;
    }
    Scene scene = {0};
    Problem cause;
    bool done = scene_read(name.whole, &world_settings(self->world)->torus, &scene, &cause);
    if (done && !has_shapes(&scene)) {
        bool warned = false;
        console_warn_once(&self->object.console, &warned, "read: %s holds no bodies",
                          name.as_given);
    } else if (done) {
        done = named_world_take_scene(self->named, &scene, &cause);
    }
    scene_free(&scene);
    return done || refuse_file(&name, &cause, reader->problem);
}

static void write_body(const NamedWorld *named, Shape shape, Outbox *outbox, t_outlet *outlet) {
    const World *world = named_world_world(named);
    Vector position = wrap_for_output(&world_settings(world)->torus, shape.pose.position);
    Velocity velocity = world_velocity(world, shape.key, named_world_now(named));
    double numbers[] = {position.x,        position.y,        shape.pose.angle,
                        velocity.linear.x, velocity.linear.y, velocity.spin};
    write_keyed(outbox, outlet, "body", shape.key, numbers, COUNT_OF(numbers));
}

bool world_on_get(void *object, Reader *reader) {
    WorldObject *self = object;
    BodyKey selector;
    if (!read_selector(reader, &selector) || !read_end(reader)) {
        return false;
    }
    if (selector.name != ANY_NAME && selector.id != ANY_ID) {
        BodyState state;
        if (!world_find(self->world, selector, &state)) {
            return FAIL(reader->problem, "there is no body %.80s %d", selector.name, selector.id);
        }
        write_body(self->named, state.shape, &self->object.outbox, self->events);
        return true;
    }
    BodyStates states = {0};
    bool done = world_list(self->world, (Names){&selector.name, 1}, &states, reader->problem);
    for (size_t index = 0; done && index < states.count; index++) {
        if (key_selects(selector, states.items[index].shape.key)) {
            write_body(self->named, states.items[index].shape, &self->object.outbox, self->events);
        }
    }
    ARRAY_FREE(&states);
    return done;
}

// A long body may have turned until it needs too many ghosts. It is then sent without them.
static void write_with_ghosts(Object *object, t_outlet *outlet, Shape shape, const Torus *torus) {
    Problem problem;
    if (!write_wrapped_shape(&object->outbox, outlet, shape, torus, false, &problem)) {
        console_error(&object->console, "dump", problem.text);
        write_shape(&object->outbox, outlet, "shape", shape);
    }
}

bool world_on_dump(void *object, Reader *reader) {
    WorldObject *self = object;
    Torus torus = world_settings(self->world)->torus;
    Scene scene = {0};
    if (!read_end(reader) || !scene_capture(self->world, (Names){0}, &scene, reader->problem)) {
        return false;
    }
    outbox_numbers(&self->object.outbox, self->shapes, "clear", NULL, 0);
    for (size_t index = 0; index < scene.bodies.count && object_flush(&self->object); index++) {
        write_with_ghosts(&self->object, self->shapes, scene.bodies.items[index].shape, &torus);
    }
    scene_free(&scene);
    return true;
}

bool world_on_status(void *object, Reader *reader) {
    WorldObject *self = object;
    if (!read_end(reader)) {
        return false;
    }
    double counts[] = {(double)world_body_count(self->world),
                       (double)world_contact_count(self->world)};
    outbox_numbers(&self->object.outbox, self->events, "status", counts, COUNT_OF(counts));
    return true;
}
