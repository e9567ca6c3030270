// Compares the SIMD pair filter with the exact narrow phase, over every pair of random shapes.
#include "core/base/random.h"
#include "core/broad_phase/pair_batch.h"
#include "core/broad_phase/pair_filter.h"
#include "core/narrow_phase/pair.h"
#include "support/expect.h"
#include "support/tokenize.h"

#include <stdio.h>

enum { SHAPES = 70, PAIRS = SHAPES * (SHAPES - 1) / 2 };

typedef enum { MISS, HIT, UNSURE } Answer;

typedef struct {
    Torus torus;
    double release;
    Geometry *geometries[SHAPES];
    Pose poses[SHAPES];
    Proxy proxies[SHAPES];
    Answer answers[SHAPES][SHAPES];
} Scene;

// Half of the shapes lie on a lattice, where edges coincide and corners touch.
static void add_shape(Scene *scene, int slot, Random *random, double scale) {
    double width = scale * (1 + random_below(random, slot % 20 == 0 ? 25 : 5));
    double height = scale * (1 + random_below(random, 4));
    char text[128];
    (void)snprintf(text, sizeof text, "%s %.17g %.17g", slot % 5 == 4 ? "ellipse" : "box", width,
                   height);
    Pose pose = {{random_between(random, -5, 35), random_between(random, -5, 35)},
                 random_between(random, -720, 720)};
    if (slot % 2 == 0) {
        pose = (Pose){{floor(pose.position.x), floor(pose.position.y)}, 90 * floor(pose.angle)};
    }
    pose.position = vector_scale(pose.position, scale);
    Geometry *geometry = geometry_from_text(text);
    Vector center = transform_apply(transform_from_pose(pose), bounds_center(geometry->bounds));
    scene->geometries[slot] = geometry;
    scene->poses[slot] = pose;
    scene->proxies[slot] = proxy_from(geometry, (Pose){center, pose.angle}, 0);
}

static void note_answers(Scene *scene, SlotPairs *pairs, Answer answer) {
    for (size_t place = 0; place < pairs->count; place++) {
        scene->answers[pairs->items[place].a][pairs->items[place].b] = answer;
    }
    ARRAY_FREE(pairs);
}

static void filter_every_pair(Scene *scene, const PairFilter *filter) {
    SlotPairs all = {0};
    SlotPairs close = {0};
    SlotPairs hits = {0};
    assert_true(ARRAY_RESERVE(&all, PAIRS));
    for (uint32_t a = 0; a < SHAPES; a++) {
        for (uint32_t b = a + 1; b < SHAPES; b++) {
            ARRAY_APPEND(&all, (SlotPair){a, b});
        }
    }
    Space space = space_from(&scene->torus, scene->release);
    assert_true(filter->circles(scene->proxies, &space, &all, &close));
    size_t close_count = close.count;
    assert_true(filter->boxes(scene->proxies, &space, &close, &hits));
    // Each stage must decide something, or a filter that passed everything on would be correct.
    assert_true(close_count < PAIRS && hits.count > 0 && hits.count + close.count < close_count);
    note_answers(scene, &all, MISS);
    note_answers(scene, &hits, HIT);
    note_answers(scene, &close, UNSURE);
}

static void check_pair(const Scene *scene, int first, int second) {
    Placed a = placed_at(scene->geometries[first], scene->poses[first]);
    Placed b = placed_at(scene->geometries[second], scene->poses[second]);
    if (scene->answers[first][second] == HIT) {
        assert_true(pair_within(a, b, &scene->torus, 0));
    } else if (scene->answers[first][second] == MISS) {
        assert_false(pair_within(a, b, &scene->torus, scene->release));
    }
}

TEST(every_certain_hit_and_miss_agrees_with_the_narrow_phase) {
    const double scales[] = {1, 0.0009765625, 4096, 0.1, 10};
    const Vector areas[] = {{0, 0}, {30, 30}, {0, 20}};
    for (uint32_t seed = 0; seed < 30; seed++) {
        Random random = {seed};
        double scale = scales[seed % 5];
        Scene scene = {.torus = {{-scale, 0}, vector_scale(areas[seed % 3], scale)},
                       .release = seed % 2 * 0.4 * scale};
        for (int slot = 0; slot < SHAPES; slot++) {
            add_shape(&scene, slot, &random, scale);
        }
        filter_every_pair(&scene, pair_filter(4 << seed / 2 % 3));
        for (int first = 0; first < SHAPES; first++) {
            for (int second = first + 1; second < SHAPES; second++) {
                check_pair(&scene, first, second);
            }
            geometry_release(scene.geometries[first]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_certain_hit_and_miss_agrees_with_the_narrow_phase),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
