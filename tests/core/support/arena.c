#include "arena.h"

#include "tokenize.h"

#include <stdio.h>
#include <string.h>

const char *const arena_names[] = {"ball", "bat", "string", "wall"};

static void require(bool holds, const char *otherwise) {
    if (!holds) {
        (void)fprintf(stderr, "arena: %s\n", otherwise);
        abort();
    }
}

Arena arena_open(WorldSettings settings) {
    Arena arena = {.world = world_create(0, NULL, NULL), .unit = 1};
    Problem problem = {"out of memory"};
    require(arena.world && world_configure(arena.world, settings, &problem), problem.text);
    return arena;
}

void arena_close(Arena *arena) {
    world_destroy(arena->world);
    ARRAY_FREE(&arena->heard);
    hash_table_free(&arena->open);
}

BodyKey arena_key(int name, int id) {
    return (BodyKey){arena_names[name], id};
}

void arena_put(Arena *arena, BodyKey key, Pose pose, const char *geometry) {
    Problem problem;
    Shape shape = {key, geometry_from_text(geometry), pose};
    require(world_set_shape(arena->world, shape, arena->now, &problem), problem.text);
    geometry_release(shape.geometry);
}

void arena_move(Arena *arena, BodyKey key, Pose pose) {
    Problem problem;
    require(world_move(arena->world, key, pose.position, &pose.angle, arena->now, &problem),
            problem.text);
}

void arena_launch(Arena *arena, BodyKey key, Velocity velocity) {
    Problem problem;
    require(world_set_velocity(arena->world, key, &velocity, arena->now, &problem), problem.text);
}

void arena_rule(Arena *arena, int a, int b, PairResponse response, double restitution) {
    Problem problem;
    require(world_set_rule(arena->world, arena_names[a], arena_names[b], response, restitution,
                           arena->now, &problem),
            problem.text);
}

Pose arena_pose(const Arena *arena, BodyKey key) {
    BodyState state;
    require(world_find(arena->world, key, &state), "no such body");
    return state.shape.pose;
}

static uint32_t body_code(BodyKey key) {
    uint32_t name = 0;
    while (arena_names[name] != key.name) {
        name++;
    }
    return (uint32_t)key.id * NAME_COUNT + name;
}

bool arena_is_open(const Arena *arena, BodyKey a, BodyKey b) {
    return hash_table_find(&arena->open, hash_key(body_code(a), body_code(b))) != NO_INDEX;
}

static void add_to_hash(Arena *arena, const Event *event) {
    const double numbers[] = {event->kind,     body_code(event->a), body_code(event->b),
                              event->point.x,  event->point.y,      event->normal.x,
                              event->normal.y, event->gap,          event->speed,
                              event->duration, arena->now};
    for (size_t place = 0; place < COUNT_OF(numbers); place++) {
        uint64_t bits = 0;
        memcpy(&bits, &numbers[place], sizeof bits);
        arena->hash = (arena->hash ^ bits ^ arena->hash >> 31) * UINT64_C(0x100000001B3);
    }
}

static void record_event(Arena *arena, const Event *event) {
    uint64_t pair = hash_key(body_code(event->a), body_code(event->b));
    require(key_compare(event->a, event->b) < 0, "A is not first");
    require(arena_is_open(arena, event->a, event->b) == (event->kind != EVENT_BEGIN),
            "begins and ends do not alternate");
    require(hash_table_reserve(&arena->open, arena->open.count + 1) &&
                ARRAY_PUSH(&arena->heard, (Heard){*event, arena->now}),
            "out of memory");
    if (event->kind == EVENT_BEGIN) {
        hash_table_put(&arena->open, pair, 0);
        arena->begin_count++;
    } else if (event->kind == EVENT_END) {
        hash_table_remove(&arena->open, pair);
    }
    add_to_hash(arena, event);
}

void arena_wait(Arena *arena, double milliseconds) {
    double until = arena->now + milliseconds;
    while (world_next_due(arena->world) <= until) {
        arena->now = greater(arena->now, world_next_due(arena->world));
        world_expire(arena->world, arena->now);
        Event event;
        while (world_take_event(arena->world, arena->now, &event)) {
            if (event.kind != EVENT_STEP) {
                record_event(arena, &event);
            }
        }
    }
    arena->now = until;
}

void arena_step(Arena *arena) {
    Problem problem;
    require(world_step(arena->world, arena->now, &problem), problem.text);
    arena_wait(arena, 0);
}

void arena_run(Arena *arena, int steps, double interval) {
    for (int step = 0; step < steps; step++) {
        arena_wait(arena, interval);
        arena_step(arena);
    }
}
