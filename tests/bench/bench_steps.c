// The time of a step: each engine in turn gets a round of the same poses, until all have had them
// all.
#include "bench.h"
#include "workload.h"

#include "core/base/array.h"
#include "core/base/vector.h"

#include <stdio.h>
#include <string.h>

enum { ROUND_STEPS = 30, WARM_UP_ROUNDS = 2, ENGINE_COUNT = 4 };

// The engines' own tolerances make them differ on pairs that barely graze.
#define BEGINS_AGREE_WITHIN 0.005

static const Workload workloads[] = {
    {"10,000", 10000, 16000, 1, .has_peers = true},
    {"10,000 -wrap", 10000, 16000, 1, .wraps = true},
    {"100", 100, 16000, 1, .has_peers = true},
    {"1,000", 1000, 16000, 1, .has_peers = true},
    {"100,000", 100000, 16000, 1, .has_peers = true},
    {"10,000 dense", 10000, 2000, 1, .has_peers = true},
    {"10,000 fast", 10000, 16000, 10, .has_peers = true},
    {"10,000 mixed", 10000, 16000, 1, .has_peers = true, .is_mixed = true},
    {"10,000 by pos", 10000, 16000, 1, .feed = BY_POS},
    {"10,000 by shape", 10000, 16000, 1, .feed = BY_SHAPE},
    {"10,000 circles", 10000, 16000, 1, .has_circles = true},
    {"10,000 -sweep", 10000, 16000, 1, .sweeps = true},
    {"10,000 only stored", 10000, 16000, 1, .feed = ONLY_STORING},
};

static const Engine *const engines[ENGINE_COUNT] = {&collide_engine, &box2d_engine,
                                                    &chipmunk_tree_engine, &chipmunk_hash_engine};

typedef struct {
    double seconds;
    double slowest;
    size_t steps;
    size_t begins;
} Tally;

static double mean_milliseconds(Tally tally) {
    return 1000 * tally.seconds / (double)tally.steps;
}

static void play_round(const Engine *engine, void *instance, const BodyPose *poses, size_t count,
                       Tally *tally) {
    for (size_t step = 1; step <= ROUND_STEPS; step++) {
        if (engine->prepare) {
            engine->prepare(instance, &poses[step * count]);
        }
        double start = stopwatch_start();
        size_t begins = engine->step(instance, &poses[step * count]);
        double seconds = stopwatch_seconds(start);
        *tally = (Tally){tally->seconds + seconds, greater(tally->slowest, seconds),
                         tally->steps + 1, tally->begins + begins};
    }
}

static void compete(const Workload *workload, int engine_count, Tally *tallies) {
    size_t count = workload->count;
    size_t rounds = WARM_UP_ROUNDS + (count > 10000 ? 4 : 20);
    BodyPose *poses = allocate_zeroed((ROUND_STEPS + 1) * count, sizeof *poses);
    void *instances[ENGINE_COUNT];
    workload_scatter(workload, poses);
    for (int engine = 0; engine < engine_count; engine++) {
        instances[engine] = engines[engine]->create(workload, poses);
    }
    for (size_t round = 0; round < rounds; round++) {
        for (size_t step = 0; step < ROUND_STEPS; step++) {
            workload_advance(workload, round * ROUND_STEPS + step, &poses[step * count],
                             &poses[(step + 1) * count]);
        }
        for (int engine = 0; engine < engine_count; engine++) {
            Tally unrecorded = {0};
            play_round(engines[engine], instances[engine], poses, count,
                       round < WARM_UP_ROUNDS ? &unrecorded : &tallies[engine]);
        }
        memcpy(poses, &poses[ROUND_STEPS * count], count * sizeof *poses);
    }
    for (int engine = 0; engine < engine_count; engine++) {
        engines[engine]->destroy(instances[engine]);
    }
    free(poses);
}

static bool compare_with_peers(const Tally *tallies) {
    double best = INFINITY;
    bool agree = true;
    for (int engine = 1; engine < ENGINE_COUNT; engine++) {
        printf("  %-18s %9.4f ms %33zu begins\n", engines[engine]->name,
               mean_milliseconds(tallies[engine]), tallies[engine].begins);
        best = lesser(best, mean_milliseconds(tallies[engine]));
        agree &= fabs((double)tallies[engine].begins - (double)tallies[0].begins) <=
                 1 + BEGINS_AGREE_WITHIN * (double)tallies[0].begins;
    }
    double ratio = best / mean_milliseconds(tallies[0]);
    printf("  %.1f times the best peer; our slowest step, %.1f times%s\n", ratio,
           best / (1000 * tallies[0].slowest), agree ? "" : "; THE BEGINS DISAGREE");
    return agree;
}

bool bench_run(void) {
    bool agree = true;
    for (size_t index = 0; index < COUNT_OF(workloads); index++) {
        const Workload *workload = &workloads[index];
        if (!is_wanted(workload->name)) {
            continue;
        }
        Tally tallies[ENGINE_COUNT] = {0};
        compete(workload, workload->has_peers ? ENGINE_COUNT : 1, tallies);
        printf("%-20s %9.4f ms, slowest %9.4f ms %11zu begins\n", workload->name,
               mean_milliseconds(tallies[0]), 1000 * tallies[0].slowest, tallies[0].begins);
        agree &= !workload->has_peers || compare_with_peers(tallies);
    }
    return agree;
}
