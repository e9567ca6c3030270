#include "solid_quality.h"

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

double count_escapes(const SolidScene *scene, const BodyMotion *bodies, int step) {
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

double mean_overlap(const SolidScene *scene, const BodyMotion *bodies) {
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
double energy_kept(const SolidScene *scene, const BodyMotion *bodies) {
    double before = 0;
    double after = 0;
    for (int index = 0; index < scene->count; index++) {
        before += vector_square(scene->bodies[index].velocity);
        after += vector_square(bodies[index].velocity);
    }
    return 100 * after / before;
}

double chain_stretch(const SolidScene *scene, const BodyMotion *bodies) {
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
