// The bodies that every engine is given, and how they move.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define STEP_MILLISECONDS 16.0

typedef enum { BY_ARRAYS, BY_POS, BY_SHAPE, ONLY_STORING } Feed;

typedef struct {
    const char *name;
    size_t count;
    double area_per_body;
    double pace;    // units a step
    bool has_peers; // or else the case is ours alone
    bool is_mixed;  // 1% are twenty times larger, and 90% rest
    bool wraps;
    bool sweeps;
    bool has_circles;
    Feed feed;
} Workload;

// In Pd's floats, so that every engine gets the very same numbers. The angle is in degrees.
typedef struct {
    float x;
    float y;
    float angle;
} BodyPose;

typedef struct {
    float width;
    float height;
    bool rests;
} BodyKind;

// An engine under test. Only `step` is timed; it returns the number of contacts that began.
typedef struct {
    const char *name;
    void *(*create)(const Workload *workload, const BodyPose *poses);
    void (*prepare)(void *engine, const BodyPose *poses); // may be NULL
    size_t (*step)(void *engine, const BodyPose *poses);
    void (*destroy)(void *engine);
} Engine;

extern const Engine collide_engine;
extern const Engine box2d_engine;
extern const Engine chipmunk_tree_engine;
extern const Engine chipmunk_hash_engine;

double workload_side(const Workload *workload);
BodyKind workload_kind(const Workload *workload, size_t body);
void workload_scatter(const Workload *workload, BodyPose *poses);

// Each moving body goes along its heading and turns 1.72 degrees, left or right by a slow noise.
void workload_advance(const Workload *workload, size_t step, const BodyPose *before,
                      BodyPose *after);

// Ends the benchmark when memory runs out.
void *allocate_zeroed(size_t count, size_t size);
