#include "solid_scene.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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

static Pose take_pose(Message *message) {
    double x = take_number(message);
    double y = take_number(message);
    return (Pose){{x, y}, take_number(message)};
}

static bool send_to_body(Message *message, const char *verb) {
    Arena *arena = message->arena;
    BodyKey key = take_key(message);
    Pose pose = take_pose(message);
    Velocity velocity = {pose.position, pose.angle};
    if (strcmp(verb, "shape") == 0) {
        arena_put(arena, key, pose, message->rest);
    } else if (strcmp(verb, "pos") == 0) {
        arena_move(arena, key, pose);
    } else if (strcmp(verb, "velocity") == 0) {
        arena_launch(arena, key, velocity);
    } else if (strcmp(verb, "jump") == 0) {
        world_jump(arena->world, key);
    } else if (strcmp(verb, "remove") == 0) {
        world_remove(arena->world, key, arena->now);
    } else {
        return strcmp(verb, "motor") == 0 &&
               world_set_motor(arena->world, key, velocity, arena->now, &message->problem);
    }
    return true;
}

static bool send_to_pair(Message *message, const char *verb) {
    World *world = message->arena->world;
    const char *a = take_name(message);
    const char *b = take_name(message);
    Vector numbers = take_pose(message).position;
    if (strcmp(verb, "friction") == 0) {
        return world_set_friction(world, a, b, &(Friction){numbers.x, numbers.y},
                                  &message->problem);
    }
    return world_set_rule(world, a, b, RESPONSE_BOUNCE, numbers.x, message->arena->now,
                          &message->problem);
}

static bool send_to_group(Message *message, const char *verb) {
    World *world = message->arena->world;
    const char *name = take_name(message);
    Vector numbers = take_pose(message).position;
    if (strcmp(verb, "damping") == 0) {
        return world_set_damping(world, name, numbers.x, numbers.y, &message->problem);
    }
    if (strcmp(verb, "morph") == 0) {
        return world_set_morph(world, name, numbers.x != 0, &message->problem);
    }
    return world_set_speed_limit(world, name, numbers.x, &message->problem);
}

static bool send_message(Message *message) {
    const char *verb = take_word(message);
    if (strcmp(verb, "gravity") == 0) {
        WorldSettings settings = *world_settings(message->arena->world);
        settings.gravity = take_pose(message).position;
        return world_configure(message->arena->world, settings, &message->problem);
    }
    if (strstr("bounce friction", verb)) {
        return send_to_pair(message, verb);
    }
    return strstr("damping maxspeed morph", verb) ? send_to_group(message, verb)
                                                  : send_to_body(message, verb);
}

void scene_send(Arena *arena, const char *format, ...) {
    static char text[65536];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(text, sizeof text, format, values);
    va_end(values);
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
        arena_put(arena, arena_key(BALL, id), (Pose){vector_add_scaled(first, place, pitch), 0},
                  geometry);
        arena_launch(arena, arena_key(BALL, id), (Velocity){{0, 0}, 0});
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
