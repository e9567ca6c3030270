// Makes the record of a step for its observers.
#include "core/dynamics/pair_events.h"
#include "core/world/world_internal.h"

void world_add_observer(World *world, StepObserver *observer) {
    observer->next = world->observers;
    world->observers = observer;
}

void world_remove_observer(World *world, StepObserver *observer) {
    StepObserver **link = &world->observers;
    while (*link && *link != observer) {
        link = &(*link)->next;
    }
    *link = *link ? observer->next : NULL;
}

bool world_reserve_record(World *world) {
    const Simulation *simulation = &world->simulation;
    world->recorded_hits.count = world->recorded_contacts.count = 0;
    return !world->observers ||
           (ARRAY_RESERVE(&world->recorded_hits,
                          simulation->hits.count + world->changes.begin_count) &&
            ARRAY_RESERVE(&world->recorded_contacts,
                          simulation->is_running ? simulation->table->pairs.count : 0));
}

// The arm runs from the body's position to the contact.
static RecordedBody recorded_body(const World *world, uint32_t slot, Vector arm, Rotation rotation,
                                  bool is_solid) {
    const Body *body = &world->bodies.records.items[slot];
    double inverse_mass = is_solid ? rigid_at(&world->simulation, slot)->inverse_mass : 0;
    return (RecordedBody){bodies_key(&world->bodies, slot), body->serial, body->geometry,
                          rotation_undo(rotation, arm),
                          inverse_mass > 0 ? 1 / inverse_mass : INFINITY};
}

// A begin that no sweep has timed is dated back by its depth and its speed.
void world_record_begin(World *world, SlotPair pair, const ContactSnapshot *snapshot, double time,
                        bool is_swept) {
    const StepContext *step = &world->simulation.step;
    const ContactPoint *touch = &snapshot->touch;
    double speed =
        greater(contact_closing_speed(touch, snapshot->a.velocity, snapshot->b.velocity), 0);
    if (!is_swept && speed * step->timescale > 0) {
        time =
            greater(time + 1000 * lesser(touch->gap, 0) / (speed * step->timescale), step->start);
    }
    ARRAY_APPEND(
        &world->recorded_hits,
        (RecordedHit){
            recorded_body(world, pair.a, touch->arm_a, snapshot->a.transform.rotation, false),
            recorded_body(world, pair.b, touch->arm_b, snapshot->b.transform.rotation, false),
            touch->point, time, speed, 0});
}

static RecordedBody body_of_hit(const World *world, const SolidHit *hit, int side) {
    return recorded_body(world, side ? hit->pair.b : hit->pair.a, hit->arms[side],
                         rotation_from_degrees(hit->angles[side]), true);
}

static void record_solid_pairs(World *world) {
    Simulation *simulation = &world->simulation;
    const Torus *torus = &world->settings.torus;
    for (size_t place = 0; place < simulation->hits.count; place++) {
        const SolidHit *hit = &simulation->hits.items[place];
        ARRAY_APPEND(&world->recorded_hits,
                     (RecordedHit){body_of_hit(world, hit, 0), body_of_hit(world, hit, 1),
                                   torus_wrap(torus, hit->point), world_time_of_hit(world, hit),
                                   hit->speed, hit->impulse});
    }
    for (size_t place = 0;
         simulation->is_running && !is_paused(simulation) && place < simulation->table->pairs.count;
         place++) {
        const SolidPair *pair = &simulation->table->pairs.items[place];
        double rolling = 0;
        if (pair->is_open && pair->force > 0 && pair->count > 0) {
            SolidHit place_of = pair_persistent_contact(simulation, pair, &rolling);
            ARRAY_APPEND(&world->recorded_contacts,
                         (RecordedContact){body_of_hit(world, &place_of, 0),
                                           body_of_hit(world, &place_of, 1),
                                           torus_wrap(torus, place_of.point), pair->force,
                                           place_of.slide, rolling});
        }
    }
}

void world_send_record(World *world) {
    if (!world->observers) {
        return;
    }
    record_solid_pairs(world);
    const StepContext *step = &world->simulation.step;
    StepRecord record = {step->start,
                         step->end,
                         world->stepped,
                         step->now,
                         step->timescale,
                         world->recorded_hits.items,
                         world->recorded_hits.count,
                         world->recorded_contacts.items,
                         world->recorded_contacts.count};
    for (const StepObserver *observer = world->observers; observer; observer = observer->next) {
        observer->on_step(observer->context, &record);
    }
}
