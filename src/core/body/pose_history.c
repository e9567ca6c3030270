// Estimates velocities by finite differences, and builds the paths that sweeps follow.
#include "core/body/pose_history.h"

void motion_start(Motion *motion, MotionHistory *history, TimedPose sample) {
    *motion = (Motion){sample, sample};
    history->burst_start = sample;
    history->tested = sample.pose;
}

void motion_move_irregularly(Motion *motion, MotionHistory *history, TimedPose sample) {
    if (motion_will_jump(motion)) {
        bool is_untested = isnan(history->tested.angle);
        motion_start(motion, history, sample);
        if (is_untested) {
            motion_forget_tested(history);
        }
        return;
    }
    // Regular moves do not write the history, so the start of a burst is recorded at its second
    // pose.
    bool has_velocity = motion_interval(motion) > 0;
    if (has_velocity && history->burst_start.time <= motion->earlier.time) {
        history->burst_start = motion->latest;
    }
    if (sample.time - history->burst_start.time >= BURST_MILLISECONDS - TIME_SLACK) {
        motion->earlier = history->burst_start;
        history->burst_start = sample;
    } else if (!has_velocity) {
        motion->earlier = sample;
    }
    motion->latest = sample;
}

static Pose pose_change(Pose from, Pose to, const Torus *torus) {
    return (Pose){torus_shortest(torus, vector_subtract(to.position, from.position)),
                  shorter_turn(to.angle - from.angle)};
}

Velocity motion_velocity(const Motion *motion, const Torus *torus, bool is_fresh, double now) {
    double interval = motion_interval(motion);
    bool has_stopped = !is_fresh && now - motion->latest.time >= 2 * interval - TIME_SLACK;
    if (interval == 0 || has_stopped) {
        return (Velocity){{0, 0}, 0};
    }
    Pose change = pose_change(motion->earlier.pose, motion->latest.pose, torus);
    double per_second = 1000 / interval;
    return (Velocity){vector_scale(change.position, per_second), change.angle * per_second};
}

Path motion_path(const Motion *motion, const MotionHistory *history, const Geometry *geometry,
                 const Torus *torus) {
    Pose start = isnan(history->tested.angle) ? motion->latest.pose : history->tested;
    Pose change = pose_change(start, motion->latest.pose, torus);
    return (Path){geometry, start, change.position, {0, 0}, change.angle};
}
