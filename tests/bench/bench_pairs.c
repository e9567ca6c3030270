// One pair in the core, beside Box2D and GEOS, and the time to build an outline.
#include "bench.h"
#include "box2d_pair.h"
#include "outlines.h"

#include "core/base/random.h"
#include "core/narrow_phase/pair.h"
#include "core/support/tokenize.h"

#include <geos_c.h>
#include <stdio.h>
#include <stdlib.h>

enum { BOX_PAIRS = 2048, OUTLINE_POSES = 256, ROUNDS = 100 };

static const Torus plane = {{0, 0}, {0, 0}};

static Pose random_pose(Random *random, double nearest, double furthest) {
    Vector offset = {sqrt(random_between(random, nearest * nearest, furthest * furthest)), 0};
    Rotation bearing = rotation_from_degrees(random_between(random, 0, 360));
    return (Pose){rotation_apply(bearing, offset), random_between(random, 0, 360)};
}

static size_t count_hits(const Placed *boxes, bool measures) {
    size_t hits = 0;
    for (size_t index = 0; index < 2 * BOX_PAIRS; index += 2) {
        hits += measures ? pair_measure(boxes[index], boxes[index + 1], &plane).gap <= 0
                         : pair_within(boxes[index], boxes[index + 1], &plane, 0);
    }
    return hits;
}

// The pairs that a broad phase would hand over: their bounding circles overlap.
static bool bench_boxes(void) {
    static BodyPose poses[2 * BOX_PAIRS];
    static Placed boxes[2 * BOX_PAIRS];
    static Box2dFrame frames[2 * BOX_PAIRS];
    Geometry *box = geometry_from_text("box 40 20");
    Random random = {2};
    for (size_t index = 0; index < 2 * BOX_PAIRS; index++) {
        Pose pose = random_pose(&random, 0, index % 2 ? box->size : 0);
        poses[index] =
            (BodyPose){(float)pose.position.x, (float)pose.position.y, (float)pose.angle};
        boxes[index] = placed_at(box, pose);
    }
    box2d_frames(poses, 2 * BOX_PAIRS, frames);
    double nanoseconds[3] = {0};
    size_t hits[3] = {0};
    for (int turn = 0; turn < 3 * ROUNDS; turn++) {
        int way = turn % 3;
        double start = stopwatch_start();
        hits[way] = way == 2 ? box2d_count_hits(frames, 2 * BOX_PAIRS) : count_hits(boxes, way);
        nanoseconds[way] += stopwatch_seconds(start) * 1e9 / (ROUNDS * BOX_PAIRS);
    }
    printf("box pair: hit test %.1f ns, with point, normal and gap %.1f ns; Box2D %.1f ns\n",
           nanoseconds[0], nanoseconds[1], nanoseconds[2]);
    printf("  %.1f times, and %.1f times; hits %zu, %zu and %zu\n", nanoseconds[2] / nanoseconds[0],
           nanoseconds[2] / nanoseconds[1], hits[0], hits[1], hits[2]);
    geometry_release(box);
    return labs((long)hits[0] - (long)hits[2]) <= 2;
}

static Geometry *build_blob(int lobes) {
    Token tokens[2 + 2 * BLOB_POINTS];
    Problem problem;
    return geometry_build(tokens, outline_tokens(tokens, BLOB_POINTS, lobes), &problem);
}

static GEOSGeometry *geos_blob(const Vector *points, Transform frame) {
    Vector posed[BLOB_POINTS + 1];
    for (int index = 0; index <= BLOB_POINTS; index++) {
        posed[index] = transform_apply(frame, points[index % BLOB_POINTS]);
    }
    GEOSCoordSequence *ring = GEOSCoordSeq_copyFromBuffer(&posed[0].x, BLOB_POINTS + 1, 0, 0);
    return GEOSGeom_createPolygon(GEOSGeom_createLinearRing(ring), NULL, 0);
}

static double sum_our_distances(const Geometry *fixed, const Geometry *moving, const Pose *poses) {
    double total = 0;
    for (int index = 0; index < OUTLINE_POSES; index++) {
        Placed a = placed_at(fixed, (Pose){{0, 0}, 0});
        total += pair_measure(a, placed_at(moving, poses[index]), &plane).gap;
    }
    return total;
}

// GEOS has no poses. One outline is prepared once, and the other is made anew where it stands.
static double sum_geos_distances(const GEOSPreparedGeometry *fixed, const Vector *points,
                                 const Pose *poses) {
    double total = 0;
    for (int index = 0; index < OUTLINE_POSES; index++) {
        GEOSGeometry *moving = geos_blob(points, transform_from_pose(poses[index]));
        double distance = 0;
        GEOSPreparedDistance(fixed, moving, &distance);
        total += distance;
        GEOSGeom_destroy(moving);
    }
    return total;
}

static bool bench_distances(void) {
    Vector points[2][BLOB_POINTS];
    Pose poses[OUTLINE_POSES];
    Random random = {3};
    for (int index = 0; index < BLOB_POINTS; index++) {
        points[0][index] = blob_point(index, 5);
        points[1][index] = blob_point(index, 7);
    }
    for (int index = 0; index < OUTLINE_POSES; index++) {
        poses[index] = random_pose(&random, 200, 400);
    }
    initGEOS(NULL, NULL);
    Geometry *blobs[] = {build_blob(5), build_blob(7)};
    GEOSGeometry *fixed = geos_blob(points[0], transform_from_pose((Pose){{0, 0}, 0}));
    const GEOSPreparedGeometry *prepared = GEOSPrepare(fixed);
    double microseconds[2] = {0};
    double totals[2] = {0};
    for (int turn = 0; turn < ROUNDS; turn++) {
        double start = stopwatch_start();
        totals[turn % 2] = turn % 2 ? sum_geos_distances(prepared, points[1], poses)
                                    : sum_our_distances(blobs[0], blobs[1], poses);
        microseconds[turn % 2] += stopwatch_seconds(start) * 2e6 / (ROUNDS * OUTLINE_POSES);
    }
    printf("outline pair: distance %.2f us; GEOS %.2f us\n  %.1f times\n", microseconds[0],
           microseconds[1], microseconds[1] / microseconds[0]);
    GEOSPreparedGeom_destroy(prepared);
    GEOSGeom_destroy(fixed);
    finishGEOS();
    geometry_release(blobs[0]);
    geometry_release(blobs[1]);
    return fabs(totals[0] - totals[1]) <= 1e-5 * totals[1];
}

static void bench_building(int points, int lobes, int rounds) {
    Token *tokens = allocate_zeroed(2 + 2 * (size_t)points, sizeof *tokens);
    size_t count = outline_tokens(tokens, points, lobes);
    Problem problem = {""};
    double start = stopwatch_start();
    for (int round = 0; round < rounds; round++) {
        geometry_release(geometry_build(tokens, count, &problem));
    }
    printf("building %s of %d points: %.3f ms %s\n", lobes ? "an outline" : "a spiky star", points,
           stopwatch_seconds(start) * 1000 / rounds, problem.text);
    free(tokens);
}

bool bench_run(void) {
    bool do_boxes_agree = !is_wanted("box pair") || bench_boxes();
    bool do_distances_agree = !is_wanted("outline pair") || bench_distances();
    if (is_wanted("building")) {
        bench_building(BLOB_POINTS, 5, 2000);
        bench_building(LIMIT_POINTS, 0, 5);
    }
    if (!do_boxes_agree || !do_distances_agree) {
        puts("  THE RESULTS DISAGREE");
    }
    return do_boxes_agree && do_distances_agree;
}
