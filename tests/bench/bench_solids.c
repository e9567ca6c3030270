// Solid bodies through Pd and in Box2D, as tables in Markdown. Each engine plays a scene once to be
// observed, and then three times to be timed. The plays are identical, so each step is given its
// least time. With REPEAT=N, collide alone plays each scene N times, for a profiler.
#include "bench.h"
#include "solid_scene.h"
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
    double still_after; // in seconds, from the start or the throw
    double overlap;     // These three are percentages.
    double energy;
    double stretch;
} Record;

typedef struct {
    const char *name;
    int steps;
    bool has_peer;
    Record records[ENGINES];
    DynamicsWork work;
} Result;

// Quality

// By the even-odd rule.
static bool contains(const Piece *polygon, Vector point) {
    bool is_inside = false;
    for (int index = 0; index < polygon->count; index++) {
        Vector from = polygon->points[index];
        Vector to = polygon->points[(index + 1) % polygon->count];
        is_inside ^= (from.y > point.y) != (to.y > point.y) &&
                     point.x < from.x + (point.y - from.y) * (to.x - from.x) / (to.y - from.y);
    }
    return is_inside;
}

// Counts the bodies that are outside the container, or inside an outline that changes.
static double count_escapes(const SolidScene *scene, const BodyMotion *bodies, int step) {
    if (!scene->reshape && scene->container.count == 0) {
        return NAN;
    }
    Transform wall = transform_from_pose(wall_pose(scene, 0, step_end(step)));
    int escapes = 0;
    for (int index = 0; index < scene->count; index++) {
        Vector point = transform_undo(wall, bodies[index].position);
        escapes += scene->reshape ? contains(&scene->walls[0].figure->outline, point)
                                  : !contains(&scene->container, point);
    }
    return escapes;
}

// The mean over the pairs of balls that overlap, as a share of the smaller diameter.
static double mean_overlap(const SolidScene *scene, const BodyMotion *bodies) {
    double sum = 0;
    int pairs = 0;
    for (int first = 0; first < scene->count; first++) {
        const Piece *a = scene->bodies[first].figure->pieces;
        if (a->count != 1) {
            return NAN;
        }
        for (int second = 0; second < first; second++) {
            const Piece *b = scene->bodies[second].figure->pieces;
            Vector offset = vector_subtract(bodies[first].position, bodies[second].position);
            double depth = a->radius + b->radius - vector_length(offset);
            sum += greater(depth, 0) / (2 * lesser(a->radius, b->radius));
            pairs += depth > 0;
        }
    }
    return pairs > 0 ? 100 * sum / pairs : 0;
}

// The bodies of a gas have equal masses.
static double energy_kept(const SolidScene *scene, const BodyMotion *bodies) {
    double before = 0;
    double after = 0;
    for (int index = 0; index < scene->count; index++) {
        before += vector_square(scene->bodies[index].velocity);
        after += vector_square(bodies[index].velocity);
    }
    return 100 * after / before;
}

// That of the chain that is stretched the most.
static double chain_stretch(const SolidScene *scene, const BodyMotion *bodies) {
    double longest = 0;
    for (int top = 0; top < scene->count; top += scene->chain_length) {
        Vector above = chain_anchor(scene, top);
        double length = 0;
        for (int index = top; index < top + scene->chain_length; index++) {
            length += vector_length(vector_subtract(bodies[index].position, above));
            above = bodies[index].position;
        }
        longest = greater(longest, length);
    }
    return 100 * (longest / (scene->chain_length * vector_length(scene->chain_top)) - 1);
}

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
        record->still_after = step + 1 < scene->steps ? step_end(step - scene->throw_step) : NAN;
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
    *result = (Result){.name = chosen->name, .has_peer = repeats == 0};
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

// A cell with collide's figure, and Box2D's in brackets.
static void print_pair(const Result *result, int decimals, const char *unit, double ours,
                       double theirs) {
    bool has_theirs = result->has_peer && !isnan(theirs);
    if (!isnan(ours)) {
        printf(" %.*f%s", decimals, ours, unit);
    } else if (has_theirs) {
        printf(" none");
    }
    if (has_theirs) {
        printf(" (%.*f%s)", decimals, theirs, unit);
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
    printf("| %s | %.1f | %.0f | %.0f | %.0f | %.0f | %.0f | %.1f | %.0f | %d | %.3f |\n",
           result->name, work.epochs / awake, work.candidates / awake, work.manifolds / awake,
           work.flight_hits / awake, work.solver_rows / awake, work.guarded_bodies / awake,
           work.depenetrations / awake, work.units / awake, worst_step(result, OURS),
           record->milliseconds[result->steps - 1]);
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
                  "Depenetrations | Budget units | Number of the worst step | Last step, ms");
    for (int index = 0; index < count; index++) {
        print_work(&results[index]);
    }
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
    print_details(results, count);
    return holds;
}
