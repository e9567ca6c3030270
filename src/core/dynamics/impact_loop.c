#include "core/dynamics/impact_loop.h"

#include "core/shape/mass.h"
#include "core/world/world_internal.h"

enum { STRIKES_PER_BODY = 128, COSTLY_STRIKE = 32, SWEEPS_PER_STEP = 2048, SWEEPS_PER_PAIR = 16 };

// NULL for a body that the world does not move.
static Bouncer *bouncer_of(const World *world, uint32_t slot) {
    if (!bodies_have(&world->bodies, slot, BODY_DYNAMIC)) {
        return NULL;
    }
    return &world->bounces.bouncers.items[world->bodies.records.items[slot].drive];
}

static bool is_movable(const World *world, uint32_t slot) {
    const Bouncer *bouncer = bouncer_of(world, slot);
    return bouncer && !bouncer->is_halted;
}

bool impact_loop_start(World *world, Problem *problem) {
    ImpactLoop *bounces = &world->bounces;
    if (!ARRAY_RESERVE(&bounces->bouncers, world->trajectories.drives.count)) {
        return FAIL_MEMORY(problem);
    }
    for (size_t index = 0; index < world->trajectories.drives.count; index++) {
        bounces->bouncers.items[index] = (Bouncer){.first_link = NO_INDEX};
    }
    bounces->pairs.count = 0;
    bounces->agenda.count = 0;
    return true;
}

bool impact_loop_add(World *world, SlotPair pair, double restitution, Problem *problem) {
    SolidPair solid = {.pair = bodies_order(&world->bodies, pair), .restitution = restitution};
    Contact *contact = contacts_find(&world->contacts, pair);
    if (contact) {
        contact->examined = world->search;
        solid.is_open = true;
        solid.is_resting = contact->is_resting;
    }
    for (uint32_t side = 0; side < 2; side++) {
        Bouncer *bouncer = bouncer_of(world, side == 0 ? solid.pair.a : solid.pair.b);
        if (bouncer) {
            solid.next_link[side] = bouncer->first_link;
            bouncer->first_link = 2 * (uint32_t)world->bounces.pairs.count + side;
        }
    }
    return ARRAY_PUSH(&world->bounces.pairs, solid) || FAIL_MEMORY(problem);
}

// Looks for a pair's next strike, on the legs that its bodies are on now.
static bool forecast(World *world, uint32_t index, Problem *problem) {
    SolidPair *solid = &world->bounces.pairs.items[index];
    solid->version++;
    if (!is_movable(world, solid->pair.a) && !is_movable(world, solid->pair.b)) {
        return true;
    }
    world->bounces.sweeps_left -= world->bounces.sweeps_left > 0;
    TrajectorySegment a = trajectory_last_leg(world, solid->pair.a);
    TrajectorySegment b = trajectory_last_leg(world, solid->pair.b);
    double from = greater(a.from, b.from);
    Path path_a = leg_between(&a, from, 1);
    Path path_b = leg_between(&b, from, 1);
    TimeOfImpact impact = {0};
    bool strikes = time_of_impact(&path_a, &path_b, &world->settings.torus, 0, &impact);
    solid->sweep_gave_up = !strikes && impact.contact.approximate;
    if (!strikes && !solid->sweep_gave_up) {
        return true;
    }
    solid->forecast = (TimeOfImpact){stretch_fraction(from, 1, impact.fraction), impact.contact};
    Impact appointment = {solid->forecast.fraction, pair_key(solid->pair), index, solid->version};
    return impact_queue_add(&world->bounces.agenda, appointment) || FAIL_MEMORY(problem);
}

// `done` is a pair that has been looked at already.
static bool forecast_body(World *world, uint32_t slot, uint32_t done, Problem *problem) {
    for (uint32_t link = bouncer_of(world, slot)->first_link; link != NO_INDEX;
         link = world->bounces.pairs.items[link / 2].next_link[link % 2]) {
        if (link / 2 != done && !forecast(world, link / 2, problem)) {
            return false;
        }
    }
    return true;
}

static SolverBody make_striker(const World *world, uint32_t slot, double fraction) {
    TrajectorySegment leg = trajectory_last_leg(world, slot);
    SolverBody striker = {.leg = {fraction, 1, leg_between(&leg, fraction, fraction + 1),
                                  leg_velocity(&leg, fraction, world->trajectories.seconds),
                                  leg.acceleration, NO_INDEX}};
    const Bouncer *bouncer = bouncer_of(world, slot);
    if (bouncer && bouncer->is_halted) {
        striker.leg.velocity = (Velocity){{0, 0}, 0};
    } else if (bouncer) {
        striker.inverse_mass = 1;
        striker.support = bouncer->support;
        striker.strike_count = bouncer->strike_count;
    }
    return striker;
}

static void weigh(SolverBody *a, SolverBody *b) {
    if (a->inverse_mass == 0 || b->inverse_mass == 0) {
        return;
    }
    double area_a = geometry_area(a->leg.path.geometry);
    double area_b = geometry_area(b->leg.path.geometry);
    if (area_a + area_b > 0) {
        // Never quite 0, which would mean immovable.
        a->inverse_mass = greater(area_b / (area_a + area_b), 1e-12);
        b->inverse_mass = greater(area_a / (area_a + area_b), 1e-12);
    }
}

static double strike_moment(double fraction) {
    return fraction > 0 ? fraction : SUDDEN;
}

// Whether an open pair came apart between its last strike and this one.
static bool has_flown(const World *world, const SolidPair *solid) {
    if (solid->is_resting || solid->forecast.fraction <= solid->last_strike) {
        return false;
    }
    double midway = (solid->last_strike + solid->forecast.fraction) / 2;
    TrajectorySegment a = trajectory_leg(world, solid->pair.a, midway);
    TrajectorySegment b = trajectory_leg(world, solid->pair.b, midway);
    return !pair_within(leg_placed(&a, greater(midway, a.from)),
                        leg_placed(&b, greater(midway, b.from)), &world->settings.torus,
                        world->settings.release);
}

static bool report_strike(World *world, SolidPair *solid, const Strike *strike, Problem *problem) {
    if (solid->is_open && has_flown(world, solid)) {
        solid->is_open = false;
        if (!changes_add_end(&world->changes, solid->pair, solid->last_strike, problem)) {
            return false;
        }
    }
    solid->last_strike = solid->forecast.fraction;
    if (solid->is_open) {
        return true;
    }
    solid->is_open = true;
    FirstTouch first = {strike->touch, contact_closing_speed(&strike->touch, strike->a.leg.velocity,
                                                             strike->b.leg.velocity)};
    return changes_add_begin(&world->changes, solid->pair, strike_moment(solid->last_strike),
                             &first, problem);
}

// A halted body keeps its velocity for the next step, and goes nowhere in this one.
static bool send_off(World *world, uint32_t slot, SolverBody *striker, bool must_halt,
                     Problem *problem) {
    Bouncer *bouncer = bouncer_of(world, slot);
    bouncer->support = striker->support;
    bouncer->strike_count = striker->strike_count + 1;
    if (must_halt || bouncer->strike_count >= STRIKES_PER_BODY) {
        bouncer->is_halted = true;
        striker->leg.path =
            (Path){.geometry = striker->leg.path.geometry, .start = striker->leg.path.start};
        striker->leg.acceleration = (Vector){0, 0};
        world->notices |= NOTICE_TRAPPED;
    }
    return trajectory_add_leg(world, slot, striker->leg, problem);
}

// How deep an outline is in anything but a disc takes a long search, and pushing by that need not
// part them, so a step allows only a few such strikes.
static bool is_costly(const Strike *strike) {
    const Geometry *a = strike->a.leg.path.geometry;
    const Geometry *b = strike->b.leg.path.geometry;
    bool is_deep = strike->touch.gap < -RESTING_HOLD * lesser(a->size, b->size);
    return is_deep && (a->form == FORM_OUTLINE || b->form == FORM_OUTLINE) &&
           a->form != FORM_DISC && b->form != FORM_DISC;
}

static bool play_strike(World *world, uint32_t index, Problem *problem) {
    SolidPair *solid = &world->bounces.pairs.items[index];
    SlotPair pair = solid->pair;
    Strike strike = {make_striker(world, pair.a, solid->forecast.fraction),
                     make_striker(world, pair.b, solid->forecast.fraction),
                     solid->forecast.contact,
                     solid->restitution,
                     world->settings.gravity,
                     world->trajectories.seconds,
                     solid->is_resting};
    if (!solid->sweep_gave_up) {
        if (!report_strike(world, solid, &strike, problem)) {
            return false;
        }
        weigh(&strike.a, &strike.b);
        strike_resolve(&strike);
        solid->is_resting = strike.is_resting;
    }
    if (is_costly(&strike)) {
        strike.a.strike_count += COSTLY_STRIKE;
        strike.b.strike_count += COSTLY_STRIKE;
    }
    bool must_halt = solid->sweep_gave_up || world->bounces.sweeps_left == 0;
    bool moves_a = strike.a.inverse_mass > 0;
    bool moves_b = strike.b.inverse_mass > 0;
    return (!moves_a || send_off(world, pair.a, &strike.a, must_halt, problem)) &&
           (!moves_b || send_off(world, pair.b, &strike.b, must_halt, problem)) &&
           (!moves_a || forecast_body(world, pair.a, NO_INDEX, problem)) &&
           (!moves_b || forecast_body(world, pair.b, moves_a ? index : NO_INDEX, problem));
}

// A wall whose poses come less often than steps moves in jerks, and what rests on it keeps
// drifting off and being caught up. That is still resting.
static double jerk(const World *world, uint32_t slot, const TrajectorySegment *leg, Vector arm,
                   Vector normal) {
    if (bouncer_of(world, slot)) {
        return 0;
    }
    double seconds = motion_interval(&world->bodies.motions.items[slot]) / 1000;
    double speed = fabs(vector_dot(velocity_at(leg->velocity, arm), normal));
    return 2 * speed * greater(seconds, world->trajectories.seconds);
}

static bool still_rests(const World *world, const SolidPair *solid, const TrajectorySegment *a,
                        const TrajectorySegment *b) {
    Placed end_a = leg_placed(a, 1);
    Placed end_b = leg_placed(b, 1);
    ContactPoint touch = pair_measure(end_a, end_b, &world->settings.torus);
    return touch.gap <= strike_resting_gap(end_a, end_b) +
                            jerk(world, solid->pair.a, a, touch.arm_a, touch.normal) +
                            jerk(world, solid->pair.b, b, touch.arm_b, touch.normal);
}

static bool end_if_apart(World *world, SolidPair *solid, Problem *problem) {
    TrajectorySegment a = trajectory_last_leg(world, solid->pair.a);
    TrajectorySegment b = trajectory_last_leg(world, solid->pair.b);
    if (solid->is_resting && still_rests(world, solid, &a, &b)) {
        return true;
    }
    double from = greater(a.from, b.from);
    Path path_a = leg_between(&a, from, 1);
    Path path_b = leg_between(&b, from, 1);
    ContactRules rules = world_contact_rules(world);
    ContactChange change = contact_follow(&rules, &path_a, &path_b, true);
    if (!change.ends) {
        return true;
    }
    solid->is_open = false;
    // With no touch on these last legs, it ended when the last strike threw the bodies apart.
    double fraction = change.end_fraction == SUDDEN
                          ? strike_moment(solid->last_strike)
                          : stretch_fraction(from, 1, change.end_fraction);
    return changes_add_end(&world->changes, solid->pair, fraction, problem);
}

bool impact_loop_play(World *world, Problem *problem) {
    ImpactLoop *bounces = &world->bounces;
    bounces->sweeps_left = SWEEPS_PER_STEP + SWEEPS_PER_PAIR * bounces->pairs.count;
    for (uint32_t index = 0; index < bounces->pairs.count; index++) {
        if (!forecast(world, index, problem)) {
            return false;
        }
    }
    while (bounces->agenda.count > 0) {
        Impact next = impact_queue_take(&bounces->agenda);
        bool is_current = next.version == bounces->pairs.items[next.index].version;
        if (is_current && !play_strike(world, next.index, problem)) {
            return false;
        }
    }
    for (size_t index = 0; index < bounces->pairs.count; index++) {
        SolidPair *solid = &bounces->pairs.items[index];
        if (solid->is_open && !end_if_apart(world, solid, problem)) {
            return false;
        }
    }
    return true;
}

void impact_loop_finish(World *world) {
    for (size_t index = 0; index < world->bounces.pairs.count; index++) {
        const SolidPair *solid = &world->bounces.pairs.items[index];
        if (solid->is_open) {
            contacts_find(&world->contacts, solid->pair)->is_resting = solid->is_resting;
        }
    }
    world->bounces.pairs.count = 0;
}

void impact_loop_free(ImpactLoop *bounces) {
    ARRAY_FREE(&bounces->pairs);
    ARRAY_FREE(&bounces->bouncers);
    ARRAY_FREE(&bounces->agenda);
}
