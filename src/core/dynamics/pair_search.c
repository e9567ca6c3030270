// Builds the graph of movers and solid pairs, and extends it during the step by querying the broad
// phase, so that a step never has to start again.
#include "core/dynamics/pair_search.h"

#include "core/dynamics/trajectory.h"
#include "core/manifold/outline_range.h"

// Widened movers are searched one by one. When there are this many, the broad phase takes them in.
enum { MOST_WIDENED = 256, SEARCH_WORK = 60 };

Mover *search_mover(Simulation *simulation, uint32_t slot) {
    Mover *mover = simulation->by_slot.items[slot];
    if (mover) {
        return mover;
    }
    mover = simulation_take(simulation, sizeof *mover);
    if (!mover) {
        return NULL;
    }
    mover_start(mover, simulation->step, slot);
    mover->is_asleep = mover->rank == RANK_FREE;
    mover->margin = mover_excursion(mover);
    if (!mover->dynamic && !mover->morph) {
        mover->excursion = mover->margin;
    }
    mover->pace = mover->dynamic ? INFINITY : mover_pace(mover);
    if (mover->morph) {
        mover->margin = mover->morph->base ? mover->morph->longest_move : 0;
        simulation_step_mover(simulation, mover);
    }
    prefetch(simulation->scratch.bytes_left > 3 * sizeof *mover ? mover + 2 : NULL, sizeof *mover);
    simulation->by_slot.items[slot] = mover;
    ARRAY_APPEND(&simulation->movers, slot);
    simulation->work += MOVER_WORK;
    return mover;
}

void search_activate(Simulation *simulation, Mover *mover) {
    mover->is_asleep = false;
    ARRAY_APPEND(&simulation->awake, mover);
    if (mover_needs_substeps(mover)) {
        simulation_step_mover(simulation, mover);
    } else {
        mover_apply_forces(mover, simulation->step, mover->until);
    }
}

static bool is_movable(const StepContext *step, uint32_t slot) {
    const DynamicBody *dynamic = dynamic_bodies_find(step->dynamic_bodies, step->bodies, slot);
    return dynamic && (!dynamic->is_motor || dynamic->hand.grasp_count > 0);
}

static bool takes_part(const Simulation *simulation, uint32_t slot) {
    const Mover *mover = simulation->by_slot.items[slot];
    return mover ? mover->rank != RANK_IMMOVABLE : is_movable(simulation->step, slot);
}

bool search_owns(Simulation *simulation, SlotPair pair) {
    return simulation_groups(simulation, pair)->rule.response == RESPONSE_BOUNCE &&
           (takes_part(simulation, pair.a) || takes_part(simulation, pair.b));
}

// Returns whether the mover has a coarse shape to offer.
static bool prepare_coarse(Simulation *simulation, Mover *mover) {
    if (!coarse_shape_is_needed(mover->geometry)) {
        return false;
    }
    Geometry *source = simulation->step->bodies->records.items[mover->slot].geometry;
    if (!coarse_shape_update(&mover->dynamic->coarse, source, &simulation->latest_coarse)) {
        simulation_run_out_of_memory(simulation);
    }
    return true;
}

static Pair *add_pair(Simulation *simulation, Mover *first, Mover *second) {
    Pair *pair = simulation_take(simulation, sizeof *pair);
    if (!pair) {
        return NULL;
    }
    Mover *a = first->slot < second->slot ? first : second;
    Mover *b = first->slot < second->slot ? second : first;
    *pair = (Pair){a, b, a->first_pair, b->first_pair, .predicted = INFINITY};
    if (!a->is_round && !b->is_round && a->rank != RANK_IMMOVABLE && b->rank != RANK_IMMOVABLE) {
        pair->is_coarse = prepare_coarse(simulation, a);
        pair->is_coarse |= prepare_coarse(simulation, b);
    }
    a->first_pair = pair;
    b->first_pair = pair;
    *simulation->pairs_end = pair;
    simulation->pairs_end = &pair->next;
    simulation->pair_count++;
    simulation->work += PAIR_WORK;
    return pair;
}

static bool is_empty(const Mover *mover) {
    return mover->geometry->form == FORM_EMPTY;
}

// A pair with a body that starts later in the step, as after a jump, starts in flight.
static void add_open_pair(Simulation *simulation, Contact *contact) {
    ContactSet *contacts = simulation->step->contacts;
    Mover *a = search_mover(simulation, contact->pair.a);
    Mover *b = search_mover(simulation, contact->pair.b);
    Pair *pair = a && b && !is_empty(a) && !is_empty(b) ? add_pair(simulation, a, b) : NULL;
    Constraint *constraint = pair ? pair_constraint(simulation, pair) : NULL;
    if (!constraint) {
        return;
    }
    contact->examined = contacts->search;
    pair->is_open = true;
    const ContactMemory *memory = contacts_memory(contacts, contact);
    if (memory && memory->is_lasting && greater(a->time, b->time) <= simulation->now) {
        constraint_recall(simulation, constraint, memory);
    }
}

static bool is_awake(const Simulation *simulation, uint32_t slot) {
    const Mover *mover = simulation->by_slot.items[slot];
    return mover && mover->rank != RANK_IMMOVABLE && !mover->is_asleep;
}

void search_add_open_pairs(Simulation *simulation) {
    ContactSet *contacts = simulation->step->contacts;
    for (size_t index = 0; index < contacts->list.count; index++) {
        Contact *contact = &contacts->list.items[index];
        if ((is_awake(simulation, contact->pair.a) || is_awake(simulation, contact->pair.b)) &&
            search_owns(simulation, contact->pair)) {
            add_open_pair(simulation, contact);
        }
    }
}

// The centre of its bounds at home.
static Vector home_middle(const Mover *mover) {
    Vector middle = vector_subtract(bounds_center(mover->geometry->bounds), mover->pivot);
    return vector_is_zero(middle)
               ? mover->home.position
               : transform_apply((Transform){mover->home.position, mover->home_rotation}, middle);
}

static double home_radius(const Mover *mover) {
    return mover->geometry->bounding_radius + mover->geometry->error + mover->margin;
}

static bool circles_overlap(const Simulation *simulation, const Mover *a, const Mover *b) {
    Vector offset = vector_subtract(home_middle(a), home_middle(b));
    double range = home_radius(a) + home_radius(b);
    return vector_square(torus_shortest(&simulation->step->rules.torus, offset)) <= range * range;
}

// Whether the smaller body stays clear of the larger one's edges. A container's bounding circle
// holds everything inside it, so the broad phase cannot tell.
static bool stays_clear(Simulation *simulation, const Mover *small, const Mover *large) {
    const Outline *outline = geometry_outline(large->geometry);
    if (!outline || torus_wraps(&simulation->step->rules.torus)) {
        return false;
    }
    Vector point =
        transform_undo((Transform){large->home.position, large->home_rotation}, home_middle(small));
    point = vector_add(point, large->pivot);
    double range = home_radius(small) + large->margin + large->geometry->error;
    WorkBudget budget = {0};
    bool is_clear = !outline_is_near(outline, point, range);
    if (is_clear && (small->is_disturbed || large->is_disturbed)) {
        is_clear = !edge_tree_contains(outline, point, &budget);
    }
    simulation->work += PAIR_WORK - budget.left;
    return is_clear;
}

// When a whole heap is thrown, every body is within the margin of very many others. Only those that
// are on course to meet are then followed. Walls, containers and elastic bodies always are.
static bool is_unlikely(Simulation *simulation, const Mover *a, const Mover *b) {
    if (a->rank != b->rank || a->geometry->form == FORM_OUTLINE ||
        b->geometry->form == FORM_OUTLINE ||
        simulation_groups(simulation, (SlotPair){a->slot, b->slot})->rule.restitution == 1) {
        return false;
    }
    double now = simulation->now;
    Vector offset = torus_shortest(&simulation->step->rules.torus,
                                   vector_subtract(mover_center(b, now), mover_center(a, now)));
    Vector heading = vector_subtract(mover_heading(b, now), mover_heading(a, now));
    Edge course = {offset, vector_add_scaled(offset, heading, simulation->step->seconds - now)};
    double range = a->lever + a->radius + b->lever + b->radius + lesser(a->scale, b->scale) / 2;
    return vector_square(edge_offset(course, (Vector){0, 0})) > range * range;
}

static Pair *add_flying_pair(Simulation *simulation, Mover *a, Mover *b) {
    if (a->is_round && b->is_round && !simulation->is_crowded) {
        return add_pair(simulation, a, b);
    }
    bool a_is_smaller = a->geometry->size <= b->geometry->size;
    if (is_empty(a) || is_empty(b) || (simulation->is_crowded && is_unlikely(simulation, a, b)) ||
        stays_clear(simulation, a_is_smaller ? a : b, a_is_smaller ? b : a)) {
        return NULL;
    }
    return add_pair(simulation, a, b);
}

static bool is_open(const Simulation *simulation, SlotPair slots) {
    const Body *records = simulation->step->bodies->records.items;
    return records[slots.a].first_link != NO_INDEX && records[slots.b].first_link != NO_INDEX &&
           contacts_find(simulation->step->contacts, slots);
}

void search_add_candidate(Simulation *simulation, SlotPair slots) {
    if (is_open(simulation, slots)) {
        return;
    }
    Mover *a = search_mover(simulation, slots.a);
    Mover *b = search_mover(simulation, slots.b);
    if (a && b) {
        add_flying_pair(simulation, a, b);
    }
}

// Movers that have a pair with this one already bear the current stamp. The broad phase may still
// list a body that has been removed.
static void add_neighbor(Simulation *simulation, Mover *mover, uint32_t slot) {
    Mover *other = simulation->by_slot.items[slot];
    if (other ? other->stamp == simulation->stamp
              : !bodies_have(simulation->step->bodies, slot, BODY_PRESENT)) {
        return;
    }
    SlotPair slots = {mover->slot, slot};
    if (!search_owns(simulation, slots)) {
        PairResponse response = simulation_groups(simulation, slots)->rule.response;
        simulation->has_left_margins |= response != RESPONSE_IGNORE;
        return;
    }
    other = search_mover(simulation, slot);
    if (other && circles_overlap(simulation, mover, other) && !is_open(simulation, slots)) {
        other->stamp = simulation->stamp;
        add_flying_pair(simulation, mover, other);
    }
}

static void list_as_widened(Simulation *simulation, Mover *mover) {
    const StepContext *step = simulation->step;
    if (!mover->is_widened && !ARRAY_PUSH(&simulation->widened, mover)) {
        simulation_run_out_of_memory(simulation);
    }
    mover->is_widened = true;
    simulation->margins.items[mover->slot] = mover->margin;
    bodies_mark_dirty(step->bodies, mover->slot);
    if (simulation->widened.count < MOST_WIDENED) {
        return;
    }
    simulation->has_failed |= !step->update_proxies(step->world, simulation->problem);
    while (simulation->widened.count > 0) {
        simulation->widened.items[--simulation->widened.count]->is_widened = false;
    }
}

static Circle search_circle(const Simulation *simulation, const Mover *mover) {
    Vector middle = home_middle(mover);
    float radius = (float)home_radius(mover) * (1 + PROXY_RELATIVE_MARGIN);
    Circle circle = {(float)middle.x, (float)middle.y, radius, mover->slot};
    circle.radius += rounding_at(circle.x, circle.y) + simulation->step->space->padding;
    return circle;
}

void search_widen(Simulation *simulation, Mover *mover, double excursion) {
    const StepContext *step = simulation->step;
    mover->margin = greater(mover->margin, search_margin(mover, excursion));
    list_as_widened(simulation, mover);
    if (simulation->has_failed ||
        !broad_phase_near(step->broad, step->bodies, step->space, search_circle(simulation, mover),
                          &simulation->near, simulation->problem)) {
        simulation->has_failed = true;
        return;
    }
    simulation_expect_pairs(simulation, simulation->pair_count);
    mover->stamp = ++simulation->stamp;
    for (const Pair *pair = mover->first_pair; pair; pair = pair_next_of(pair, mover)) {
        pair_partner(pair, mover)->stamp = simulation->stamp;
    }
    for (size_t index = 0; index < simulation->near.count; index++) {
        add_neighbor(simulation, mover, simulation->near.items[index].b);
    }
    for (size_t index = 0; index < simulation->widened.count; index++) {
        const Mover *other = simulation->widened.items[index];
        if (circles_overlap(simulation, mover, other)) {
            add_neighbor(simulation, mover, other->slot);
        }
    }
    simulation->work +=
        SEARCH_WORK + 3 * (int64_t)(simulation->near.count + simulation->widened.count);
}

// The margin is widened for the whole rest of the step, so that this is seldom needed twice.
void search_follow(Simulation *simulation, Mover *mover) {
    const StepContext *step = simulation->step;
    if (!mover->dynamic) {
        return;
    }
    mover->pace = mover_pace(mover);
    if (step->rules.sweep) {
        trajectory_record(simulation, mover);
    }
    double excursion = mover_excursion(mover);
    mover->excursion = excursion;
    if (excursion > mover->margin && step->filter->bounce_count == 0) {
        mover->margin = search_margin(mover, 2 * excursion);
        simulation->margins.items[mover->slot] = mover->margin;
        bodies_mark_dirty(step->bodies, mover->slot);
        simulation->has_left_margins = true;
    } else if (excursion > mover->margin) {
        double speed = vector_length(mover->velocity) + mover_rim_speed(mover);
        search_widen(simulation, mover, excursion + speed * (step->seconds - mover->until));
    }
}

// Adds a woken mover's open pairs, and puts its sleeping partners next in the list.
static void wake_partners(Simulation *simulation, Mover *mover, Mover **last) {
    ContactSet *contacts = simulation->step->contacts;
    uint32_t link = simulation->step->bodies->records.items[mover->slot].first_link;
    for (; link != NO_INDEX; link = contacts_next_link(contacts, link)) {
        Contact *contact = contacts_at_link(contacts, link);
        if (contact->examined == contacts->search || !search_owns(simulation, contact->pair)) {
            continue;
        }
        Mover *other = search_mover(simulation, link % 2 ? contact->pair.a : contact->pair.b);
        if (other && other->is_asleep) {
            other->is_asleep = false;
            other->next_in_work = NULL;
            (*last)->next_in_work = other;
            *last = other;
        }
        add_open_pair(simulation, contact);
    }
}

// The island gets no gravity until the next substep, in which the solver holds it up again.
void search_wake(Simulation *simulation, Mover *mover) {
    if (!mover->is_asleep) {
        return;
    }
    mover->is_asleep = false;
    mover->next_in_work = NULL;
    Mover *last = mover;
    for (Mover *woken = mover; woken; woken = woken->next_in_work) {
        wake_partners(simulation, woken, &last);
    }
    for (Mover *woken = mover; woken; woken = woken->next_in_work) {
        search_activate(simulation, woken);
        woken->acceleration = (Vector){0, 0};
        simulation_step_mover(simulation, woken);
        search_follow(simulation, woken);
        search_widen(simulation, woken, 0);
    }
}
