// Compares the manifolds that SIMD finds with a separating axis test by brute force.
#include "core/base/random.h"
#include "core/solver/contact_solver.h"
#include "support/expect.h"
#include "support/tokenize.h"

enum { PAIRS = 40 * WIDEST_BATCH, BODIES = 2 * PAIRS };

#define SCALE 4.0
#define BODY_MARGIN 1.0

// The first five are symmetric.
static const char *const shapes[] = {"box 10 7",
                                     "ellipse 14 8",
                                     "line 2 2 -4 1 4 -1",
                                     "poly 6 6 0 3 5 -3 5 -6 0 -3 -5 3 -5",
                                     "box 12 1",
                                     "poly 3 -6 -4 7 0 -2 6",
                                     "poly 4 -6 -4 6 -4 3 4 -3 4",
                                     "circle 5"};

typedef struct {
    Geometry *geometries[COUNT_OF(shapes)];
    const SolidShape *shapes[BODIES];
    ConvexBody bodies[BODIES];
    ConvexPair pairs[PAIRS];
} Scene;

static ConvexBody resting_body(const SolidShape *shape, double degrees) {
    Rotation turn = rotation_from_degrees(degrees);
    return (ConvexBody){.cosine = (float)turn.cosine,
                        .sine = (float)turn.sine,
                        .margin = BODY_MARGIN,
                        .piece_radius = (float)shape->hull.radius,
                        .inner_radius = (float)shape->hull.inner_radius,
                        .radius = (float)shape->outer_radius,
                        .scale = SCALE,
                        .corners = shape->corners,
                        .form = convex_form(shape)};
}

// The first half of the pairs come in runs of the same shapes. No pair is of two discs.
static void scatter_pairs(Scene *scene, Random *random) {
    for (uint32_t index = 0; index < BODIES; index++) {
        size_t kinds = COUNT_OF(shapes) - index % 2;
        size_t kind = index < PAIRS ? (index / 48 + index % 2 * (index / 96)) % kinds
                                    : random_below(random, kinds);
        scene->shapes[index] = solid_shape_of(scene->geometries[kind]);
        double degrees =
            index % 5 < 2 ? 90.0 * random_below(random, 4) : random_between(random, 0, 360);
        scene->bodies[index] = resting_body(scene->shapes[index], degrees);
    }
    for (uint32_t index = 0; index < PAIRS; index++) {
        Rotation turn = rotation_from_degrees(random_between(random, 0, 360));
        Vector offset = rotation_apply(turn, (Vector){random_between(random, 5, 15), 0});
        scene->pairs[index] =
            (ConvexPair){{(float)offset.x, (float)offset.y}, 2 * index, 2 * index + 1};
    }
}

static Rotation turn_of(const Scene *scene, uint32_t body) {
    return (Rotation){scene->bodies[body].cosine, scene->bodies[body].sine};
}

static double extent(const Scene *scene, uint32_t body, Vector direction) {
    const Convex *hull = &scene->shapes[body]->hull;
    double most = -INFINITY;
    for (int index = 0; index < hull->count; index++) {
        Vector spoke = rotation_apply(turn_of(scene, body),
                                      vector_subtract(hull->points[index], hull->center));
        most = greater(most, vector_dot(spoke, direction));
    }
    return most + hull->radius;
}

// The direction leads from A toward B.
static double separation(const Scene *scene, ConvexPair pair, Vector direction) {
    return -vector_dot((Vector){pair.offset[0], pair.offset[1]}, direction) -
           extent(scene, pair.a, direction) - extent(scene, pair.b, vector_negate(direction));
}

static double best_of_faces(const Scene *scene, ConvexPair pair) {
    double best = -INFINITY;
    for (uint32_t body = pair.a; body <= pair.b; body++) {
        const Convex *hull = &scene->shapes[body]->hull;
        for (int face = 0; face < hull->count && hull->count > 1; face++) {
            Vector normal = rotation_apply(turn_of(scene, body), hull->normals[face]);
            best = greater(
                best, separation(scene, pair, body == pair.a ? normal : vector_negate(normal)));
        }
    }
    return best;
}

static double best_of_all(const Scene *scene, ConvexPair pair) {
    double best = best_of_faces(scene, pair);
    for (int degrees = 0; degrees < 360; degrees += 2) {
        Rotation turn = rotation_from_degrees(degrees);
        best = greater(best, separation(scene, pair, (Vector){turn.cosine, turn.sine}));
    }
    return best;
}

// Returns whether the pair has a manifold. One that goes round a corner has no face's normal.
static bool expect_best_axis(const Scene *scene, ConvexPair pair, const PackedManifold *manifold) {
    if (manifold->side == 0) {
        assert_true(best_of_all(scene, pair) > -SLOP * SCALE);
        return false;
    }
    double best = best_of_faces(scene, pair);
    assert_true(best < 2 * BODY_MARGIN + 1e-4);
    if (manifold->low <= 0 && manifold->high >= 0) {
        Vector direction = {manifold->direction[0], manifold->direction[1]};
        assert_true(separation(scene, pair, direction) > best - SLOP * SCALE / 4);
    }
    return true;
}

TEST(every_width_finds_the_best_axis_and_the_same_bits) {
    static Scene scene;
    static PackedManifold found[2][PAIRS];
    for (size_t kind = 0; kind < COUNT_OF(shapes); kind++) {
        scene.geometries[kind] = geometry_from_text(shapes[kind]);
        assert_int_equal(solid_shape_of(scene.geometries[kind])->is_symmetric, kind < 5);
    }
    for (uint64_t seed = 1; seed <= 40; seed++) {
        scatter_pairs(&scene, &(Random){seed});
        solver_kernel(4)->find_manifolds(
            &(ConvexBatch){scene.bodies, scene.pairs, found[0], PAIRS, 0.01F});
        solver_kernel(seed % 2 ? 8 : 16)
            ->find_manifolds(&(ConvexBatch){scene.bodies, scene.pairs, found[1], PAIRS, 0.01F});
        int count = 0;
        for (size_t index = 0; index < PAIRS; index++) {
            assert_true(found[0][index].side == found[1][index].side);
            if (expect_best_axis(&scene, scene.pairs[index], &found[0][index])) {
                assert_memory_equal(&found[0][index], &found[1][index], sizeof **found);
                count++;
            }
        }
        assert_in_range(count, PAIRS / 3, 9 * PAIRS / 10);
    }
    for (size_t kind = 0; kind < COUNT_OF(shapes); kind++) {
        geometry_release(scene.geometries[kind]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_width_finds_the_best_axis_and_the_same_bits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
