// [collide.field] sends continuous values about the visitors in and near a world's zones.
#include "core/field/field.h"
#include "pd/world/world_hint.h"

enum { ZONES_OUTLET, PAIRS_OUTLET };

typedef struct {
    Object object;
    t_outlet *zones;
    t_outlet *pairs;
    NamedWorld *named;
    uint64_t generation; // of the world that the field has measured
    Listener listener;
    RemovalListener removal;
    t_clock *removal_clock;
    WorldHint hint;
    FieldSettings settings;
    Field field;
} FieldObject;

static void queue_pair(void *object, int32_t zone, int32_t visitor, PairValues values) {
    FieldObject *self = object;
    const double numbers[] = {zone,           visitor,        values.level, values.gap,
                              values.place.x, values.place.y, values.age};
    outbox_numbers(&self->object.outbox, self->pairs, "list", numbers, COUNT_OF(numbers));
}

static void queue_zone(void *object, int32_t zone, ZoneValues values) {
    FieldObject *self = object;
    const double numbers[] = {zone, values.count, values.level, values.cover};
    outbox_numbers(&self->object.outbox, self->zones, "list", numbers, COUNT_OF(numbers));
}

// Brings every value back to 0 if the world that was measured has gone, and returns whether it has.
static bool forget_closed_world(void *object) {
    FieldObject *self = object;
    if (self->generation == named_world_generation(self->named)) {
        return false;
    }
    self->generation = named_world_generation(self->named);
    field_drop_lost_bodies(&self->field, NULL);
    field_free(&self->field);
    return true;
}

static bool update(FieldObject *self, bool reports_all, Problem *problem) {
    forget_closed_world(self);
    World *world = named_world_world(self->named);
    self->settings.wants_cover = outlet_is_wired(&self->object.pd, ZONES_OUTLET);
    self->settings.wants_depth = outlet_is_wired(&self->object.pd, PAIRS_OUTLET);
    return !world || field_update(&self->field, world, self->settings, reports_all,
                                  named_world_now(self->named), problem);
}

static bool on_event(void *object, const Event *event) {
    FieldObject *self = object;
    Problem problem;
    if (event->kind == EVENT_STEP && !update(self, false, &problem)) {
        console_error(&self->object.console, "step", problem.text);
    }
    return event->kind == EVENT_STEP;
}

// A body may be removed while nothing steps, as by a timeout.
static void on_removed(void *object, BodyKey key, Pose pose) {
    (void)key;
    (void)pose;
    clock_delay(((FieldObject *)object)->removal_clock, 0);
}

static void on_removal_clock(FieldObject *self) {
    forget_closed_world(self);
    field_drop_lost_bodies(&self->field, named_world_world(self->named));
    dispatcher_flush_listener(&self->named->dispatcher, &self->object);
}

static bool on_bang(void *object, Reader *reader) {
    return read_end(reader) && update(object, true, reader->problem);
}

static bool on_range(void *object, Reader *reader) {
    FieldObject *self = object;
    return read_nonnegative_setting(reader, "D", &self->settings.range);
}

static bool on_arguments(void *object, Reader *reader) {
    FieldObject *self = object;
    FieldSettings *settings = &self->settings;
    t_symbol *name = gensym("");
    if ((reader_has_more(reader) && !read_world_name(reader, &name)) ||
        (reader_has_more(reader) && !read_name_selector(reader, &settings->zones)) ||
        (reader_has_more(reader) && !read_name_selector(reader, &settings->visitors)) ||
        !read_end(reader)) {
        return false;
    }
    self->named = named_world_acquire(name);
    if (!self->named) {
        return FAIL_MEMORY(reader->problem);
    }
    dispatcher_add_listener(&self->named->dispatcher, &self->listener, false);
    named_world_add_removal_listener(self->named, &self->removal);
    world_hint_start_with_groups(&self->hint, &self->object, self->named, settings->zones,
                                 settings->visitors);
    return true;
}

static void init(void *object) {
    FieldObject *self = object;
    self->zones = object_add_outlet(&self->object);
    self->pairs = object_add_outlet(&self->object);
    self->object.outbox.keeps_order = true;
    self->field.listener = (FieldListener){queue_pair, queue_zone, self};
    self->removal = (RemovalListener){.on_removed = on_removed, .context = self};
    self->removal_clock = clock_new(self, (t_method)on_removal_clock);
    self->listener = (Listener){
        .object = &self->object, .on_event = on_event, .on_world_closed = forget_closed_world};
}

static void destroy(void *object) {
    FieldObject *self = object;
    if (self->named) {
        dispatcher_remove_listener(&self->named->dispatcher, &self->listener);
        named_world_remove_removal_listener(self->named, &self->removal);
    }
    world_hint_free(&self->hint);
    named_world_release(self->named);
    clock_free(self->removal_clock);
    field_free(&self->field);
}

static const Command commands[] = {{"bang", on_bang, MESSAGE}, {"range", on_range, FLAG(1)}, {0}};

const ClassSpec collide_field_spec = {
    .name = "collide.field",
    .size = sizeof(FieldObject),
    .commands = commands,
    .init = init,
    .on_arguments = on_arguments,
    .destroy = destroy,
};
