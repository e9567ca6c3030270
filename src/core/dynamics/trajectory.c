#include "core/dynamics/trajectory.h"

#include "core/world/parking.h"
#include "core/world/world_internal.h"

static DynamicBody *drive_of(const World *world, uint32_t slot) {
    return &world->trajectories.drives.items[world->bodies.records.items[slot].drive];
}

static bool is_dynamic(const World *world, uint32_t slot) {
    return bodies_have(&world->bodies, slot, BODY_DYNAMIC);
}

DynamicBody *trajectories_start_drive(World *world, uint32_t slot, double now) {
    parking_release(&world->bodies, slot);
    Body *body = &world->bodies.records.items[slot];
    if (body->drive == NO_INDEX) {
        body->drive = (uint32_t)world->trajectories.drives.count;
        ARRAY_APPEND(&world->trajectories.drives, (DynamicBody){.slot = slot, .since = now});
    }
    if (body->grab_count == 0) {
        world->bodies.flags.items[slot] |= BODY_DYNAMIC;
    }
    return drive_of(world, slot);
}

void trajectories_stop_drive(World *world, uint32_t slot) {
    Body *records = world->bodies.records.items;
    if (records[slot].drive == NO_INDEX) {
        return;
    }
    DynamicBody last = world->trajectories.drives.items[--world->trajectories.drives.count];
    *drive_of(world, slot) = last;
    records[last.slot].drive = records[slot].drive;
    records[slot].drive = NO_INDEX;
    world->bodies.flags.items[slot] &= (uint8_t)~BODY_DYNAMIC;
}

static TrajectorySegment free_flight(const World *world, const DynamicBody *drive) {
    double seconds = world->trajectories.seconds;
    double waited = (drive->since - world->stepped) / 1000;
    Vector gravity = world->settings.gravity;
    Path path = {world->bodies.records.items[drive->slot].geometry,
                 bodies_pose(&world->bodies, drive->slot),
                 vector_scale(drive->velocity.linear, seconds),
                 vector_scale(gravity, seconds * seconds / 2), drive->velocity.spin * seconds};
    double from = seconds > 0 ? clamp(waited / seconds, 0, 1) : 0;
    return (TrajectorySegment){from, 1, path, drive->velocity, gravity, NO_INDEX};
}

void trajectories_restart(World *world) {
    Trajectories *trajectories = &world->trajectories;
    trajectories->legs.count = trajectories->drives.count;
    for (uint32_t index = 0; index < trajectories->drives.count; index++) {
        DynamicBody *drive = &trajectories->drives.items[index];
        trajectories->legs.items[index] = free_flight(world, drive);
        drive->first_leg = index;
        drive->last_leg = index;
        bodies_mark_dirty(&world->bodies, drive->slot);
    }
}

// A body that bounces may be sped up by another, so it gets a share of everyone's travel too.
static void estimate_roams(Trajectories *trajectories, bool may_bounce) {
    double total = 0;
    for (size_t index = 0; index < trajectories->drives.count; index++) {
        const TrajectorySegment *leg = &trajectories->legs.items[index];
        Path path = leg_between(leg, leg->from, 1);
        trajectories->drives.items[index].motion_margin =
            vector_length(path.displacement) + vector_length(path.quadratic);
        total += trajectories->drives.items[index].motion_margin;
    }
    for (size_t index = 0; may_bounce && index < trajectories->drives.count; index++) {
        trajectories->drives.items[index].motion_margin +=
            2 * total / (double)trajectories->drives.count +
            2 * RESTING_HOLD * trajectories->legs.items[index].path.geometry->size;
    }
}

bool trajectories_plan(World *world, double now, Problem *problem) {
    Trajectories *trajectories = &world->trajectories;
    if (!ARRAY_RESERVE(&trajectories->legs, trajectories->drives.count)) {
        return FAIL_MEMORY(problem);
    }
    trajectories->now = now;
    trajectories->seconds = (now - world->stepped) / 1000;
    trajectories_restart(world);
    estimate_roams(trajectories, world->rules.bounce_count > 0);
    return true;
}

static double distance_roamed(const Trajectories *trajectories, const DynamicBody *drive) {
    Vector home = trajectories->legs.items[drive->first_leg].path.start.position;
    double furthest = 0;
    for (uint32_t index = drive->first_leg; index != NO_INDEX;
         index = trajectories->legs.items[index].next) {
        const TrajectorySegment *leg = &trajectories->legs.items[index];
        Path path = leg_between(leg, leg->from, leg->until);
        double start = vector_length(vector_subtract(path.start.position, home));
        double end = vector_length(vector_subtract(path_pose(&path, 1).position, home));
        furthest = greater(furthest, greater(start, end) + vector_length(path.quadratic) / 4);
    }
    return furthest;
}

bool trajectories_widen_roams(World *world) {
    bool has_widened = false;
    for (size_t index = 0; index < world->trajectories.drives.count; index++) {
        DynamicBody *drive = &world->trajectories.drives.items[index];
        if (drive->first_leg == drive->last_leg) {
            continue;
        }
        double distance = distance_roamed(&world->trajectories, drive);
        if (distance > drive->motion_margin) {
            drive->motion_margin = 2 * distance;
            has_widened = true;
        }
    }
    return has_widened;
}

static TrajectorySegment given_leg(const World *world, uint32_t slot) {
    const Body *body = &world->bodies.records.items[slot];
    Path path = motion_path(&world->bodies.motions.items[slot], &body->history, body->geometry,
                            &world->settings.torus);
    return (TrajectorySegment){
        0, 1, path, trajectory_velocity(world, slot, world->trajectories.now), {0, 0}, NO_INDEX};
}

TrajectorySegment trajectory_leg(const World *world, uint32_t slot, double fraction) {
    if (!is_dynamic(world, slot)) {
        return given_leg(world, slot);
    }
    const TrajectorySegment *leg =
        &world->trajectories.legs.items[drive_of(world, slot)->first_leg];
    while (leg->next != NO_INDEX && leg->until <= fraction) {
        leg = &world->trajectories.legs.items[leg->next];
    }
    return *leg;
}

TrajectorySegment trajectory_last_leg(const World *world, uint32_t slot) {
    return is_dynamic(world, slot) ? world->trajectories.legs.items[drive_of(world, slot)->last_leg]
                                   : given_leg(world, slot);
}

bool trajectory_add_leg(World *world, uint32_t slot, TrajectorySegment leg, Problem *problem) {
    DynamicBody *drive = drive_of(world, slot);
    uint32_t index = (uint32_t)world->trajectories.legs.count;
    if (!ARRAY_PUSH(&world->trajectories.legs, leg)) {
        return FAIL_MEMORY(problem);
    }
    world->trajectories.legs.items[drive->last_leg].until = leg.from;
    world->trajectories.legs.items[drive->last_leg].next = index;
    drive->last_leg = index;
    return true;
}

// A body that falls for months must still have a pose that can be sent and saved.
static Vector within_limits(Vector vector) {
    return (Vector){clamp(vector.x, -LIMIT_NUMBER, LIMIT_NUMBER),
                    clamp(vector.y, -LIMIT_NUMBER, LIMIT_NUMBER)};
}

static void finish_drive(World *world, DynamicBody *drive) {
    const TrajectorySegment *leg = &world->trajectories.legs.items[drive->last_leg];
    Pose pose = path_pose(&leg->path, 1 - leg->from);
    pose.position = within_limits(torus_wrap(&world->settings.torus, pose.position));
    pose.angle = fmod(pose.angle, 360);
    drive->velocity = leg_velocity(leg, 1, world->trajectories.seconds);
    drive->velocity.linear = within_limits(drive->velocity.linear);
    drive->since = world->trajectories.now;

    Motion *motion = &world->bodies.motions.items[drive->slot];
    if (pose_equal(pose, motion->latest.pose)) {
        return;
    }
    bool will_jump = motion_will_jump(motion);
    motion_start(motion, &world->bodies.records.items[drive->slot].history,
                 (TimedPose){pose, world->trajectories.now});
    if (will_jump) {
        motion_jump(motion);
    }
    world->revision++;
}

void trajectories_finish(World *world) {
    for (size_t index = 0; index < world->trajectories.drives.count; index++) {
        DynamicBody *drive = &world->trajectories.drives.items[index];
        if (is_dynamic(world, drive->slot)) {
            finish_drive(world, drive);
        }
    }
    world->trajectories.legs.count = 0;
}

Velocity trajectory_velocity(const World *world, uint32_t slot, double now) {
    if (is_dynamic(world, slot)) {
        return drive_of(world, slot)->velocity;
    }
    return motion_velocity(&world->bodies.motions.items[slot], &world->settings.torus,
                           bodies_have(&world->bodies, slot, BODY_FRESH), now);
}
