#include "solid_scene.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { TEXT_ROOM = 65536 };

typedef struct {
    Arena *arena;
    char *rest;
    Problem problem;
} Message;

static const char *take_word(Message *message) {
    char *word = message->rest + strspn(message->rest, " ");
    char *end = word + strcspn(word, " ");
    message->rest = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

static const char *take_name(Message *message) {
    const char *word = take_word(message);
    for (int name = 0; name < NAME_COUNT; name++) {
        if (strcmp(word, arena_names[name]) == 0) {
            return arena_names[name];
        }
    }
    return ANY_NAME;
}

// A number that is left out is 0.
static double take_number(Message *message) {
    return strtod(take_word(message), NULL);
}

static BodyKey take_key(Message *message) {
    const char *name = take_name(message);
    const char *id = take_word(message);
    return (BodyKey){name, id[0] == '*' ? ANY_ID : (int32_t)strtol(id, NULL, 10)};
}

static bool is(const char *verb, const char *word) {
    return strcmp(verb, word) == 0;
}

static bool is_among(const char *verb, const char *words) {
    char spaced[32];
    (void)snprintf(spaced, sizeof spaced, " %s ", verb);
    return strstr(words, spaced);
}

static bool has_more(const Message *message) {
    return message->rest[strspn(message->rest, " ")] != '\0';
}

static Vector take_two_numbers(Message *message) {
    double x = take_number(message);
    return (Vector){x, take_number(message)};
}

static Vector take_vector(Message *message) {
    return vector_scale(take_two_numbers(message), message->arena->unit);
}

static Pose take_pose(Message *message) {
    Vector position = take_vector(message);
    return (Pose){position, take_number(message)};
}

static void put_scaled(Arena *arena, BodyKey key, Pose pose, const char *geometry) {
    static char text[TEXT_ROOM];
    if (arena->unit != 1) {
        (void)snprintf(text, sizeof text, "map %.17g 0 0 %.17g 0 0 %s", arena->unit, arena->unit,
                       geometry);
    }
    arena_put(arena, key, pose, arena->unit != 1 ? text : geometry);
}

// `grasp`, `pull` and `throw` do what [collide.drag -throw] does.
static bool send_to_hand(Message *message, const char *verb) {
    Arena *arena = message->arena;
    BodyKey key = take_key(message);
    if (is(verb, "pull")) {
        world_pull(arena->world, key, take_vector(message), arena->now);
    } else if (is(verb, "throw")) {
        world_throw(arena->world, key, arena->now);
    } else {
        Vector point = has_more(message) ? take_vector(message) : arena_pose(arena, key).position;
        return world_grasp(arena->world, key, point, arena->now, &message->problem);
    }
    return true;
}

static bool send_to_body(Message *message, const char *verb) {
    Arena *arena = message->arena;
    BodyKey key = take_key(message);
    Pose pose = take_pose(message);
    Velocity velocity = {pose.position, pose.angle};
    if (is(verb, "shape")) {
        put_scaled(arena, key, pose, message->rest);
    } else if (is(verb, "pos")) {
        arena_move(arena, key, pose);
    } else if (is(verb, "velocity")) {
        arena_launch(arena, key, velocity);
    } else if (is(verb, "jump")) {
        world_jump(arena->world, key);
    } else if (is(verb, "remove")) {
        world_remove(arena->world, key, arena->now);
    } else if (is(verb, "fix")) {
        return world_set_velocity(arena->world, key, NULL, arena->now, &message->problem);
    } else if (is(verb, "push")) {
        return world_push(arena->world, key, velocity, arena->now, &message->problem);
    } else if (is(verb, "unjoin")) {
        return world_unjoin(arena->world, key, NULL, &message->problem);
    } else {
        return is(verb, "motor") &&
               world_set_motor(arena->world, key, velocity, arena->now, &message->problem);
    }
    return true;
}

static bool send_joint(Message *message, const char *verb) {
    JointSpec spec = {.kind = is(verb, "pin")    ? JOINT_PIN
                              : is(verb, "rod")  ? JOINT_ROD
                              : is(verb, "rope") ? JOINT_ROPE
                                                 : JOINT_SPRING};
    spec.a = take_key(message);
    spec.anchor_a = take_vector(message);
    spec.anchor_b = spec.kind == JOINT_PIN ? spec.anchor_a : take_vector(message);
    if (spec.kind == JOINT_SPRING) {
        spec.hertz = take_number(message);
        spec.damping = take_number(message);
    }
    if (has_more(message)) {
        spec.b = take_key(message);
    }
    return world_add_joint(message->arena->world, &spec, message->arena->now, &message->problem);
}

static bool send_to_pair(Message *message, const char *verb) {
    World *world = message->arena->world;
    const char *a = take_name(message);
    const char *b = take_name(message);
    bool is_on = has_more(message);
    Vector numbers = take_two_numbers(message);
    if (is(verb, "friction")) {
        return world_set_friction(world, a, b, is_on ? &(Friction){numbers.x, numbers.y} : NULL,
                                  &message->problem);
    }
    if (is_among(verb, " attract orbit wind ")) {
        double unit = message->arena->unit;
        numbers = vector_scale(numbers, is(verb, "orbit") ? unit * unit * unit : unit);
        Force force = {
            is(verb, "orbit") ? FORCE_ORBIT : FORCE_ATTRACT, numbers.x, numbers.y, {0, 0}};
        force = is(verb, "wind") ? (Force){FORCE_WIND, take_number(message), 0, numbers} : force;
        return world_set_force(world, a, b, force, is_on, &message->problem);
    }
    PairResponse response = is(verb, "bounce")   ? RESPONSE_BOUNCE
                            : is(verb, "ignore") ? RESPONSE_IGNORE
                                                 : RESPONSE_REPORT;
    return world_set_rule(world, a, b, response, numbers.x, message->arena->now, &message->problem);
}

static bool send_to_group(Message *message, const char *verb) {
    World *world = message->arena->world;
    Problem *problem = &message->problem;
    const char *name = take_name(message);
    Vector numbers = take_two_numbers(message);
    double speed = numbers.x * message->arena->unit;
    return is(verb, "damping")    ? world_set_damping(world, name, numbers.x, numbers.y, problem)
           : is(verb, "morph")    ? world_set_morph(world, name, numbers.x != 0, problem)
           : is(verb, "upright")  ? world_set_upright(world, name, numbers.x != 0, problem)
           : is(verb, "density")  ? world_set_density(world, name, numbers.x, problem)
           : is(verb, "conveyor") ? world_set_conveyor(world, name, speed, problem)
           : is(verb, "timeout")
               ? world_set_timeout(world, name, numbers.x, message->arena->now, problem)
           : is(verb, "free")
               ? world_set_free(world, name, numbers.x != 0, message->arena->now, problem)
               : world_set_speed_limit(world, name, speed, problem);
}

static bool send_to_world(Message *message, const char *verb) {
    World *world = message->arena->world;
    WorldSettings settings = *world_settings(world);
    if (is(verb, "timescale")) {
        world_set_timescale(world, take_number(message));
    } else if (is(verb, "flush")) {
        world_flush(world, message->arena->now);
    } else if (is(verb, "release")) {
        settings.release = take_number(message) * message->arena->unit;
    } else if (is_among(verb, " exact sweep ")) {
        *(is(verb, "exact") ? &settings.exact : &settings.sweep) = take_number(message) != 0;
    } else {
        *(is(verb, "wrap") ? &settings.torus.size : &settings.gravity) = take_vector(message);
    }
    return is_among(verb, " timescale flush ") ||
           world_configure(world, settings, &message->problem);
}

static bool send_message(Message *message) {
    const char *verb = take_word(message);
    if (is_among(verb, " gravity wrap timescale flush release exact sweep ")) {
        return send_to_world(message, verb);
    }
    if (is_among(verb, " bounce report ignore friction attract orbit wind ")) {
        return send_to_pair(message, verb);
    }
    if (is_among(verb, " damping maxspeed morph upright density conveyor free timeout ")) {
        return send_to_group(message, verb);
    }
    if (is_among(verb, " pin rod rope spring ")) {
        return send_joint(message, verb);
    }
    return is_among(verb, " grasp pull throw ") ? send_to_hand(message, verb)
                                                : send_to_body(message, verb);
}

Arena scene_open(const char *messages) {
    Arena arena = arena_open((WorldSettings){0});
    scene_send(&arena, "%s", messages);
    return arena;
}

void scene_send(Arena *arena, const char *format, ...) {
    static char text[TEXT_ROOM];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(text, sizeof text, format, values);
    va_end(values);
    if (arena->is_shown) {
        (void)fprintf(stderr, "%s;\n", text);
    }
    for (char *next = text; *next;) {
        Message message = {arena, next, {"unknown message"}};
        next += strcspn(next, ";");
        if (*next) {
            *next++ = '\0';
        }
        if (!send_message(&message)) {
            (void)fprintf(stderr, "scene: %s\n", message.problem.text);
            abort();
        }
    }
}

void scene_add_balls(Arena *arena, int count, int columns, Vector first, double pitch,
                     const char *geometry) {
    for (int id = 0; id < count; id++) {
        int row = id / columns;
        Vector place = {id % columns, -row};
        place = vector_add_scaled(first, place, pitch);
        scene_send(arena, "shape ball %d %.17g %.17g 0 %s; velocity ball %d 0 0", id, place.x,
                   place.y, geometry, id);
    }
}

Vector ball_position(const Arena *arena, int id) {
    return arena_pose(arena, arena_key(BALL, id)).position;
}

Velocity ball_velocity(const Arena *arena, int id) {
    return world_velocity(arena->world, arena_key(BALL, id), arena->now);
}

Vector ball_position_on_wall(const Arena *arena, int id) {
    Transform wall = transform_from_pose(arena_pose(arena, arena_key(WALL, 0)));
    return transform_undo(wall, ball_position(arena, id));
}

size_t scene_run(Arena *arena, double seconds) {
    size_t before = arena->heard.count;
    arena_run(arena, (int)lround(seconds * 60), FRAME);
    return arena->heard.count - before;
}

bool scene_is_still(Arena *arena) {
    uint64_t revision = world_revision(arena->world);
    arena_run(arena, 1, FRAME);
    return world_revision(arena->world) == revision;
}
