// A recursive-descent evaluator for formulas, and the layouts, outlines and pictures that their
// variables stand for.
#include "growth_words.h"

#include "core/base/vector.h"
#include "growth_tuio.h"

#include <stdlib.h>
#include <string.h>

enum { PITCH = 30, PICTURE_COLUMNS = 4 };

const char *const LAYOUT_NAMES[LAYOUT_COUNT] = {"random", "grid", "row", "spot"};

static int columns_of(const Variables *variables) {
    return (int)ceil(sqrt(variables->size));
}

// A number from 0 to 1 that is the same whenever it is asked for.
static double steady_random(int index, int stream) {
    Random random = {(uint64_t)index * 8 + (uint64_t)stream};
    return random_between(&random, 0, 1);
}

static Vector place_of(const Variables *variables, int index) {
    int columns = columns_of(variables);
    int row = index / columns;
    Vector places[LAYOUT_COUNT] = {
        {columns * steady_random(index, 0), columns * steady_random(index, 1)},
        {index % columns, row},
        {index, 0},
        {0, 0},
    };
    return vector_add_scaled((Vector){variables->repeat, 0}, places[variables->layout], PITCH);
}

static Vector outline_point(const Variables *variables) {
    double angle = 2 * M_PI * variables->item / greater(variables->item_count, 1);
    double phase = variables->index + 0.05 * variables->frame + 0.01 * variables->repeat;
    double radius = 1 + 0.25 * sin(5 * angle + phase);
    return (Vector){radius * cos(angle), radius * sin(angle)};
}

static int picture_width(const Variables *variables) {
    return (int)round(sqrt(variables->size * 4.0 / 3));
}

// Twelve bright discs drift across the picture. The random layout adds a camera's noise.
static double pixel_level(Variables *variables) {
    int width = picture_width(variables);
    int row = variables->item / width;
    double cell = (double)width / PICTURE_COLUMNS;
    Vector offset = {fmod(variables->item % width + variables->frame, cell) / cell - 0.5,
                     fmod(row, cell) / cell - 0.5};
    double noise = variables->layout == LAYOUT_RANDOM ? 0.15 : 0;
    double level = clamp(3.5 - 10 * vector_length(offset), 0.2, 0.8);
    return level + random_between(&variables->random, -1, 1) * noise;
}

// Returns NAN for a letter that is no variable.
static double variable_value(Variables *variables, char letter) {
    int index = variables->item_count > 0 ? variables->item : variables->index;
    switch (letter) {
    case 'N':
        return variables->size;
    case 'S':
        return PITCH * columns_of(variables);
    case 'F':
        return variables->frame;
    case 'I':
        return index;
    case 'R':
        return random_between(&variables->random, 0, 1);
    case 'X':
        return place_of(variables, index).x;
    case 'Y':
        return place_of(variables, index).y;
    case 'C':
        return cos(2 * M_PI * steady_random(index, 2));
    case 'D':
        return sin(2 * M_PI * steady_random(index, 2));
    case 'U':
        return outline_point(variables).x;
    case 'V':
        return outline_point(variables).y;
    case 'W':
        return picture_width(variables);
    case 'H':
        return round(picture_width(variables) * 0.75);
    case 'P':
        return pixel_level(variables);
    default:
        return NAN;
    }
}

static double read_factor(Variables *variables, const char **text) {
    if (**text >= '0' && **text <= '9') {
        char *end = NULL;
        double number = strtod(*text, &end);
        *text = end;
        return number;
    }
    return **text ? variable_value(variables, *(*text)++) : NAN;
}

static double read_product(Variables *variables, const char **text) {
    double product = read_factor(variables, text);
    while (**text && strchr("*/%", **text)) {
        char operation = *(*text)++;
        double factor = read_factor(variables, text);
        if (operation == '%') {
            product = fmod(product, factor);
        } else {
            product = operation == '*' ? product * factor : product / factor;
        }
    }
    return product;
}

t_atom evaluate_word(Variables *variables, t_atom word) {
    if (word.a_type != A_SYMBOL) {
        return word;
    }
    const char *text = word.a_w.w_symbol->s_name;
    double sum = read_product(variables, &text);
    while (*text == '+' || *text == '-') {
        double sign = *text++ == '+' ? 1 : -1;
        sum += sign * read_product(variables, &text);
    }
    if (!*text && !isnan(sum)) {
        SETFLOAT(&word, (t_float)sum);
    }
    return word;
}

static bool is_word(const t_atom *atom, const char *text) {
    return atom->a_type == A_SYMBOL && strcmp(atom->a_w.w_symbol->s_name, text) == 0;
}

// The words start after an opening brace. Returns how many it used, with the closing brace.
static int expand_braces(Variables *variables, const t_atom *words, int count, t_binbuf *atoms) {
    int end = 1;
    while (end < count && !is_word(&words[end], "}")) {
        end++;
    }
    variables->item_count = (int)evaluate_word(variables, words[0]).a_w.w_float;
    for (variables->item = 0; variables->item < variables->item_count; variables->item++) {
        expand_words(variables, words + 1, end - 1, atoms);
    }
    variables->item_count = 0;
    return end + 1;
}

void expand_words(Variables *variables, const t_atom *words, int count, t_binbuf *atoms) {
    for (int place = 0; place < count; place++) {
        if (is_word(&words[place], "{")) {
            place += expand_braces(variables, words + place + 1, count - place - 1, atoms);
        } else if (is_word(&words[place], "TUIO")) {
            append_tuio_frame(atoms, variables->size, variables->frame);
        } else {
            t_atom atom = evaluate_word(variables, words[place]);
            binbuf_add(atoms, 1, &atom);
        }
    }
}
