// Takes the atoms of one message in turn. Each function either gives a checked value, or returns
// false with the cause in the reader's problem. `what` is the value's name in the help, as in "X".
//
//     if (!read_vector(reader, "X", "Y", &position) || !read_end(reader)) {
//         return false;
//     }
#pragma once

#include "core/world/world.h"
#include "pd/runtime/instance.h"

#include <m_pd.h>

typedef struct {
    const t_atom *atoms; // those not yet taken
    int count;
    Problem *problem;
    bool at_right_inlet;
    bool is_creating; // these are creation arguments, or a flag's values
    Instance *instance;
} Reader;

// A Pd array's contents. The pointer is valid only until the next output, which may resize it.
typedef struct {
    const t_word *words;
    size_t count;
} PdArray;

static inline bool reader_has_more(const Reader *reader) {
    return reader->count > 0;
}

static inline bool reader_at_number(const Reader *reader) {
    return reader->count > 0 && reader->atoms->a_type == A_FLOAT;
}

// Takes the next atom if it is this word.
bool reader_accept(Reader *reader, const char *word);

// Fails if any atoms are left. Call it before changing anything.
bool read_end(Reader *reader);

// These two require a number that is finite and within LIMIT_NUMBER.
bool number_check(double value, const char *what, Problem *problem);
bool read_number(Reader *reader, const char *what, double *value);

bool read_nonnegative(Reader *reader, const char *what, double *value);
bool read_between(Reader *reader, const char *what, double low, double high, double *value);
bool read_whole(Reader *reader, const char *what, int low, int high, int *value);
bool read_vector(Reader *reader, const char *what_x, const char *what_y, Vector *vector);

// 0 is off and any other number on. It must be the last atom; on failure `value` is untouched.
bool read_switch(Reader *reader, bool *value);

// Reads X Y [ANGLE]. Without an angle, the pose keeps the one it has.
bool read_pose(Reader *reader, Pose *pose);

// Reads VX VY [SPIN].
bool read_velocity(Reader *reader, Velocity *velocity);

// Reads W H, or X0 Y0 X1 Y1. The corners come as given, so `low` may exceed `high`.
bool read_area(Reader *reader, Bounds *corners);
bool read_torus(Reader *reader, Torus *torus);

bool read_symbol(Reader *reader, const char *what, t_symbol **symbol);

// Reads a symbol, or a number such as $0, which becomes the symbol of its digits.
bool read_world_name(Reader *reader, t_symbol **name);

// These name one group or body, and refuse `*`.
bool read_name(Reader *reader, const char **name);
bool read_id(Reader *reader, int32_t *id);
bool read_key(Reader *reader, BodyKey *key);

// These take `*` as ANY_NAME or ANY_ID.
bool read_name_selector(Reader *reader, const char **name);
bool read_id_selector(Reader *reader, int32_t *id);
bool read_selector(Reader *reader, BodyKey *selector);

// Reads all the atoms of a `remove` message: NAME [ID].
bool read_removal(Reader *reader, BodyKey *selector);

// The `NAME...` that ends some messages and creation arguments.
typedef ARRAY(const char *) NameList;

// Takes all the remaining atoms, `*` included. The caller frees the list in any case.
bool read_name_list(Reader *reader, NameList *list);

static inline Names names_of(const NameList *list) {
    return (Names){list->items, list->count};
}

bool pd_array_find(t_symbol *name, PdArray *array);
bool read_array(Reader *reader, const char *what, PdArray *array);

static inline Column pd_array_column(PdArray array) {
    return (Column){array.words, sizeof(t_word), sizeof(t_float) == sizeof(double)};
}

// These read the whole of a message that sets one value. On failure the setting is untouched, so a
// handler can pass the object's own field.

bool read_nonnegative_setting(Reader *reader, const char *what, double *setting);

// The value must be from 0 to `most`.
bool read_bounded_setting(Reader *reader, const char *what, double most, double *setting);

bool read_whole_setting(Reader *reader, const char *what, int fewest, int most, int *setting);

// Reads an AREA as read_area does, but refuses one with no width or no height.
bool read_area_setting(Reader *reader, Bounds *setting);

// The messages `down P X Y`, `drag P X Y` and `up P X Y` come from a mouse or a finger.
typedef enum { POINTER_DOWN, POINTER_DRAG, POINTER_UP } PointerAction;

typedef struct {
    double number; // This tells fingers apart. The mouse is 0.
    Vector position;
} Pointer;

// Takes all the atoms.
bool pointer_read(Reader *reader, Pointer *pointer);
