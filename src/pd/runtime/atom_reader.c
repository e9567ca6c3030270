// Reads and checks the atoms of a message: numbers, poses, areas, names, ids and arrays.
#include "pd/runtime/atom_reader.h"

#include "core/base/text.h"

#include <assert.h>
#include <stdio.h>

static const t_atom *take(Reader *reader) {
    assert(reader->count > 0);
    reader->count--;
    return reader->atoms++;
}

static bool at_symbol(const Reader *reader) {
    return reader->count > 0 && reader->atoms->a_type == A_SYMBOL;
}

__attribute__((cold, noinline)) static bool fail_wrong_type(Reader *reader, const char *what,
                                                            const char *wanted) {
    if (!reader_has_more(reader)) {
        return FAIL(reader->problem, "%s is missing", what);
    }
    if (at_symbol(reader)) {
        return FAIL(reader->problem, "%s must be %s, not '%.80s'", what, wanted,
                    reader->atoms->a_w.w_symbol->s_name);
    }
    if (reader_at_number(reader)) {
        return FAIL(reader->problem, "%s must be %s, not the number %g", what, wanted,
                    reader->atoms->a_w.w_float);
    }
    return FAIL(reader->problem, "%s must be %s", what, wanted);
}

bool reader_accept(Reader *reader, const char *word) {
    if (!at_symbol(reader) || !words_equal(reader->atoms->a_w.w_symbol->s_name, word)) {
        return false;
    }
    take(reader);
    return true;
}

bool read_end(Reader *reader) {
    if (reader_has_more(reader)) {
        return FAIL(reader->problem, "too many atoms (%d extra)", reader->count);
    }
    return true;
}

bool number_check(double value, const char *what, Problem *problem) {
    if (fabs(value) <= LIMIT_NUMBER) {
        return true;
    }
    if (!isfinite(value)) {
        return FAIL(problem, "%s must be finite", what);
    }
    return FAIL(problem, "%s is %g, past the limit of 1e9 in size", what, value);
}

bool read_number(Reader *reader, const char *what, double *value) {
    if (!reader_at_number(reader)) {
        return fail_wrong_type(reader, what, "a number");
    }
    *value = take(reader)->a_w.w_float;
    return number_check(*value, what, reader->problem);
}

bool read_nonnegative(Reader *reader, const char *what, double *value) {
    return read_number(reader, what, value) &&
           (*value >= 0 || FAIL(reader->problem, "%s must not be negative", what));
}

bool read_between(Reader *reader, const char *what, double low, double high, double *value) {
    if (!read_number(reader, what, value)) {
        return false;
    }
    if (*value < low || *value > high) {
        return FAIL(reader->problem, "%s must be from %.9g to %.9g, not %.9g", what, low, high,
                    *value);
    }
    return true;
}

bool read_whole(Reader *reader, const char *what, int low, int high, int *value) {
    double number = 0;
    if (!read_between(reader, what, low, high, &number)) {
        return false;
    }
    if (number != (int)number) {
        return FAIL(reader->problem, "%s must be a whole number, not %g", what, number);
    }
    *value = (int)number;
    return true;
}

bool read_vector(Reader *reader, const char *what_x, const char *what_y, Vector *vector) {
    return read_number(reader, what_x, &vector->x) && read_number(reader, what_y, &vector->y);
}

bool read_switch(Reader *reader, bool *value) {
    double number = 0;
    if (!read_number(reader, "the switch (0 or 1)", &number) || !read_end(reader)) {
        return false;
    }
    *value = number != 0;
    return true;
}

__attribute__((flatten)) bool read_pose(Reader *reader, Pose *pose) {
    return read_vector(reader, "X", "Y", &pose->position) &&
           (!reader_has_more(reader) || read_number(reader, "ANGLE", &pose->angle));
}

bool read_velocity(Reader *reader, Velocity *velocity) {
    velocity->spin = 0;
    return read_vector(reader, "VX", "VY", &velocity->linear) &&
           (!reader_has_more(reader) || read_number(reader, "SPIN", &velocity->spin));
}

bool read_area(Reader *reader, Bounds *corners) {
    if (reader->count == 2) {
        corners->low = (Vector){0, 0};
        return read_vector(reader, "W", "H", &corners->high);
    }
    if (reader->count == 4) {
        return read_vector(reader, "X0", "Y0", &corners->low) &&
               read_vector(reader, "X1", "Y1", &corners->high);
    }
    return FAIL(reader->problem, "an area is W H or X0 Y0 X1 Y1, so 2 or 4 numbers, not %d",
                reader->count);
}

bool read_torus(Reader *reader, Torus *torus) {
    Bounds corners = {0};
    if (!read_area(reader, &corners)) {
        return false;
    }
    Bounds area = bounds_include((Bounds){corners.low, corners.low}, corners.high);
    *torus = (Torus){area.low, bounds_extent(area)};
    return true;
}

bool read_symbol(Reader *reader, const char *what, t_symbol **symbol) {
    if (!at_symbol(reader)) {
        return fail_wrong_type(reader, what, "a symbol");
    }
    *symbol = take(reader)->a_w.w_symbol;
    return true;
}

bool read_world_name(Reader *reader, t_symbol **name) {
    if (!reader_at_number(reader)) {
        return read_symbol(reader, "the world's name", name);
    }
    double number = 0;
    if (!read_number(reader, "the world's name", &number)) {
        return false;
    }
    char digits[32];
    (void)snprintf(digits, sizeof digits, "%.9g", number);
    *name = gensym(digits);
    return true;
}

bool read_name(Reader *reader, const char **name) {
    if (reader_accept(reader, "*")) {
        return FAIL(reader->problem, "NAME cannot be *, which stands for any name");
    }
    t_symbol *symbol = NULL;
    if (!read_symbol(reader, "NAME", &symbol)) {
        return false;
    }
    *name = symbol->s_name;
    return **name != '\0' || FAIL(reader->problem, "NAME is empty");
}

bool read_id(Reader *reader, int32_t *id) {
    int number = 0;
    if (!read_whole(reader, "ID", -LIMIT_ID, LIMIT_ID, &number)) {
        return false;
    }
    *id = number;
    return true;
}

__attribute__((flatten)) bool read_key(Reader *reader, BodyKey *key) {
    return read_name(reader, &key->name) && read_id(reader, &key->id);
}

bool read_name_selector(Reader *reader, const char **name) {
    *name = ANY_NAME;
    return reader_accept(reader, "*") || read_name(reader, name);
}

bool read_id_selector(Reader *reader, int32_t *id) {
    *id = ANY_ID;
    return reader_accept(reader, "*") || read_id(reader, id);
}

__attribute__((flatten)) bool read_selector(Reader *reader, BodyKey *selector) {
    return read_name_selector(reader, &selector->name) && read_id_selector(reader, &selector->id);
}

bool read_removal(Reader *reader, BodyKey *selector) {
    selector->id = ANY_ID;
    return read_name_selector(reader, &selector->name) &&
           (!reader_has_more(reader) || read_id_selector(reader, &selector->id)) &&
           read_end(reader);
}

bool read_name_list(Reader *reader, NameList *list) {
    while (reader_has_more(reader)) {
        const char *name = NULL;
        if (!read_name_selector(reader, &name)) {
            return false;
        }
        if (!ARRAY_PUSH(list, name)) {
            return FAIL_MEMORY(reader->problem);
        }
    }
    return true;
}

bool pd_array_find(t_symbol *name, PdArray *array) {
    t_garray *found = (t_garray *)pd_findbyclass(name, garray_class);
    int count = 0;
    t_word *words = NULL;
    if (!found || !garray_getfloatwords(found, &count, &words)) {
        return false;
    }
    *array = (PdArray){words, (size_t)count};
    return true;
}

bool read_array(Reader *reader, const char *what, PdArray *array) {
    t_symbol *name = NULL;
    return read_symbol(reader, what, &name) &&
           (pd_array_find(name, array) ||
            FAIL(reader->problem, "there is no array named '%.80s'", name->s_name));
}

bool read_nonnegative_setting(Reader *reader, const char *what, double *setting) {
    double value = 0;
    if (!read_nonnegative(reader, what, &value) || !read_end(reader)) {
        return false;
    }
    *setting = value;
    return true;
}

bool read_bounded_setting(Reader *reader, const char *what, double most, double *setting) {
    double value = 0;
    if (!read_between(reader, what, 0, most, &value) || !read_end(reader)) {
        return false;
    }
    *setting = value;
    return true;
}

bool read_whole_setting(Reader *reader, const char *what, int fewest, int most, int *setting) {
    int value = 0;
    if (!read_whole(reader, what, fewest, most, &value) || !read_end(reader)) {
        return false;
    }
    *setting = value;
    return true;
}

bool read_area_setting(Reader *reader, Bounds *setting) {
    Bounds area;
    if (!read_area(reader, &area)) {
        return false;
    }
    if (area.low.x == area.high.x || area.low.y == area.high.y) {
        return FAIL(reader->problem, "the area needs both a width and a height");
    }
    *setting = area;
    return true;
}

bool pointer_read(Reader *reader, Pointer *pointer) {
    return read_number(reader, "P", &pointer->number) &&
           read_vector(reader, "X", "Y", &pointer->position) && read_end(reader);
}
