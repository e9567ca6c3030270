// Reads shapes from atoms, and gets their geometries from the instance's cache.
#include "pd/runtime/shape_reader.h"

static Token token_from_atom(const t_atom *atom) {
    if (atom->a_type == A_FLOAT) {
        return (Token){NULL, atom->a_w.w_float};
    }
    return (Token){atom->a_type == A_SYMBOL ? atom->a_w.w_symbol->s_name : "(pointer)", 0};
}

typedef Geometry *CacheLookup(GeometryCache *cache, const Token *tokens, size_t count,
                              Problem *problem);

static bool read_geometry(Reader *reader, CacheLookup *look_up, Geometry **geometry) {
    Instance *instance = reader->instance;
    size_t count = (size_t)reader->count;
    if (count == 0) {
        return FAIL(reader->problem, "GEOMETRY is missing");
    }
    if (!ARRAY_RESERVE(&instance->tokens, count)) {
        return FAIL_MEMORY(reader->problem);
    }
    Token *tokens = instance->tokens.items;
    for (size_t index = 0; index < count; index++) {
        tokens[index] = token_from_atom(&reader->atoms[index]);
    }
    reader->atoms += count;
    reader->count = 0;
    *geometry = look_up(&instance->geometries, tokens, count, reader->problem);
    return *geometry != NULL;
}

bool read_built_geometry(Reader *reader, Geometry **geometry) {
    return read_geometry(reader, geometry_cache_get, geometry);
}

static bool read_key_and_pose(Reader *reader, Shape *shape) {
    return read_key(reader, &shape->key) && read_vector(reader, "X", "Y", &shape->pose.position) &&
           read_number(reader, "ANGLE", &shape->pose.angle);
}

bool read_shape(Reader *reader, Shape *shape) {
    return read_key_and_pose(reader, shape) && read_built_geometry(reader, &shape->geometry);
}

bool read_draft_shape(Reader *reader, Shape *shape) {
    return read_key_and_pose(reader, shape) &&
           read_geometry(reader, geometry_cache_get_draft, &shape->geometry);
}

bool read_ignored_shape(Reader *reader) {
    Shape shape;
    if (!read_shape(reader, &shape)) {
        return false;
    }
    geometry_release(shape.geometry);
    return true;
}

bool read_jump(Reader *reader, Jump *jump) {
    *jump = (Jump){0};
    if (!read_selector(reader, &jump->selector)) {
        return false;
    }
    jump->has_position = reader->count > 0;
    jump->has_angle = reader->count > 2;
    return (!jump->has_position || read_pose(reader, &jump->pose)) && read_end(reader);
}
