// Integrates dynamic bodies in closed form under constant acceleration, and keeps each one's
// trajectory as a linked list of segments.
#include "core/dynamics/trajectory.h"

#include "core/dynamics/impulse.h"

static DynamicBody *dynamic_of(const StepContext *step, uint32_t slot) {
    return dynamic_bodies_at(step->dynamic_bodies, step->bodies, slot);
}

static bool is_dynamic(const StepContext *step, uint32_t slot) {
    return bodies_have(step->bodies, slot, BODY_DYNAMIC);
}

static TrajectorySegment free_flight(const StepContext *step, const DynamicBody *dynamic) {
    double seconds = step->seconds;
    double waited = (dynamic->since - step->start) / 1000;
    Vector gravity = step->gravity;
    Path path = {step->bodies->records.items[dynamic->slot].geometry,
                 bodies_pose(step->bodies, dynamic->slot),
                 vector_scale(dynamic->velocity.linear, seconds),
                 vector_scale(gravity, seconds * seconds / 2), dynamic->velocity.spin * seconds};
    double from = seconds > 0 ? clamp(waited / seconds, 0, 1) : 0;
    return (TrajectorySegment){from, 1, path, dynamic->velocity, gravity, NO_INDEX};
}

void trajectories_restart(const StepContext *step) {
    Trajectories *trajectories = step->trajectories;
    trajectories->segments.count = step->dynamic_bodies->count;
    for (uint32_t index = 0; index < step->dynamic_bodies->count; index++) {
        DynamicBody *dynamic = &step->dynamic_bodies->items[index];
        trajectories->segments.items[index] = free_flight(step, dynamic);
        dynamic->first_segment = index;
        dynamic->last_segment = index;
        bodies_mark_dirty(step->bodies, dynamic->slot);
    }
}

// Another body may speed up one that bounces, so each margin then includes twice the mean
// displacement.
static void estimate_margins(const StepContext *step, bool may_bounce) {
    const Trajectories *trajectories = step->trajectories;
    double total = 0;
    for (size_t index = 0; index < step->dynamic_bodies->count; index++) {
        const TrajectorySegment *segment = &trajectories->segments.items[index];
        Path path = trajectory_path(segment, segment->from, 1);
        step->dynamic_bodies->items[index].motion_margin =
            vector_length(path.displacement) + vector_length(path.quadratic);
        total += step->dynamic_bodies->items[index].motion_margin;
    }
    for (size_t index = 0; may_bounce && index < step->dynamic_bodies->count; index++) {
        step->dynamic_bodies->items[index].motion_margin +=
            2 * total / (double)step->dynamic_bodies->count +
            2 * RESTING_GAP_RATIO * trajectories->segments.items[index].path.geometry->size;
    }
}

bool trajectories_plan(const StepContext *step, bool may_bounce, Problem *problem) {
    Trajectories *trajectories = step->trajectories;
    if (!ARRAY_RESERVE(&trajectories->segments, step->dynamic_bodies->count)) {
        return FAIL_MEMORY(problem);
    }

    trajectories_restart(step);
    estimate_margins(step, may_bounce);
    return true;
}

static double distance_from_start(const Trajectories *trajectories, const DynamicBody *dynamic) {
    Vector home = trajectories->segments.items[dynamic->first_segment].path.start.position;
    double furthest = 0;
    for (uint32_t index = dynamic->first_segment; index != NO_INDEX;
         index = trajectories->segments.items[index].next) {
        const TrajectorySegment *segment = &trajectories->segments.items[index];
        Path path = trajectory_path(segment, segment->from, segment->until);
        double start = vector_length(vector_subtract(path.start.position, home));
        double end = vector_length(vector_subtract(path_pose(&path, 1).position, home));
        furthest = greater(furthest, greater(start, end) + vector_length(path.quadratic) / 4);
    }
    return furthest;
}

bool trajectories_widen_margins(const StepContext *step) {
    bool has_widened = false;
    for (size_t index = 0; index < step->dynamic_bodies->count; index++) {
        DynamicBody *dynamic = &step->dynamic_bodies->items[index];
        if (dynamic->first_segment == dynamic->last_segment) {
            continue;
        }
        double distance = distance_from_start(step->trajectories, dynamic);
        if (distance > dynamic->motion_margin) {
            dynamic->motion_margin = 2 * distance;
            has_widened = true;
        }
    }
    return has_widened;
}

static TrajectorySegment kinematic_segment(const StepContext *step, uint32_t slot) {
    const Torus *torus = &step->rules.torus;
    Velocity velocity = bodies_estimated_velocity(step->bodies, slot, torus, step->now);
    return (TrajectorySegment){0,        1,      bodies_path(step->bodies, slot, torus),
                               velocity, {0, 0}, NO_INDEX};
}

TrajectorySegment trajectory_segment(const StepContext *step, uint32_t slot, double fraction) {
    if (!is_dynamic(step, slot)) {
        return kinematic_segment(step, slot);
    }
    const TrajectorySegment *segment =
        &step->trajectories->segments.items[dynamic_of(step, slot)->first_segment];
    while (segment->next != NO_INDEX && segment->until <= fraction) {
        segment = &step->trajectories->segments.items[segment->next];
    }
    return *segment;
}

TrajectorySegment trajectory_last_segment(const StepContext *step, uint32_t slot) {
    return is_dynamic(step, slot)
               ? step->trajectories->segments.items[dynamic_of(step, slot)->last_segment]
               : kinematic_segment(step, slot);
}

bool trajectory_add_segment(const StepContext *step, uint32_t slot, TrajectorySegment segment,
                            Problem *problem) {
    DynamicBody *dynamic = dynamic_of(step, slot);
    assert(is_dynamic(step, slot));
    uint32_t index = (uint32_t)step->trajectories->segments.count;
    if (!ARRAY_PUSH(&step->trajectories->segments, segment)) {
        return FAIL_MEMORY(problem);
    }
    step->trajectories->segments.items[dynamic->last_segment].until = segment.from;
    step->trajectories->segments.items[dynamic->last_segment].next = index;
    dynamic->last_segment = index;
    return true;
}

// A body that falls for months must still have a pose that can be sent and saved.
static Vector within_limits(Vector vector) {
    return (Vector){clamp(vector.x, -LIMIT_NUMBER, LIMIT_NUMBER),
                    clamp(vector.y, -LIMIT_NUMBER, LIMIT_NUMBER)};
}

// Returns whether the body moved.
static bool finish_body(const StepContext *step, DynamicBody *dynamic) {
    const TrajectorySegment *segment = &step->trajectories->segments.items[dynamic->last_segment];
    Pose pose = path_pose(&segment->path, 1 - segment->from);
    pose.position = within_limits(torus_wrap(&step->rules.torus, pose.position));
    pose.angle = fmod(pose.angle, 360);
    dynamic->velocity = trajectory_velocity(segment, 1, step->seconds);
    dynamic->velocity.linear = within_limits(dynamic->velocity.linear);
    dynamic->since = step->now;

    return bodies_set_simulated_pose(step->bodies, dynamic->slot, (TimedPose){pose, step->now});
}

size_t trajectories_finish(const StepContext *step) {
    size_t moved = 0;
    for (size_t index = 0; index < step->dynamic_bodies->count; index++) {
        DynamicBody *dynamic = &step->dynamic_bodies->items[index];
        if (is_dynamic(step, dynamic->slot)) {
            moved += finish_body(step, dynamic);
        }
    }
    step->trajectories->segments.count = 0;
    return moved;
}
