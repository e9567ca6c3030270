// [collide~]: the contact between two shapes at every sample, with signals added to A's pose.
#include "core/narrow_phase/pair.h"
#include "pd/pair/pair_object.h"

enum { IN_X, IN_Y, IN_ANGLE, OUT_TRIGGER, OUT_GATE, OUT_SPEED, OUT_GAP, SIGNAL_COUNT };

typedef struct {
    PairObject base;
    t_float scalar_x; // Pd's stand-in for an unconnected left inlet
    t_sample *signals[SIGNAL_COUNT];
    int block_size;
    double sample_milliseconds;
    // A subpatch may run several blocks at one logical time, so samples are counted from that time.
    double tick_time;
    int samples_since_tick;
    // Messages and signals each move A at their own rate, so each has a velocity of its own.
    Motion anchor; // A's pose as its `shape` gave it
    MotionHistory anchor_history;
    bool anchor_is_fresh;
    Motion offset;        // what the signals add
    bool has_offset;      // false until the first sample, and while a shape is missing
    bool is_stale;        // the last answer may no longer hold
    bool has_new_message; // a message has come since the last test
    t_sample speed;
    t_sample gap;
    t_outlet *bang;
    t_clock *bang_clock;
    ARRAY(double) bang_times; // in the units of Pd's clocks
    size_t bangs_sent;
    t_clock *warning_clock;
} CollideTilde;

static Pose pose_of_a(const CollideTilde *collide) {
    Pose anchor = collide->anchor.latest.pose;
    Pose offset = collide->offset.latest.pose;
    return (Pose){vector_add(anchor.position, offset.position), anchor.angle + offset.angle};
}

static void move_anchor(CollideTilde *collide, BodyKey key, TimedPose sample) {
    const TrackedBody *a = &collide->base.tracker.bodies[SIDE_A];
    if (a->geometry && key_equal(a->key, key) && !motion_will_jump(&a->motion)) {
        motion_move(&collide->anchor, &collide->anchor_history, sample);
    } else {
        motion_start(&collide->anchor, &collide->anchor_history, sample);
    }
    collide->anchor_is_fresh = true;
}

static void place(void *self, PairSide side, Shape shape) {
    CollideTilde *collide = self;
    double now = logical_now();
    if (side == SIDE_A) {
        move_anchor(collide, shape.key, (TimedPose){shape.pose, now});
        shape.pose = pose_of_a(collide);
        // A block's samples are timed from its logical time on, so they may be ahead of a message.
        now = greater(now, collide->offset.latest.time);
    }
    pair_tracker_set_shape(&collide->base.tracker, side, shape.key, shape.geometry, shape.pose,
                           now);
}

// Nothing is queued, because a forced end shows in the gate signal at the next sample.
static void report(void *self, const PairEvents *events) {
    (void)self;
    (void)events;
}

static void after_message(void *self) {
    CollideTilde *collide = self;
    collide->is_stale = true;
    collide->has_new_message = true;
}

static void on_bang_due(CollideTilde *collide) {
    if (++collide->bangs_sent < collide->bang_times.count) {
        clock_set(collide->bang_clock, collide->bang_times.items[collide->bangs_sent]);
    } else {
        collide->bang_times.count = 0;
        collide->bangs_sent = 0;
    }
    outbox_bang(&collide->base.object.outbox, collide->bang);
    object_flush(&collide->base.object);
}

// Aims at the middle of the sample, so that rounding cannot move it to the one before.
static void schedule_bang(CollideTilde *collide, int sample) {
    if (collide->bang_times.count == collide->bang_times.capacity) {
        return;
    }
    double due = clock_getsystimeafter((sample + 0.5) * collide->sample_milliseconds);
    if (collide->bang_times.count == 0) {
        clock_set(collide->bang_clock, due);
    }
    ARRAY_APPEND(&collide->bang_times, due);
}

static bool is_usable(Pose pose) {
    return fabs(pose.position.x) <= LIMIT_NUMBER && fabs(pose.position.y) <= LIMIT_NUMBER &&
           fabs(pose.angle) <= LIMIT_NUMBER;
}

// The signals' velocity is measured since their last change, which suits steps as well as ramps.
static void follow_signals(CollideTilde *collide, TimedPose sample) {
    PairTracker *tracker = &collide->base.tracker;
    if (!is_usable(sample.pose) ||
        (collide->has_offset && pose_equal(sample.pose, collide->offset.latest.pose))) {
        return;
    }
    if (collide->has_offset && !motion_will_jump(&tracker->bodies[SIDE_A].motion)) {
        motion_advance(&collide->offset, sample);
    } else {
        collide->offset = (Motion){sample, sample};
    }
    collide->has_offset = true;
    collide->is_stale = true;
    pair_tracker_set_sample(tracker, SIDE_A, pose_of_a(collide), sample.time);
}

static double closing_speed(const CollideTilde *collide, const ContactPoint *contact, double now) {
    const Torus *torus = &collide->base.tracker.rules.torus;
    const TrackedBody *b = &collide->base.tracker.bodies[SIDE_B];
    Velocity from_messages =
        motion_velocity(&collide->anchor, torus, collide->anchor_is_fresh, now);
    Velocity from_signals = motion_velocity(&collide->offset, torus, false, now);
    Velocity both = {vector_add(from_messages.linear, from_signals.linear),
                     from_messages.spin + from_signals.spin};
    Velocity of_b = motion_velocity(&b->motion, torus, b->is_fresh, now);
    return greater(contact_closing_speed(contact, both, of_b), 0);
}

// Returns whether a contact began. Most samples clearly change nothing, so they return before any
// events are made.
static bool test(CollideTilde *collide, double now) {
    PairTracker *tracker = &collide->base.tracker;
    Placed a = tracked_body_placed(&tracker->bodies[SIDE_A]);
    Placed b = tracked_body_placed(&tracker->bodies[SIDE_B]);
    ContactPoint contact = pair_measure(a, b, &tracker->rules.torus);
    collide->gap = (t_sample)contact.gap;
    collide->is_stale = false;
    bool holds = tracker->is_open ? contact.gap <= tracker->rules.release
                                  : contact.gap > pair_tolerance(a, b);
    if (holds && !collide->has_new_message && !contact.approximate) {
        return false;
    }
    if (!tracker->is_open) {
        overlap_point_correct(a, b, &tracker->rules.torus, &contact);
    }
    double speed = closing_speed(collide, &contact, now);
    bool begins = pair_tracker_test(tracker, now, &contact.gap).events[0].kind == EVENT_BEGIN;
    if (begins) {
        collide->speed = (t_sample)speed;
    }
    collide->anchor_is_fresh = false;
    collide->has_new_message = false;
    return begins;
}

// Outputs may share their buffers with inputs, so each sample is read before any is written.
static void run_block(CollideTilde *collide) {
    t_sample *const *signals = collide->signals;
    for (int index = 0; index < collide->block_size; index++) {
        int sample = collide->samples_since_tick + index;
        double now = collide->tick_time + sample * collide->sample_milliseconds;
        Pose offset = {{signals[IN_X][index], signals[IN_Y][index]}, signals[IN_ANGLE][index]};
        follow_signals(collide, (TimedPose){offset, now});
        bool begins = collide->is_stale && test(collide, now);
        if (begins) {
            schedule_bang(collide, sample);
        }
        signals[OUT_TRIGGER][index] = begins;
        signals[OUT_GATE][index] = collide->base.tracker.is_open;
        signals[OUT_SPEED][index] = collide->speed;
        signals[OUT_GAP][index] = collide->gap;
    }
}

static void run_silent_block(CollideTilde *collide) {
    collide->has_offset = false;
    collide->speed = 0;
    for (int signal = OUT_TRIGGER; signal < SIGNAL_COUNT; signal++) {
        for (int index = 0; index < collide->block_size; index++) {
            collide->signals[signal][index] = 0;
        }
    }
}

static t_int *perform(t_int *arguments) {
    CollideTilde *collide = (CollideTilde *)arguments[1];
    double now = logical_now();
    if (now != collide->tick_time) {
        collide->tick_time = now;
        collide->samples_since_tick = 0;
    }
    if (pair_tracker_is_complete(&collide->base.tracker)) {
        run_block(collide);
    } else {
        run_silent_block(collide);
    }
    collide->samples_since_tick += collide->block_size;
    if (collide->base.tracker.approximated && !collide->base.warned_of_approximation) {
        clock_delay(collide->warning_clock, 0);
    }
    return arguments + 2;
}

static void on_dsp(CollideTilde *collide, t_signal **signals) {
    for (int index = 0; index < SIGNAL_COUNT; index++) {
        collide->signals[index] = signals[index]->s_vec;
    }
    double rate = signals[0]->s_sr > 0 ? signals[0]->s_sr : sys_getsr();
    collide->block_size = signals[0]->s_n;
    collide->sample_milliseconds = 1000 / rate;
    // Reserve room for a begin at every sample of one scheduler tick, since `perform` cannot
    // allocate.
    double tick_size = sys_getblksize() * rate / greater(sys_getsr(), 1);
    if (!ARRAY_RESERVE(&collide->bang_times, (size_t)greater(tick_size, collide->block_size) + 1)) {
        console_error(&collide->base.object.console, "dsp", "out of memory");
    }
    dsp_add(perform, 1, collide);
}

static void init(void *self) {
    CollideTilde *collide = self;
    Object *object = &collide->base.object;
    t_symbol *signal = gensym("signal");
    collide->base.place = place;
    collide->base.report = report;
    for (int index = IN_Y; index <= IN_ANGLE; index++) {
        inlet_new(&object->pd, &object->pd.ob_pd, signal, signal);
    }
    object_add_right_inlet(object);
    for (int index = OUT_TRIGGER; index <= OUT_GAP; index++) {
        outlet_new(&object->pd, signal);
    }
    collide->bang = object_add_outlet(object);
    collide->bang_clock = clock_new(collide, (t_method)on_bang_due);
    collide->warning_clock = clock_new(&collide->base, (t_method)pair_object_warn_if_approximate);
}

static void destroy(void *self) {
    CollideTilde *collide = self;
    clock_free(collide->bang_clock);
    clock_free(collide->warning_clock);
    ARRAY_FREE(&collide->bang_times);
    pair_tracker_free(&collide->base.tracker);
}

static void add_methods(t_class *class) {
    class_domainsignalin(class, offsetof(CollideTilde, scalar_x));
    class_addmethod(class, (t_method)on_dsp, gensym("dsp"), A_CANT, A_NULL);
}

const ClassSpec collide_tilde_spec = {
    .name = "collide~",
    .size = sizeof(CollideTilde),
    .commands = pair_commands,
    .keeps_shapes = true,
    .init = init,
    .after_message = after_message,
    .destroy = destroy,
    .add_methods = add_methods,
};
