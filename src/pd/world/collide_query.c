// [collide.query] reports the bodies of a world that lie at a point, along a ray or under a shape.
#include "pd/runtime/atom_writer.h"
#include "pd/runtime/shape_reader.h"
#include "pd/world/world_query.h"

typedef struct {
    Object object;
    t_outlet *hits;
    t_outlet *count;
    WorldQuery query;
    bool warned_ghost;
} QueryObject;

static bool answer(QueryObject *self) {
    Outbox *outbox = &self->object.outbox;
    const Hits *hits = &self->query.hits;
    outbox_float(outbox, self->count, (double)hits->count);
    for (size_t index = 0; index < hits->count; index++) {
        Hit hit = hits->items[index];
        Vector point = wrap_for_output(named_world_torus(self->query.named), hit.point);
        double numbers[] = {point.x, point.y, hit.normal.x, hit.normal.y, hit.distance};
        write_keyed(outbox, self->hits, "hit", hit.key, numbers, COUNT_OF(numbers));
    }
    return true;
}

static bool on_point(void *object, Reader *reader) {
    QueryObject *self = object;
    Vector point;
    double radius = 0;
    return read_vector(reader, "X", "Y", &point) &&
           (!reader_has_more(reader) || read_number(reader, "R", &radius)) && read_end(reader) &&
           world_query_run_point(&self->query, point, radius, reader->problem) && answer(self);
}

static bool on_ray(void *object, Reader *reader) {
    QueryObject *self = object;
    Vector from;
    Vector to;
    return read_vector(reader, "X0", "Y0", &from) && read_vector(reader, "X1", "Y1", &to) &&
           read_end(reader) && world_query_run_ray(&self->query, from, to, reader->problem) &&
           answer(self);
}

static bool on_shape(void *object, Reader *reader) {
    QueryObject *self = object;
    Shape shape;
    if (!read_shape(reader, &shape)) {
        return false;
    }
    bool succeeded =
        world_query_run_shape(&self->query, placed_at(shape.geometry, shape.pose), reader->problem);
    geometry_release(shape.geometry);
    return succeeded && answer(self);
}

static bool on_ghost(void *object, Reader *reader) {
    (void)reader;
    QueryObject *self = object;
    const Torus *torus = named_world_torus(self->query.named);
    if (torus && !torus_wraps(torus)) {
        console_warn_once(&self->object.console, &self->warned_ghost,
                          "ghosts are ignored: give the world -wrap to look across the edges");
    }
    return true;
}

// A query keeps no shapes, but a shape object that is wired to it also sends these three.

static bool on_jump(void *object, Reader *reader) {
    (void)object;
    Jump jump;
    return read_jump(reader, &jump);
}

static bool on_remove(void *object, Reader *reader) {
    (void)object;
    BodyKey selector;
    return read_removal(reader, &selector);
}

static bool on_clear(void *object, Reader *reader) {
    (void)object;
    return read_end(reader);
}

static void init(void *object) {
    QueryObject *self = object;
    self->hits = object_add_outlet(&self->object);
    self->count = object_add_outlet(&self->object);
}

static bool on_arguments(void *object, Reader *reader) {
    QueryObject *self = object;
    return world_query_read_arguments(&self->query, &self->object, reader);
}

static void destroy(void *object) {
    QueryObject *self = object;
    world_query_free(&self->query);
}

static const Command commands[] = {
    {"point", on_point, MESSAGE}, {"ray", on_ray, MESSAGE},
    {"shape", on_shape, MESSAGE}, {"ghost", on_ghost, MESSAGE},
    {"jump", on_jump, MESSAGE},   {"remove", on_remove, MESSAGE},
    {"clear", on_clear, MESSAGE}, {0},
};

const ClassSpec collide_query_spec = {
    .name = "collide.query",
    .size = sizeof(QueryObject),
    .commands = commands,
    .init = init,
    .on_arguments = on_arguments,
    .destroy = destroy,
};
