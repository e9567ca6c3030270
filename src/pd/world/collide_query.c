// [collide.query] reports the bodies of a world that lie at a point, along a ray or under a shape,
// and the places where a segment crosses them.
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

static bool wants_hits(QueryObject *self) {
    return outlet_is_wired(&self->object.pd, 0);
}

static bool is_unwired(QueryObject *self) {
    return !wants_hits(self) && !outlet_is_wired(&self->object.pd, 1);
}

static bool answer(QueryObject *self) {
    Outbox *outbox = &self->object.outbox;
    const Hits *hits = &self->query.hits;
    outbox_float(outbox, self->count, (double)hits->count);
    for (size_t index = 0; wants_hits(self) && index < hits->count; index++) {
        Hit hit = hits->items[index];
        Vector point = wrap_for_output(named_world_torus(self->query.named), hit.point);
        double numbers[] = {point.x, point.y, hit.normal.x, hit.normal.y, hit.distance};
        write_keyed(outbox, self->hits, "hit", hit.key, numbers, COUNT_OF(numbers));
    }
    return true;
}

static bool answer_with_crossings(QueryObject *self) {
    Outbox *outbox = &self->object.outbox;
    const BodyCrossings *crossings = &self->query.crossings;
    outbox_float(outbox, self->count, (double)crossings->count);
    for (size_t index = 0; wants_hits(self) && index < crossings->count; index++) {
        const BodyCrossing *hit = &crossings->items[index];
        OutlineCrossing crossing = hit->crossing;
        Vector point = wrap_for_output(named_world_torus(self->query.named), hit->point);
        double numbers[] = {point.x,           point.y,           crossing.normal.x,
                            crossing.normal.y, crossing.distance, crossing.along};
        write_keyed(outbox, self->hits, "hit", hit->key, numbers, COUNT_OF(numbers));
    }
    return true;
}

// The X Y of a `shape` lies in both shapes. That of a `point` stays midway to the body's surface,
// since the point itself would tell the patch nothing.
static bool ask_about_shape(QueryObject *self, Placed shape, bool is_point, Problem *problem) {
    if (is_unwired(self)) {
        return true;
    }
    if (!wants_hits(self)) {
        size_t count = 0;
        if (!world_query_count_shape(&self->query, shape, &count, problem)) {
            return false;
        }
        outbox_float(&self->object.outbox, self->count, (double)count);
        return true;
    }
    if (!world_query_run_shape(&self->query, shape, problem)) {
        return false;
    }
    if (!is_point) {
        world_query_correct_points(&self->query, shape);
    }
    return answer(self);
}

static bool on_point(void *object, Reader *reader) {
    QueryObject *self = object;
    Pose pose = {0};
    double radius = 0;
    if (!read_vector(reader, "X", "Y", &pose.position) ||
        (reader_has_more(reader) && !read_number(reader, "R", &radius)) || !read_end(reader)) {
        return false;
    }
    Geometry *disc = world_query_disc(&self->query, radius, reader->problem);
    bool succeeded = disc && ask_about_shape(self, placed_at(disc, pose), true, reader->problem);
    geometry_release(disc);
    return succeeded;
}

static bool on_shape(void *object, Reader *reader) {
    Shape shape;
    if (!read_shape(reader, &shape)) {
        return false;
    }
    bool succeeded =
        ask_about_shape(object, placed_at(shape.geometry, shape.pose), false, reader->problem);
    geometry_release(shape.geometry);
    return succeeded;
}

static bool read_segment(Reader *reader, Edge *segment) {
    return read_vector(reader, "X0", "Y0", &segment->from) &&
           read_vector(reader, "X1", "Y1", &segment->to) && read_end(reader);
}

static bool on_ray(void *object, Reader *reader) {
    QueryObject *self = object;
    Edge ray;
    if (!read_segment(reader, &ray)) {
        return false;
    }
    return is_unwired(self) ||
           (world_query_run_ray(&self->query, ray.from, ray.to, reader->problem) && answer(self));
}

static bool on_cross(void *object, Reader *reader) {
    QueryObject *self = object;
    Edge segment;
    if (!read_segment(reader, &segment)) {
        return false;
    }
    return is_unwired(self) || (world_query_run_cross(&self->query, segment, reader->problem) &&
                                answer_with_crossings(self));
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
    {"point", on_point, MESSAGE},   {"ray", on_ray, MESSAGE},     {"cross", on_cross, MESSAGE},
    {"shape", on_shape, MESSAGE},   {"ghost", on_ghost, MESSAGE}, {"jump", on_jump, MESSAGE},
    {"remove", on_remove, MESSAGE}, {"clear", on_clear, MESSAGE}, {0},
};

const ClassSpec collide_query_spec = {
    .name = "collide.query",
    .size = sizeof(QueryObject),
    .commands = commands,
    .init = init,
    .on_arguments = on_arguments,
    .destroy = destroy,
};
