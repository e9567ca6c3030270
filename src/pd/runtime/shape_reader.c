#include "pd/runtime/shape_reader.h"

#include <string.h>

// Enough for any simple shape under a map, so that resizing one needs no buffer.
enum { FEW_TOKENS = 64 };

bool read_placement(Reader *reader, Shape *shape) {
    return read_key(reader, &shape->key) && read_vector(reader, "X", "Y", &shape->pose.position) &&
           read_number(reader, "ANGLE", &shape->pose.angle);
}

static bool atom_spells(const t_atom *atom, Token token) {
    if (token.word) {
        return atom->a_type == A_SYMBOL && strcmp(atom->a_w.w_symbol->s_name, token.word) == 0;
    }
    return atom->a_type == A_FLOAT && atom->a_w.w_float == token.number;
}

bool reader_matches_geometry(const Reader *reader, const Geometry *geometry) {
    if (!geometry || geometry->token_count != (uint32_t)reader->count) {
        return false;
    }
    for (int index = 0; index < reader->count; index++) {
        if (!atom_spells(&reader->atoms[index], geometry->tokens[index])) {
            return false;
        }
    }
    return true;
}

static Token token_from_atom(const t_atom *atom) {
    if (atom->a_type == A_FLOAT) {
        return (Token){NULL, atom->a_w.w_float};
    }
    return (Token){atom->a_type == A_SYMBOL ? atom->a_w.w_symbol->s_name : "(pointer)", 0};
}

static Geometry *build_from_atoms(const Reader *reader) {
    size_t count = (size_t)reader->count;
    if (count == 0) {
        problem_describe(reader->problem, "GEOMETRY is missing");
        return NULL;
    }
    Token few[FEW_TOKENS];
    Token *tokens = count <= FEW_TOKENS ? few : malloc(count * sizeof *tokens);
    if (!tokens) {
        problem_describe(reader->problem, "out of memory");
        return NULL;
    }
    for (size_t index = 0; index < count; index++) {
        tokens[index] = token_from_atom(&reader->atoms[index]);
    }
    Geometry *geometry = geometry_build(tokens, count, reader->problem);
    if (tokens != few) {
        free(tokens);
    }
    return geometry;
}

bool read_geometry(Reader *reader, Geometry *previous, Geometry **geometry) {
    *geometry = reader_matches_geometry(reader, previous) ? geometry_retain(previous)
                                                          : build_from_atoms(reader);
    reader->atoms += reader->count;
    reader->count = 0;
    return *geometry != NULL;
}

bool read_shape(Reader *reader, Geometry *previous, Shape *shape) {
    return read_placement(reader, shape) && read_geometry(reader, previous, &shape->geometry);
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
