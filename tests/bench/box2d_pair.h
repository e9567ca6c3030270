// b2CollidePolygons on pairs of 40 x 20 boxes.
#pragma once

#include "workload.h"

typedef struct {
    float x;
    float y;
    float cosine;
    float sine;
} Box2dFrame;

void box2d_frames(const BodyPose *poses, size_t count, Box2dFrame *frames);

// Tests the first frame against the second, the third against the fourth, and so on.
size_t box2d_count_hits(const Box2dFrame *frames, size_t count);
