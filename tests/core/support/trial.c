#include "trial.h"

#include "core/world/world_internal.h"
#include "simulation_invariants.h"

#include <stdarg.h>
#include <stdio.h>

static const struct {
    const char *name;
    double unit;
    bool is_reversed;
    bool wraps;
} variants[] = {{"plain", 1, false, false},
                {"small and reversed", 0.003, true, false},
                {"large and on a torus", 70, false, true}};

enum { VARIANTS = COUNT_OF(variants), REVERSED_SLOTS = 256 };

static int from_environment(const char *name, int otherwise) {
    return getenv(name) ? (int)strtol(getenv(name), NULL, 10) : otherwise;
}

// Vacant slots are used again last in, first out.
static void reverse_slots(Arena *arena) {
    for (int id = 0; id < REVERSED_SLOTS; id++) {
        scene_send(arena, "shape string %d 0 0 0 circle 1", id);
    }
    for (int id = 0; id < REVERSED_SLOTS; id++) {
        scene_send(arena, "remove string %d", id);
    }
}

static bool fails(TrialFunction play, int number, const char *geometry) {
    int wanted = from_environment("CASE", -1);
    if (wanted >= 0 && wanted != number) {
        return false;
    }
    Trial trial = {.arena = scene_open(""), .number = number, .geometry = geometry};
    if (variants[number % VARIANTS].is_reversed) {
        reverse_slots(&trial.arena);
    }
    trial.arena.unit = variants[number % VARIANTS].unit;
    trial.arena.is_shown = wanted >= 0;
    if (variants[number % VARIANTS].wraps) {
        SEND(&trial, "wrap 5000 4000");
    }
    play(&trial);
    arena_close(&trial.arena);
    return trial.has_failed;
}

int try_seeds(TrialFunction play, int count) {
    int failures = 0;
    int total = from_environment("SEEDS", from_environment("CASE", count - 1) + 1);
    for (int number = 0; number < total; number++) {
        failures += fails(play, number, "");
    }
    return failures;
}

int try_cases(TrialFunction play, const int *seeds, size_t count) {
    int failures = 0;
    for (size_t index = 0; index < count; index++) {
        failures += fails(play, seeds[index], "");
    }
    return failures;
}

int try_variants(TrialFunction play) {
    return try_geometries(play, (const char *const[]){""}, 1);
}

int try_geometries(TrialFunction play, const char *const *geometries, size_t count) {
    int failures = 0;
    for (int number = 0; number < (int)count * VARIANTS; number++) {
        failures += fails(play, number, geometries[number / VARIANTS]);
    }
    return failures;
}

void trial_expect(Trial *trial, bool holds, const char *format, ...) {
    if (holds || trial->has_failed) {
        return;
    }
    char text[256];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(text, sizeof text, format, values);
    va_end(values);
    (void)fprintf(stderr, "case %d (%s) %.40s, at %.3f s: %s\n", trial->number,
                  variants[trial->number % VARIANTS].name, trial->geometry, trial->arena.now / 1000,
                  text);
    trial->has_failed = true;
}

void trial_expect_between(Trial *trial, double value, double low, double high, const char *what,
                          int line) {
    trial_expect(trial, value >= low && value <= high, "line %d: %s is %.9g, not %.9g to %.9g",
                 line, what, value, low, high);
}

static void validate(Trial *trial) {
    const char *fault = simulation_fault(trial->arena.world);
    trial_expect(trial, !fault, "%s", fault ? fault : "");
}

void trial_scatter(Trial *trial, int count, double speed) {
    for (int id = 0; id < count; id++) {
        SEND(trial, "velocity ball %d %g %g", id, speed * cos(id), speed * sin(id));
    }
}

void trial_step(Trial *trial, double milliseconds) {
    Arena *arena = &trial->arena;
    if (arena->is_shown) {
        (void)fprintf(stderr, "step %.17g;\n", milliseconds);
    }
    uint64_t before = world_dynamics_work(arena->world).units;
    validate(trial);
    arena_run(arena, 1, milliseconds);
    validate(trial);
    uint64_t work = world_dynamics_work(arena->world).units - before;
    trial->worst_work = work > trial->worst_work ? work : trial->worst_work;
}

size_t trial_run(Trial *trial, double seconds) {
    size_t before = trial->arena.begin_count;
    for (long step = lround(seconds * 60); step > 0; step--) {
        trial_step(trial, FRAME);
    }
    return trial->arena.begin_count - before;
}

bool trial_sleeps_within(Trial *trial, double seconds) {
    for (long step = lround(seconds * 60); step > 0; step--) {
        trial_step(trial, FRAME);
        if (!simulation_is_busy(&trial->arena.world->simulation)) {
            return true;
        }
    }
    return false;
}

static Vector in_own_units(const Trial *trial, Vector offset) {
    return vector_scale(torus_shortest(&world_settings(trial->arena.world)->torus, offset),
                        1 / trial->arena.unit);
}

Pose trial_pose(const Trial *trial, int name, int id) {
    Pose pose = arena_pose(&trial->arena, arena_key(name, id));
    return (Pose){in_own_units(trial, pose.position), pose.angle};
}

Velocity trial_velocity(const Trial *trial, int id) {
    Velocity velocity = ball_velocity(&trial->arena, id);
    return (Velocity){vector_scale(velocity.linear, 1 / trial->arena.unit), velocity.spin};
}

// The centroid is in the world's frame.
static MassProperties mass_of(const Trial *trial, int id) {
    const Bodies *bodies = &trial->arena.world->bodies;
    Placed placed = bodies_placed(bodies, bodies_find(bodies, arena_key(BALL, id)));
    MassProperties mass = solid_shape_of(placed.geometry)->mass;
    mass.centroid = transform_apply(placed.transform, mass.centroid);
    return mass;
}

Vector trial_place_on_wall(const Trial *trial, int id) {
    Transform wall = transform_from_pose(arena_pose(&trial->arena, arena_key(WALL, 0)));
    Vector offset = vector_subtract(mass_of(trial, id).centroid, wall.position);
    return rotation_undo(wall.rotation, in_own_units(trial, offset));
}

void trial_expect_inside(Trial *trial, int count) {
    const Bodies *bodies = &trial->arena.world->bodies;
    double unit = trial->arena.unit;
    Placed wall = bodies_placed(bodies, bodies_find(bodies, arena_key(WALL, 0)));
    Bounds bounds = bounds_grow(wall.geometry->bounds, 3 * unit);
    for (int id = 0; id < count; id++) {
        Vector place = trial_place_on_wall(trial, id);
        trial_expect(trial, vector_is_zero(bounds_offset(bounds, vector_scale(place, unit))),
                     "ball %d is outside, at %g %g", id, place.x, place.y);
    }
}

double trial_energy(const Trial *trial, int count) {
    double unit = trial->arena.unit;
    Vector gravity = vector_scale(world_settings(trial->arena.world)->gravity, 1 / unit);
    double energy = 0;
    double total = 0;
    for (int id = 0; id < count; id++) {
        MassProperties mass = mass_of(trial, id);
        Twist twist = twist_from(trial_velocity(trial, id));
        double turning = twist.angular * twist.angular * mass.gyration / (unit * unit);
        energy += mass.mass * ((vector_square(twist.linear) + turning) / 2 -
                               vector_dot(gravity, in_own_units(trial, mass.centroid)));
        total += mass.mass;
    }
    return energy / total;
}

double trial_speed_of_begin(const Trial *trial, size_t index) {
    const Arena *arena = &trial->arena;
    for (size_t place = 0; place < arena->heard.count; place++) {
        const Event *event = &arena->heard.items[place].event;
        if (event->kind == EVENT_BEGIN && index-- == 0) {
            return event->speed / arena->unit;
        }
    }
    return NAN;
}
