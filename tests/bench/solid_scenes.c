// The scenes of the benchmark of solid bodies.
#include "solid_figures.h"

#include "core/base/random.h"
#include "workload.h"

#include <assert.h>
#include <stdlib.h>

#define BALL_RADIUS 5.0
#define SLAB_DEPTH 100.0

static Random random_numbers;

static double jitter(double reach) {
    return random_between(&random_numbers, -reach, reach);
}

// Walls and bodies

static void add_wall(SolidScene *scene, const Figure *figure, Vector position) {
    assert(scene->wall_count < MOST_WALLS);
    scene->walls[scene->wall_count++] = (SceneBody){figure, position, {0, 0}};
}

// Four slabs, 20 thick, round a rectangle whose centre is the origin.
static void add_slabs(SolidScene *scene, double x, double y) {
    const Piece slabs[] = {rectangle(-x - 20, -y - 20, x + 20, -y),
                           rectangle(-x - 20, y, x + 20, y + 20), rectangle(-x - 20, -y, -x, y),
                           rectangle(x, -y, x + 20, y)};
    for (int side = 0; side < 4; side++) {
        add_wall(scene, new_polygon(scene, slabs[side]), (Vector){0, 0});
    }
    scene->container = rectangle(-x, -y, x, y);
}

// Returns the end of the edge, or a point beyond it if the polygon is convex there.
static Vector slab_end(Edge edge, bool is_convex) {
    Vector along = vector_unit(edge_direction(edge), (Vector){0, 0});
    return vector_add_scaled(edge.to, along, is_convex ? SLAB_DEPTH : 0);
}

static bool is_convex_at(const Piece *polygon, int index) {
    Vector corner = polygon->points[index];
    Vector before = polygon->points[(index + polygon->count - 1) % polygon->count];
    Vector after = polygon->points[(index + 1) % polygon->count];
    return vector_cross(vector_subtract(corner, before), vector_subtract(after, corner)) > 0;
}

// One wall whose inner side is the container. Box2D's moving chains let bodies through, so it gets
// a thick slab behind each edge, and the slabs overlap at the corners.
static void add_vessel(SolidScene *scene, Figure *figure, Piece inside) {
    scene->container = inside;
    for (int index = 0; index < inside.count; index++) {
        int next = (index + 1) % inside.count;
        Edge edge = {inside.points[index], inside.points[next]};
        Vector from = slab_end((Edge){edge.to, edge.from}, is_convex_at(&inside, index));
        Vector to = slab_end(edge, is_convex_at(&inside, next));
        Vector depth = vector_scale(edge_outward(edge), SLAB_DEPTH);
        add_piece(figure,
                  (Piece){4, .points = {from, vector_add(from, depth), vector_add(to, depth), to}});
    }
    add_wall(scene, figure, (Vector){0, 0});
}

// Half a circle with upright sides.
static void add_bowl(SolidScene *scene, double radius) {
    Piece *inside = &scene->container;
    add_point(inside, (Vector){-radius, -4 * radius});
    for (int index = 0; index <= 32; index++) {
        add_point(inside, polar(radius, 0.5 - index / 64.0));
    }
    add_point(inside, (Vector){radius, -4 * radius});
    Piece outline = *inside;
    outline.is_loop = true;
    double outer = radius + 20;
    add_point(&outline, (Vector){outer, -4 * radius});
    add_point(&outline, (Vector){outer, outer});
    add_point(&outline, (Vector){-outer, outer});
    add_point(&outline, (Vector){-outer, -4 * radius});
    add_wall(scene, new_polygon(scene, outline), (Vector){0, 0});
}

// Each body takes the next of the figures that the scene has so far, so walls are added later.
static void add_body(SolidScene *scene, Vector position) {
    scene->bodies[scene->count] =
        (SceneBody){&scene->figures[scene->count % scene->figure_count], position, {0, 0}};
    scene->count++;
}

// Rows that are centred on x = 0, and go up from `bottom`.
static void add_rows(SolidScene *scene, int count, int columns, double pitch, double bottom,
                     double disorder) {
    for (int index = 0; index < count; index++) {
        int row = index / columns;
        double x = pitch * (index % columns - (columns - 1) / 2.0) + jitter(disorder);
        add_body(scene, (Vector){x, bottom - pitch * row});
    }
}

// A loose square of bodies round the origin. Returns half of its side.
static double add_cloud(SolidScene *scene, int count, double pitch, double disorder, double speed) {
    int columns = (int)ceil(sqrt(count));
    add_rows(scene, count, columns, pitch, pitch * (columns - 1) / 2, disorder);
    for (int index = 0; index < count; index++) {
        scene->bodies[index].position.y += jitter(disorder);
        scene->bodies[index].velocity = polar(speed, jitter(0.5));
    }
    return pitch * columns / 2;
}

// Scenes

static void drop_into_bowl(SolidScene *scene, int count, double pitch) {
    double radius = sqrt(count * 59.0) * pitch / 13;
    add_rows(scene, count, (int)(2 * radius / pitch) - 1, pitch, 0, 1);
    add_bowl(scene, radius);
}

static void balls_in_bowl(SolidScene *scene, int count) {
    new_circle(scene, BALL_RADIUS);
    drop_into_bowl(scene, count, 13);
}

static void bouncy_balls(SolidScene *scene, int count) {
    balls_in_bowl(scene, count);
    scene->restitution = 0.9;
}

static void boxes_in_bowl(SolidScene *scene, int count) {
    new_box(scene, 10, 7);
    drop_into_bowl(scene, count, 13);
}

static void mixed_sizes(SolidScene *scene, int count) {
    const double radii[] = {2, 5, 3, 12, 2.5, 4, 8, 3.5, 2, 6, 3};
    for (size_t index = 0; index < sizeof radii / sizeof *radii; index++) {
        new_circle(scene, radii[index]);
    }
    add_rows(scene, count, 14, 26, 0, 1);
    add_bowl(scene, 250);
}

static void mixed_shapes(SolidScene *scene, int count) {
    new_circle(scene, 7);
    new_box(scene, 16, 9);
    new_capsule(scene, 10);
    new_ellipse(scene, 10, 6);
    new_star(scene, 10);
    new_ring(scene, 9);
    new_letter(scene, 10, 1);
    drop_into_bowl(scene, count, 23);
}

static Pose shake(const SceneBody *wall, double time) {
    return (Pose){{wall->position.x, wall->position.y + polar(20, 5 * time).y}, 0};
}

static void shaker(SolidScene *scene, int count) {
    new_circle(scene, BALL_RADIUS);
    add_rows(scene, count, 17, 11.5, 83, 0.5);
    add_slabs(scene, 100, 90);
    scene->restitution = 0.5;
    scene->steer = shake;
}

// The inner side of the drum has 64 points, of which four are the tips of paddles.
static Vector drum_lining(int index) {
    return polar(index % 16 == 8 ? 125 : 150, index / 64.0);
}

static Figure *half_drum(SolidScene *scene, int first) {
    Figure *figure = new_figure(scene, "%s", "");
    for (int index = first; index <= first + 32; index += 4) {
        add_point(&figure->outline, polar(170, index / 64.0));
    }
    for (int index = first + 32; index >= first; index--) {
        add_point(&figure->outline, drum_lining(index));
    }
    for (int index = first; index < first + 32; index++) {
        add_piece(figure,
                  (Piece){4, .points = {drum_lining(index), polar(170, index / 64.0),
                                        polar(170, (index + 1) / 64.0), drum_lining(index + 1)}});
    }
    return figure;
}

// The bodies take the places of a grid that are nearest to the axle.
static void drum(SolidScene *scene, int count) {
    new_circle(scene, BALL_RADIUS);
    for (int square = 0; scene->count < count; square++) {
        for (int place = 0; place < 25 * 25 && scene->count < count; place++) {
            int column = place / 25 - 12;
            int row = place % 25 - 12;
            if (column * column + row * row == square) {
                add_body(scene, (Vector){11.5 * column + jitter(0.5), 11.5 * row});
            }
        }
    }
    for (int half = 0; half < 2; half++) {
        add_wall(scene, half_drum(scene, 32 * half), (Vector){0, 0});
    }
    for (int index = 0; index < 64; index++) {
        add_point(&scene->container, drum_lining(index));
    }
    scene->wall_spin = 1 / RADIANS_PER_DEGREE;
}

static void pyramid(SolidScene *scene, int count) {
    new_box(scene, 10, 7);
    int rows = (int)((sqrt(8 * count + 1) - 1) / 2);
    for (int row = 0; row < rows; row++) {
        add_rows(scene, rows - row, rows - row, 10.5, -3.5 - 7 * row, 0);
    }
    add_wall(scene, new_polygon(scene, rectangle(-300, 0, 300, 20)), (Vector){0, 0});
    scene->container = rectangle(-300, -300, 300, 0);
    scene->restitution = 0;
}

static double add_gas(SolidScene *scene, int count) {
    new_circle(scene, BALL_RADIUS);
    scene->gravity = scene->friction = scene->rolling = 0;
    scene->restitution = 1;
    return add_cloud(scene, count, 28, 8, 100);
}

static void gas_in_box(SolidScene *scene, int count) {
    double half = add_gas(scene, count);
    add_slabs(scene, half, half);
    scene->steps = count > 5000 ? MOST_STEPS / 4 : MOST_STEPS;
}

static void gas_on_torus(SolidScene *scene, int count) {
    scene->torus = 2 * add_gas(scene, count);
}

// The balls fall through the seam, and heap up on a shelf that crosses the other seam.
static void heap_on_torus(SolidScene *scene, int count) {
    new_circle(scene, BALL_RADIUS);
    add_rows(scene, count, 30, 13, 50, 1);
    add_wall(scene, new_box(scene, 400, 20), (Vector){0, 150});
    scene->torus = 400;
}

// An outline about 400 across, whose five lobes travel round it.
static void travelling_lobes(Piece *outline, double time) {
    *outline = (Piece){.is_loop = true};
    for (int index = 0; index < MOST_POINTS; index++) {
        double turns = (double)index / MOST_POINTS;
        Vector point = polar(170 + 30 * sin(10 * PI * turns + 3 * time), turns);
        add_point(outline, (Vector){point.x, 500 + point.y});
    }
}

// A figure with a head and four limbs, which sways and waves, with the noise of a camera.
static void dancer(Piece *outline, double time) {
    const double limbs[] = {0.16, 0.34, 0.54 + 0.08 * sin(5 * time), 0.75,
                            0.96 + 0.08 * sin(4 * time)};
    Random noise = {(uint64_t)(time * STEPS_PER_SECOND / 2)};
    *outline = (Piece){.is_loop = true};
    for (int index = 0; index < 120; index++) {
        double turns = index / 120.0;
        double radius = 60 + random_between(&noise, -0.5, 0.5);
        for (int limb = 0; limb < 5; limb++) {
            double away = remainder(turns - limbs[limb], 1) / 0.035;
            radius += (limb == 3 ? 70 : 150) * exp(-away * away);
        }
        add_point(outline, vector_add(polar(radius, turns), (Vector){60 * sin(2 * time), 480}));
    }
}

static void add_rain(SolidScene *scene, int count, void (*reshape)(Piece *outline, double time)) {
    new_circle(scene, BALL_RADIUS);
    add_cloud(scene, count, 22, 5, 0);
    Piece outline;
    reshape(&outline, 0);
    add_wall(scene, new_polygon(scene, outline), (Vector){0, 0});
    scene->reshape = reshape;
    scene->restart_depth = 700;
}

static void rain_on_lobes(SolidScene *scene, int count) {
    add_rain(scene, count, travelling_lobes);
    scene->friction = scene->rolling = 0;
}

static void rain_on_dancer(SolidScene *scene, int count) {
    add_rain(scene, count, dancer);
}

// The bowl, whose position is the origin, stays still.
static Pose stir(const SceneBody *wall, double time) {
    double pace = wall->position.x / 100;
    return (Pose){vector_add(wall->position, (Vector){0, 30 * sin(3 * pace * time)}),
                  150 * pace * time};
}

static void paddles(SolidScene *scene, int count) {
    balls_in_bowl(scene, count);
    const Figure *paddle = new_box(scene, 50, 8);
    for (int index = 0; index < 4; index++) {
        add_wall(scene, paddle, (Vector){64 * (index - 1.5), 70});
    }
    scene->steer = stir;
}

static Pose sweep(const SceneBody *wall, double time) {
    return (Pose){{wall->position.x * cos(PI * time / 2), wall->position.y}, 0};
}

static void curtain(SolidScene *scene, int count) {
    new_circle(scene, 4);
    scene->chain_length = 30;
    scene->chain_top = (Vector){0, -10};
    for (int index = 0; index < count; index++) {
        int chain = index / 30;
        add_body(scene, (Vector){14 * (chain - 14.5), 10 * (index % 30 + 1)});
    }
    add_wall(scene, new_circle(scene, 40), (Vector){-280, 200});
    scene->steer = sweep;
}

// The bodies fall in a square cage, and are thrown after two seconds.
static void throw_in_cage(SolidScene *scene, int count, double half, double pitch) {
    add_rows(scene, count, (int)(2 * half / pitch), pitch, half - pitch / 2, 0.5);
    Figure *cage = new_figure(scene, "cut 2 box %g %g box %g %g", 2 * half + 20, 2 * half + 20,
                              2 * half, 2 * half);
    add_vessel(scene, cage, rectangle(-half, -half, half, half));
    scene->restitution = 0.5;
    scene->throw_step = 2 * STEPS_PER_SECOND;
    scene->throw_velocity = (Vector){1500, -5000};
}

// The cage is 300 across for 50 bodies, and grows with their number.
static void throw_figures(SolidScene *scene, int count) {
    throw_in_cage(scene, count, 150 * sqrt(count / 50.0), 32);
}

static void thrown_ellipses(SolidScene *scene, int count) {
    new_ellipse(scene, 12, 7);
    throw_figures(scene, count);
}

static void thrown_rings(SolidScene *scene, int count) {
    new_ring(scene, 12);
    throw_figures(scene, count);
}

static void thrown_stars(SolidScene *scene, int count) {
    new_star(scene, 12);
    throw_figures(scene, count);
}

static void thrown_capsules(SolidScene *scene, int count) {
    new_capsule(scene, 12);
    throw_figures(scene, count);
}

static void thrown_letters(SolidScene *scene, int count) {
    for (int arms = 1; arms <= 3; arms++) {
        new_letter(scene, 12, arms);
    }
    throw_figures(scene, count);
}

// Half a turn in 20 steps, after two seconds.
static Pose turn_over(const SceneBody *wall, double time) {
    return (Pose){wall->position, 180 * clamp((time - 2) * STEPS_PER_SECOND / 20, 0, 1)};
}

static void hourglass(SolidScene *scene, int count) {
    new_ellipse(scene, 4.5, 3);
    add_rows(scene, count, 16, 11, 240, 0.5);
    Piece inside = {
        6, .points = {{-150, -250}, {150, -250}, {14, 0}, {150, 250}, {-150, 250}, {-14, 0}}};
    add_vessel(
        scene,
        new_figure(scene, "line 7 0 -150 -250 150 -250 14 0 150 250 -150 250 -14 0 -150 -250"),
        inside);
    scene->restitution = 0.5;
    scene->steer = turn_over;
}

static void spun_rings(SolidScene *scene, int count) {
    new_ring(scene, 12);
    add_cloud(scene, count, 26, 0.5, 0);
    add_vessel(scene, new_figure(scene, "line 5 0 -150 -150 150 -150 150 150 -150 150 -150 -150"),
               rectangle(-150, -150, 150, 150));
    scene->restitution = 0.5;
    scene->wall_spin = 720;
}

const SolidCase solid_cases[] = {
    {"300 balls fall into a bowl", balls_in_bowl, 300},
    {REFERENCE_CASE, balls_in_bowl, 1000},
    {"1,000 balls with a bounce of 0.9", bouncy_balls, 1000},
    {"200 beads in a shaker at 5 Hz", shaker, 200},
    {"300 balls in a turning drum", drum, 300},
    {"300 boxes fall into a bowl", boxes_in_bowl, 300},
    {"A pyramid of 210 boxes", pyramid, 210},
    {"A gas of 10,000 balls", gas_in_box, 10000},
    {"500 balls rain on a changing outline", rain_on_lobes, 500},
    {"A hand in a curtain of 30 chains of 30 beads", curtain, 900},
    {"40 balls fall into a bowl", balls_in_bowl, 40},
    {"3,000 balls fall into a bowl", balls_in_bowl, 3000},
    {"500 balls of mixed sizes", mixed_sizes, 500},
    {"200 mixed shapes", mixed_shapes, 200},
    {"Four paddles stir 500 balls", paddles, 500},
    {"300 balls rain on a silhouette", rain_on_dancer, 300},
    {"A gas of 1,000 balls", gas_in_box, 1000},
    {"A gas of 1,000 on a torus", gas_on_torus, 1000},
    {"A heap of 300 on a torus", heap_on_torus, 300},
    {"170 ellipses in an hourglass", hourglass, 170},
    {"50 rings in a spinning box", spun_rings, 50},
    {"50 ellipses are thrown", thrown_ellipses, 50},
    {"50 rings are thrown", thrown_rings, 50},
    {"200 ellipses are thrown", thrown_ellipses, 200},
    {"200 rings are thrown", thrown_rings, 200},
    {"200 stars are thrown", thrown_stars, 200},
    {"200 capsules are thrown", thrown_capsules, 200},
    {"200 letters are thrown", thrown_letters, 200},
    {NULL, NULL, 0},
};

SolidScene *solid_scene_build(const SolidCase *chosen) {
    SolidScene *scene = allocate_zeroed(1, sizeof *scene);
    scene->bodies = allocate_zeroed(chosen->count, sizeof *scene->bodies);
    scene->steps = MOST_STEPS;
    scene->gravity = 500;
    scene->restitution = 0.3;
    scene->friction = 0.6;
    scene->rolling = 0.1;
    const char *seed = getenv("SEED");
    random_numbers = (Random){seed ? strtoull(seed, NULL, 10) : 3};
    chosen->build(scene, chosen->count);
    return scene;
}

void solid_scene_free(SolidScene *scene) {
    free(scene->bodies);
    free(scene);
}
