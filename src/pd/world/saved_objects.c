// Pairs saved bodies with shape objects, by ever looser evidence, and renumbers the scene to suit.
#include "pd/world/saved_objects.h"

#include "core/base/text.h"
#include "core/edit/matching.h"

#include <g_canvas.h>

// Identities

static void add_box(BoxIdentity *identity, const t_object *box) {
    identity->place =
        label_with(identity->place, hash_key((uint32_t)box->te_xpix, (uint32_t)box->te_ypix));
    for (int index = 0; box->te_binbuf && index < binbuf_getnatom(box->te_binbuf); index++) {
        char word[MAXPDSTRING];
        atom_string(&binbuf_getvec(box->te_binbuf)[index], word, sizeof word);
        identity->text = label_with(identity->text, hash_text(word));
    }
}

// The boxes of the subpatches and abstractions round the object count too.
static BoxIdentity identity_of(const BodyLink *link) {
    BoxIdentity identity = {HASH_START, HASH_START};
    add_box(&identity, &link->owner->pd);
    for (const t_canvas *patch = link->patch; patch && patch->gl_owner; patch = patch->gl_owner) {
        add_box(&identity, &patch->gl_obj);
    }
    return (BoxIdentity){label_checksum(identity.text), label_checksum(identity.place)};
}

BoxIdentity saved_objects_identify(const NamedWorld *named, BodyKey key) {
    const BodyLink *link = body_links_find(named, key);
    return link && body_link_has_default_id(link) ? identity_of(link) : (BoxIdentity){0};
}

// Pairing

typedef struct {
    const NamedWorld *named;
    Scene *scene;
    bool avoids_world;
    bool is_for_newcomers;
    BodyKeyMap saved_keys; // The slots are the scene's indexes.
    BodyKeyMap given_keys; // These go to bodies that have found their objects.
    MatchList bodies;      // It has an item for each of the scene's.
    MatchList objects;
    ARRAY(BoxIdentity) identities; // It has one for each of the objects.
} Pairing;

// A box may have been moved, retyped, or given its default id as an -id.
typedef enum { BY_ALL, BY_TEXT_AND_PLACE, BY_TEXT, BY_PLACE, BY_FIXED_ID, ROUNDS } Round;

static uint64_t label_for(Round round, BoxIdentity box, int32_t id) {
    uint64_t both = label_with(box.text, box.place);
    const uint64_t labels[ROUNDS] = {label_with(both, (uint32_t)id), both, box.text, box.place,
                                     label_with(HASH_START, (uint32_t)id)};
    return box.text != 0 ? labels[round] : 0;
}

// An object with an -id keeps the body that was saved under that id alone.
static bool is_candidate(const Pairing *pairing, const BodyLink *link) {
    if (!link || pairing->is_for_newcomers) {
        return link && link->is_newcomer;
    }
    uint32_t slot = key_map_find(&pairing->saved_keys, key_alone(link->shape.key));
    return body_link_has_default_id(link) || slot == NO_INDEX ||
           pairing->scene->bodies.items[slot].box.text != 0;
}

static bool gather(Pairing *pairing) {
    bool done = true;
    for (size_t index = 0; done && index < pairing->scene->bodies.count; index++) {
        BodyKey key = pairing->scene->bodies.items[index].shape.key;
        done = ARRAY_PUSH(&pairing->bodies, (MatchItem){.key = key, .partner = NO_INDEX}) &&
               key_map_add(&pairing->saved_keys, key_of_saved(key, index)) != NO_INDEX;
    }
    BodyLinks links = body_links_all(pairing->named);
    for (size_t index = 0; done && index < links.count; index++) {
        const BodyLink *link = links.items[index];
        done = !is_candidate(pairing, link) ||
               (ARRAY_PUSH(&pairing->identities, identity_of(link)) &&
                ARRAY_PUSH(&pairing->objects,
                           (MatchItem){.key = link->shape.key, .partner = NO_INDEX}));
    }
    return done;
}

static bool pair_in_round(Pairing *pairing, Round round) {
    for (size_t index = 0; index < pairing->bodies.count; index++) {
        MatchItem *item = &pairing->bodies.items[index];
        item->label = label_for(round, pairing->scene->bodies.items[index].box, item->key.id);
    }
    for (size_t index = 0; index < pairing->objects.count; index++) {
        MatchItem *item = &pairing->objects.items[index];
        bool sits_out = round == BY_FIXED_ID &&
                        body_link_has_default_id(body_links_find(pairing->named, item->key));
        item->label =
            sits_out ? 0 : label_for(round, pairing->identities.items[index], item->key.id);
    }
    return match_by_label(&pairing->bodies, &pairing->objects,
                          round == BY_PLACE ? MATCH_UNIQUE : MATCH_IN_ORDER);
}

// Renumbering

static bool is_free(const Pairing *pairing, BodyKey key) {
    BodyState body;
    return key_map_find(&pairing->saved_keys, key_alone(key)) == NO_INDEX &&
           key_map_find(&pairing->given_keys, key_alone(key)) == NO_INDEX &&
           !body_links_find(pairing->named, key) &&
           !(pairing->avoids_world && world_find(named_world_world(pairing->named), key, &body));
}

static bool give_key(Pairing *pairing, SavedBody *body, BodyKey key) {
    body->shape.key = key;
    return key_map_add(&pairing->given_keys, key_alone(key)) != NO_INDEX;
}

// `free_key` is the last key that was given out, from which the search goes on.
static bool step_aside(Pairing *pairing, SavedBody *body, BodyKey *free_key) {
    BodyKey key = body->shape.key;
    bool is_in_the_way = key_map_find(&pairing->given_keys, key_alone(key)) != NO_INDEX ||
                         (body->box.text != 0 && body_links_find(pairing->named, key));
    if (!is_in_the_way || !body->shape.geometry) {
        body->shape.key.id = is_in_the_way ? ANY_ID : key.id;
        return true;
    }
    *free_key = free_key->name == key.name ? *free_key : (BodyKey){key.name, 0};
    while (!is_free(pairing, *free_key)) {
        free_key->id++;
    }
    return give_key(pairing, body, *free_key);
}

static bool renumber(Pairing *pairing) {
    SavedBody *bodies = pairing->scene->bodies.items;
    bool done = true;
    for (size_t index = 0; done && index < pairing->objects.count; index++) {
        MatchItem object = pairing->objects.items[index];
        done = object.partner == NO_INDEX || give_key(pairing, &bodies[object.partner], object.key);
    }
    BodyKey free_key = ANY_BODY;
    for (size_t index = 0; done && index < pairing->bodies.count; index++) {
        done = pairing->bodies.items[index].partner != NO_INDEX ||
               step_aside(pairing, &bodies[index], &free_key);
    }
    return done;
}

// Among newcomers the other boxes are not known, so a place cannot be shown to be unique.
static bool pair_and_renumber(Pairing pairing) {
    bool done = gather(&pairing);
    Round rounds = pairing.is_for_newcomers ? BY_PLACE : ROUNDS;
    for (Round round = 0; done && round < rounds; round++) {
        done = pair_in_round(&pairing, round);
    }
    done = done && renumber(&pairing);
    key_map_free(&pairing.saved_keys);
    key_map_free(&pairing.given_keys);
    ARRAY_FREE(&pairing.bodies);
    ARRAY_FREE(&pairing.objects);
    ARRAY_FREE(&pairing.identities);
    return done;
}

bool saved_objects_match(const NamedWorld *named, Scene *scene, bool avoids_world) {
    if (scene->version > 1 && !pair_and_renumber((Pairing){
                                  .named = named, .scene = scene, .avoids_world = avoids_world})) {
        return false;
    }
    for (size_t index = 0; index < scene->bodies.count; index++) {
        Shape *shape = &scene->bodies.items[index].shape;
        const BodyLink *link = body_links_find(named, shape->key);
        if (shape->geometry && link && link->shape.geometry) {
            geometry_release(shape->geometry);
            shape->geometry = geometry_retain(link->shape.geometry);
        }
    }
    return true;
}

// Objects that are made later

// When memory runs out, a body simply goes to the object that gets its id.
void saved_objects_await(NamedWorld *named, const Scene *scene) {
    RecordTable *unclaimed = &named->origins.unclaimed;
    for (size_t index = 0; index < scene->bodies.count; index++) {
        SavedBody body = scene->bodies.items[index];
        if (body.box.text == 0 || body_links_find(named, body.shape.key)) {
            continue;
        }
        BodyRecord *record = record_table_make(unclaimed, body.shape.key);
        if (record) {
            record->saved.box = body.box;
        }
    }
}

static bool capture_unclaimed(const NamedWorld *named, Scene *scene) {
    const RecordTable *unclaimed = &named->origins.unclaimed;
    for (size_t index = 0; index < unclaimed->list.count; index++) {
        SavedBody saved = unclaimed->list.items[index].saved;
        BodyState body;
        if (saved.box.text != 0 && world_find(named_world_world(named), saved.shape.key, &body) &&
            !scene_add(scene, (SavedBody){.shape = body.shape, .box = saved.box})) {
            return false;
        }
    }
    return true;
}

// Takes the unclaimed bodies out of the world, and puts them back under their new keys.
static bool hand_out_unclaimed(NamedWorld *named, Problem *problem) {
    World *world = named_world_world(named);
    double now = named_world_now(named);
    Scene before = {0};
    Scene after = {0};
    bool done =
        (capture_unclaimed(named, &before) && capture_unclaimed(named, &after) &&
         pair_and_renumber((Pairing){
             .named = named, .scene = &after, .avoids_world = true, .is_for_newcomers = true})) ||
        FAIL_MEMORY(problem);
    size_t count = done ? after.bodies.count : 0;
    assert(count <= before.bodies.count);
    for (size_t index = 0; index < count; index++) {
        BodyKey key = before.bodies.items[index].shape.key;
        if (!key_equal(key, after.bodies.items[index].shape.key)) {
            world_remove(world, key, now);
        }
    }
    record_table_free(&named->origins.unclaimed);
    for (size_t index = 0; index < count; index++) {
        done &= world_set_shape(world, after.bodies.items[index].shape, now, problem);
    }
    saved_objects_await(named, &after);
    scene_free(&before);
    scene_free(&after);
    return done;
}

void saved_objects_claim(BodyLink *link) {
    if (!link->is_newcomer) {
        return;
    }
    Problem problem;
    bool done = !named_world_world(link->named) || hand_out_unclaimed(link->named, &problem);
    BodyLinks links = body_links_all(link->named);
    for (size_t index = 0; index < links.count; index++) {
        if (links.items[index] && links.items[index]->is_newcomer) {
            done &= body_link_adopt(links.items[index], &problem);
        }
    }
    if (!done) {
        console_error(&link->owner->console, "-to", problem.text);
    }
}
