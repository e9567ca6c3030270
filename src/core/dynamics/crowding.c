// Spreads crowding from body to body through their pairs, by union-find. What is left is sparse.
#include "core/dynamics/pair_search.h"

#include "core/dynamics/body_store.h"

static SolidPair *listed_pair(const Simulation *simulation, size_t place) {
    return &simulation->table->pairs.items[simulation->listed_pairs.items[place]];
}

// Keeps the listed pairs that have a sparse body.
static void keep_sparse(Simulation *simulation) {
    Slots *listed = &simulation->listed_pairs;
    size_t kept = 0;
    for (size_t place = 0; place < listed->count; place++) {
        const SolidPair *pair = listed_pair(simulation, place);
        listed->items[kept] = listed->items[place];
        kept += (rigid_at(simulation, pair->a)->crowding &
                 rigid_at(simulation, pair->b)->crowding) >= 0;
    }
    listed->count = kept;
}

// The free bodies of the listed pairs are joined into disjoint sets, whose roots are crowded if any
// member is.
static void spread_crowding(Simulation *simulation) {
    size_t count = simulation->listed_pairs.count;
    for (size_t place = 0; place < count; place++) {
        const SolidPair *pair = listed_pair(simulation, place);
        rigid_at(simulation, pair->a)->parent = pair->a;
        rigid_at(simulation, pair->b)->parent = pair->b;
    }
    for (size_t place = 0; place < count; place++) {
        const SolidPair *pair = listed_pair(simulation, place);
        RigidBody *a = set_root(simulation, rigid_at(simulation, pair->a));
        RigidBody *b = set_root(simulation, rigid_at(simulation, pair->b));
        if (a->is_free & b->is_free) {
            // A crowded root stays the root. The array makes that choice without a branch.
            a->parent = b->parent = (const uint32_t[]){b->parent, a->parent}[a->is_crowded];
        }
    }
    for (size_t place = 0; place < count; place++) {
        const SolidPair *pair = listed_pair(simulation, place);
        if (set_root(simulation, rigid_at(simulation, pair->a))->is_crowded) {
            store_make_crowded(simulation, rigid_at(simulation, pair->a));
            store_make_crowded(simulation, rigid_at(simulation, pair->b));
        }
    }
}

// Nothing is crowded during a pause.
static void disperse(Simulation *simulation) {
    for (size_t place = 0; place < simulation->crowd.count; place++) {
        rigid_at(simulation, simulation->crowd.items[place])->is_crowded = false;
    }
    for (size_t place = 0; place < simulation->table->pairs.count; place++) {
        simulation->table->pairs.items[place].is_crowded = false;
    }
    simulation->crowd.count = 0;
}

void table_classify(Simulation *simulation) {
    if (simulation->has_failed) {
        return;
    }
    if (is_paused(simulation)) {
        disperse(simulation);
    }
    if (simulation->crowd.count > 0) {
        keep_sparse(simulation);
        spread_crowding(simulation);
        keep_sparse(simulation);
    }
    for (size_t place = 0; place < simulation->listed_pairs.count; place++) {
        listed_pair(simulation, place)->is_crowded = false;
    }
}
