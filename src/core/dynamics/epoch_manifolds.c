// Finds the manifolds that the solver will follow through an epoch, and adapts those that would
// mislead it.
#include "core/dynamics/pair_geometry.h"
#include "core/dynamics/pair_search.h"

// A body sinks onto a trembling outline with this time constant.
#define TREMOR_SECONDS 2.0F

// Two bodies with so many pairs would make the solver need many colours.
enum { BUSY_DEGREES = 8 };

// Whether some point is pressed against the other body, and could only hop too briefly to bounce.
static bool is_settling(const Simulation *simulation, const PairFrame *frame,
                        const Manifold *manifolds, int count) {
    for (const Manifold *manifold = manifolds; manifold < manifolds + count; manifold++) {
        for (int point = 0; point < manifold->count; point++) {
            PointMotion motion = point_motion(simulation, frame, manifold, point);
            double square = motion.closing * motion.closing +
                            2 * greater(motion.pressing, 0) * greater(motion.gap, 0);
            if (square < motion.least_hop * motion.least_hop) {
                return true;
            }
        }
    }
    return false;
}

// The solver takes a face to be endless, so that of a spinning body would strike a distant point
// like a long bat. Such a point meets the body's bounding circle instead. Returns whether it does.
static bool round_off(const PairFrame *frame, double span, Manifold *manifold) {
    const RigidBody *reference = manifold->a_is_reference ? frame->a : frame->b;
    if (fabs(body_visible_spin(reference)) * span < SPINNING) {
        return false;
    }
    Vector pivot =
        manifold->a_is_reference ? (Vector){0, 0} : vector_add(frame->offset, manifold->shift);
    Vector arms[] = {vector_subtract(manifold->anchors[0], pivot),
                     vector_subtract(manifold->anchors[manifold->count - 1], pivot)};
    int nearer = vector_square(arms[1]) < vector_square(arms[0]);
    double distance = vector_length(arms[nearer]);
    double gap = distance - reference->radius - manifold->radius;
    if (gap > MARGIN * frame->scale) {
        manifold->normal = manifold->face_normal = vector_scale(arms[nearer], 1 / distance);
        manifold->anchors[0] = manifold->anchors[1] = manifold->anchors[nearer];
        manifold->gaps[0] = gap;
        manifold->height = manifold->distance = distance;
        manifold->low = manifold->high = 0;
        manifold->count = 1;
    }
    return gap > MARGIN * frame->scale;
}

static inline float narrowed_gap(float gap, float band, float share) {
    return gap - (1 - share) * clamp_float(gap, 0, band);
}

// A body that lay on a noisy outline would drop into each dip and be knocked out of it again. So a
// small gap counts for only a share of itself, and the body rides on the peaks of the noise, as an
// envelope follower does.
static void ride_tremor(const Morph *morph, const Geometry *rider, float span,
                        PackedManifold *packed) {
    float band = (float)lesser(morph_tremor(rider), morph->longest_move);
    float share = lesser_float(span / TREMOR_SECONDS, 1);
    float nearest = packed_gap(packed);
    packed->sweep_speed = (narrowed_gap(nearest, band, share) -
                           narrowed_gap(nearest - packed->sweep_speed * span, band, share)) /
                          span;
    float first = narrowed_gap(packed->gaps[0], band, share);
    packed->standoff += packed->gaps[0] - first;
    packed->gaps[0] = first;
    packed->gaps[1] = narrowed_gap(packed->gaps[1], band, share);
}

// Whether the pair can spare its far manifolds, and should. A much larger body may be a container.
static bool is_busy_pair(RigidBody *a, RigidBody *b) {
    const RigidBody *mover = pair_mover(a, b);
    const RigidBody *other = mover == a ? b : a;
    return other->size < 2 * mover->size &&
           mover->degree + (other->is_free ? other->degree : 0) >= BUSY_DEGREES;
}

// Of the manifolds that are listed only for the pair's speed, this keeps the nearest at most.
static void drop_far_manifolds(Manifolds *found, double scale) {
    double most = greater(manifold_gap(manifolds_nearest(found)), 2 * MARGIN * scale);
    for (int index = found->count; index-- > 0;) {
        if (manifold_gap(&found->items[index]) > most) {
            found->items[index] = found->items[--found->count];
        }
    }
}

static void add_flow(const Simulation *simulation, const PairFrame *frame, const Manifold *manifold,
                     PackedManifold *packed) {
    packed->advance = (float)-vector_dot(manifold->flow, manifold_direction(manifold));
    packed->flow_speed = (float)manifold_flow_speed(simulation, frame, manifold);
    packed->sweep_speed = (float)manifold_sweep_speed(simulation, frame->b, manifold);
}

EpochManifolds epoch_manifolds_find(Simulation *simulation, RigidBody *a, RigidBody *b,
                                    bool is_open) {
    PairFrame frame = pair_frame(simulation, a, b, simulation->epoch_start);
    double span = simulation->epoch_end - frame.time;
    double margin = a->is_free && b->is_free ? a->margin + b->margin
                                             : a->leeway + b->leeway + pair_mover(a, b)->margin;
    Manifolds found;
    pair_manifolds(simulation, &frame, span, greater(margin, MARGIN * frame.scale), &found);
    if (found.count > 0 && is_busy_pair(a, b)) {
        drop_far_manifolds(&found, frame.scale);
    }
    for (Manifold *manifold = found.items; manifold < found.items + found.count; manifold++) {
        round_off(&frame, span, manifold);
        PackedManifold *packed = &simulation->manifolds.items[simulation->manifolds.count++];
        manifold_pack(manifold, frame.offset, frame.scale, packed);
        if (b->morph) {
            add_flow(simulation, &frame, manifold, packed);
        }
        if (b->morph && is_open) {
            ride_tremor(b->morph, a->geometry, (float)span, packed);
        }
    }
    return (EpochManifolds){found.count, found.is_deep,
                            a->is_crowded || b->is_crowded || a->is_displacing ||
                                b->is_displacing ||
                                is_settling(simulation, &frame, found.items, found.count)};
}

bool epoch_manifold_refine(Simulation *simulation, RigidBody *a, RigidBody *b,
                           PackedManifold *packed) {
    PairFrame frame = pair_frame(simulation, a, b, simulation->epoch_start);
    Manifold manifold = manifold_unpack(packed, frame.offset, (Vector){0, 0});
    if (round_off(&frame, simulation->epoch_end - frame.time, &manifold)) {
        manifold_pack(&manifold, frame.offset, frame.scale, packed);
    }
    return is_settling(simulation, &frame, &manifold, 1);
}
