// Solid bodies through Pd and in Box2D, as tables in Markdown. Each engine plays a scene once to be
// observed, and then three times to be timed. The plays are identical, so each step is given its
// least time. With REPEAT=N, collide alone plays each scene N times, for a profiler.
#include "bench.h"
#include "solid_examples.h"
#include "solid_quality.h"
#include "solid_stress.h"
#include "workload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OURS, THEIRS, ENGINES, TIMED_PLAYS = 3, MOST_CASES = 64 };

static const SolidEngine *const engines[ENGINES] = {&collide_solids, &box2d_solids};

// What one engine did in one scene. A measure that does not apply to the scene is NAN.
typedef struct {
    double milliseconds[MOST_STEPS];
    bool is_awake[MOST_STEPS];
    double events;      // a step
    double escapes;     // the most at one time
    double still_after; // in seconds, from the start or the throw, or INFINITY
    double overlap;     // These three are percentages.
    double energy;
    double stretch;
} Record;

typedef struct {
    const char *name;
    int body_count;
    int steps;
    bool has_peer;
    Record records[ENGINES];
    DynamicsWork work;
} Result;

// Playing

// Returns the number of events, and lowers the step's time to this one's.
static size_t play_step(const SolidEngine *engine, SolidScene *scene, int step, double *least) {
    for (int index = 0; scene->restart_depth > 0 && index < scene->count; index++) {
        if (engine->motion(index).position.y > scene->restart_depth) {
            engine->restart(index);
        }
    }
    if (scene->reshape) {
        scene->reshape(&scene->figures[scene->figure_count - 1].outline, step_end(step));
    }
    double start = stopwatch_start();
    if (step > 0 && step == scene->throw_step) {
        engine->set_velocities(scene->throw_velocity);
    }
    size_t events = engine->step(step);
    *least = lesser(*least, 1000 * stopwatch_seconds(start));
    return events;
}

// Returns the mean number of events in a step.
static double time_play(const SolidEngine *engine, const SolidCase *chosen, Record *record) {
    SolidScene *scene = solid_scene_build(chosen);
    engine->create(scene);
    size_t events = 0;
    for (int step = 0; step < scene->steps; step++) {
        events += play_step(engine, scene, step, &record->milliseconds[step]);
    }
    engine->destroy();
    double mean = (double)events / scene->steps;
    solid_scene_free(scene);
    return mean;
}

static void observe_step(const SolidEngine *engine, const SolidScene *scene, int step,
                         BodyMotion *bodies, Record *record) {
    for (int index = 0; index < scene->count; index++) {
        BodyMotion motion = engine->motion(index);
        record->is_awake[step] |= !vector_equal(motion.position, bodies[index].position);
        bodies[index] = motion;
    }
    if (record->is_awake[step]) {
        record->still_after =
            step + 1 < scene->steps ? step_end(step - scene->throw_step) : INFINITY;
    }
    record->escapes = fmax(record->escapes, count_escapes(scene, bodies, step));
    if (scene->chain_length) {
        record->stretch = fmax(record->stretch, chain_stretch(scene, bodies));
    }
}

static void observe_play(int side, const SolidCase *chosen, Result *result) {
    SolidScene *scene = solid_scene_build(chosen);
    BodyMotion *bodies = allocate_zeroed(scene->count, sizeof *bodies);
    Record *record = &result->records[side];
    *record = (Record){.escapes = NAN, .stretch = NAN};
    engines[side]->create(scene);
    for (int step = 0; step < scene->steps; step++) {
        double unused = 0;
        record->events += (double)play_step(engines[side], scene, step, &unused);
        record->milliseconds[step] = INFINITY;
        observe_step(engines[side], scene, step, bodies, record);
    }
    record->events /= scene->steps;
    if (scene->gravity == 0 || scene->steer || scene->reshape || scene->wall_spin != 0) {
        record->still_after = NAN;
    }
    record->overlap = isnan(record->still_after) ? NAN : mean_overlap(scene, bodies);
    record->energy = scene->gravity == 0 ? energy_kept(scene, bodies) : NAN;
    if (side == OURS) {
        result->work = collide_solids_work();
        result->steps = scene->steps;
        result->has_peer &= scene->torus == 0;
    }
    engines[side]->destroy();
    free(bodies);
    solid_scene_free(scene);
}

// Returns false if a play differed from the first one.
static bool measure(const SolidCase *chosen, int repeats, Result *result) {
    *result = (Result){.name = chosen->name, .body_count = chosen->count, .has_peer = repeats == 0};
    for (int side = 0; side <= result->has_peer; side++) {
        observe_play(side, chosen, result);
    }
    bool repeats_itself = true;
    for (int play = 0; play < (repeats ? repeats : TIMED_PLAYS); play++) {
        for (int side = 0; side <= result->has_peer; side++) {
            Record *record = &result->records[side];
            repeats_itself &= time_play(engines[side], chosen, record) == record->events;
        }
    }
    if (!repeats_itself) {
        (void)fprintf(stderr, "%s: the plays differ\n", chosen->name);
    }
    return repeats_itself;
}

// Tables

// The mean is over the steps in which both engines are awake.
static double mean_time(const Result *result, int side) {
    double sum = 0;
    int count = 0;
    for (int step = 0; step < result->steps; step++) {
        if (result->records[OURS].is_awake[step] &&
            result->records[result->has_peer].is_awake[step]) {
            sum += result->records[side].milliseconds[step];
            count++;
        }
    }
    return sum / count;
}

static int worst_step(const Result *result, int side) {
    const double *times = result->records[side].milliseconds;
    int worst = 0;
    for (int step = 0; step < result->steps; step++) {
        worst = times[step] > times[worst] ? step : worst;
    }
    return worst;
}

static double worst_time(const Result *result, int side) {
    return result->records[side].milliseconds[worst_step(result, side)];
}

static void print_heading(const char *columns) {
    printf("\n| Scene | %s |\n| --- | --- |", columns);
    for (const char *bar = strchr(columns, '|'); bar; bar = strchr(bar + 1, '|')) {
        printf(" --- |");
    }
    putchar('\n');
}

static void print_speed(const Result *result) {
    double mean = mean_time(result, OURS);
    double worst = worst_time(result, OURS);
    printf("| %s | %.3f, %.2f |", result->name, mean, worst);
    if (result->has_peer) {
        printf(" %.3f, %.2f | %.1f, %.1f |\n", mean_time(result, THEIRS),
               worst_time(result, THEIRS), mean_time(result, THEIRS) / mean,
               worst_time(result, THEIRS) / worst);
    } else {
        printf(" | |\n");
    }
}

static void print_figure(double figure, int decimals, const char *unit) {
    if (isinf(figure)) {
        printf("not yet");
    } else {
        printf("%.*f%s", decimals, figure, unit);
    }
}

// A cell with collide's figure, and Box2D's in brackets.
static void print_pair(const Result *result, int decimals, const char *unit, double ours,
                       double theirs) {
    if (!isnan(ours)) {
        putchar(' ');
        print_figure(ours, decimals, unit);
    }
    if (result->has_peer && !isnan(theirs)) {
        printf(" (");
        print_figure(theirs, decimals, unit);
        putchar(')');
    }
    printf(" |");
}

static void print_quality(const Result *result) {
    const Record *ours = &result->records[OURS];
    const Record *theirs = &result->records[THEIRS];
    printf("| %s |", result->name);
    print_pair(result, 0, "", ours->escapes, theirs->escapes);
    print_pair(result, 1, " s", ours->still_after, theirs->still_after);
    print_pair(result, 2, "%", ours->overlap, theirs->overlap);
    print_pair(result, 1, "%", ours->energy, theirs->energy);
    print_pair(result, 2, "%", ours->stretch, theirs->stretch);
    print_pair(result, 0, "", ours->events, theirs->events);
    putchar('\n');
}

static void print_work(const Result *result) {
    const Record *record = &result->records[OURS];
    double awake = 0;
    for (int step = 0; step < result->steps; step++) {
        awake += record->is_awake[step];
    }
    DynamicsWork work = result->work;
    printf("| %s | %.1f | %.0f | %.0f | %.0f | %.0f | %.0f | %.1f | %.0f | %d | %.1f |\n",
           result->name, work.epochs / awake, work.candidates / awake, work.manifolds / awake,
           work.flight_hits / awake, work.solver_rows / awake, work.guarded_bodies / awake,
           work.depenetrations / awake, work.units / awake, worst_step(result, OURS),
           1000 * record->milliseconds[result->steps - 1]);
}

static void print_details(const Result *results, int count) {
    printf("\nQuality, with %s in brackets:\n", box2d_solids.name());
    print_heading(
        "Escapes | Still after | Overlap at rest | Energy kept | Stretch | Events a step");
    for (int index = 0; index < count; index++) {
        print_quality(&results[index]);
    }
    printf("\nThe work of collide in a mean step while it is awake:\n");
    print_heading("Epochs | Candidates | Manifolds | Flight hits | Solver rows | Guarded bodies | "
                  "Depenetrations | Budget units | Number of the worst step | Last step, µs");
    for (int index = 0; index < count; index++) {
        print_work(&results[index]);
    }
}

// With up to 200 bodies, no step should take more than seven of Box2D's in the reference case.
// Returns that limit.
static double print_limit(const Result *results, int count) {
    double limit = INFINITY;
    for (int index = 0; index < count; index++) {
        if (results[index].has_peer && strcmp(results[index].name, REFERENCE_CASE) == 0) {
            limit = 7 * mean_time(&results[index], THEIRS);
            printf("\nThe limit for a step of up to 200 bodies is %.2f ms.\n", limit);
        }
    }
    for (int index = 0; index < count; index++) {
        if (results[index].body_count <= 200 && worst_time(&results[index], OURS) > limit) {
            printf("Over the limit: %s.\n", results[index].name);
        }
    }
    return limit;
}

bool bench_run(void) {
    static Result results[MOST_CASES];
    const char *setting = getenv("REPEAT");
    int repeats = setting ? (int)strtol(setting, NULL, 10) : 0;
    char columns[160];
    (void)snprintf(columns, sizeof columns,
                   "collide: mean and worst, ms | %s: mean and worst, ms | Times as fast",
                   box2d_solids.name());
    print_heading(columns);
    bool holds = true;
    int count = 0;
    for (const SolidCase *chosen = solid_cases; chosen->name; chosen++) {
        if (is_wanted(chosen->name)) {
            Result *result = &results[count++];
            holds &= measure(chosen, repeats, result);
            holds &= !(result->records[OURS].escapes > 0);
            print_speed(result);
        }
    }
    double limit = print_limit(results, count);
    print_details(results, count);
    time_stress_scenes(repeats ? repeats : TIMED_PLAYS, limit);
    return time_examples(repeats ? repeats : TIMED_PLAYS) && holds;
}
