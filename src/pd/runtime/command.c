#include "pd/runtime/command.h"

#include <string.h>

static const Command *find_in(const Command *table, const char *name) {
    for (; table && table->name; table++) {
        if (table->name[0] == name[0] && strcmp(table->name, name) == 0) {
            return table;
        }
    }
    return NULL;
}

const Command *command_find(Commands commands, const char *name) {
    const Command *command = find_in(commands.own, name);
    return command ? command : find_in(commands.shared, name);
}

// The atom's text if it is a flag, or NULL.
static const char *flag_text(const t_atom *atom) {
    const char *text = atom->a_type == A_SYMBOL ? atom->a_w.w_symbol->s_name : "";
    return text[0] == '-' && text[1] != '\0' ? text : NULL;
}

// A creation line being taken apart.
typedef struct {
    Commands commands;
    Reader rest;
    bool is_frugal; // flags in front of numeric arguments take their fewest values
    const char *culprit;
} Line;

// One flag with its values or, without a flag, one plain argument.
typedef struct {
    const Command *flag;
    Reader values;
} Piece;

static int count_values(const Command *flag, const Line *line) {
    const Reader *rest = &line->rest;
    int numbers = 0;
    while (numbers < rest->count && rest->atoms[numbers].a_type == A_FLOAT) {
        numbers++;
    }
    if (numbers == flag->most || (numbers > flag->most && !line->is_frugal)) {
        return flag->most;
    }
    int count = 0;
    while (count < flag->fewest && count < rest->count && !flag_text(&rest->atoms[count])) {
        count++;
    }
    return count;
}

static Reader split_off(Reader *rest, int count) {
    Reader front = *rest;
    front.count = count;
    rest->atoms += count;
    rest->count -= count;
    return front;
}

static bool take_piece(Line *line, Piece *piece) {
    const char *text = flag_text(line->rest.atoms);
    *piece = (Piece){NULL, split_off(&line->rest, 1)};
    if (!text) {
        return true;
    }
    line->culprit = text;
    piece->flag = command_find(line->commands, text + 1);
    if (!piece->flag || !piece->flag->is_flag) {
        return FAIL(line->rest.problem, "no such flag");
    }
    piece->values = split_off(&line->rest, count_values(piece->flag, line));
    return true;
}

// The number of atoms that belong to no flag, which are copied to `plain` unless it is NULL.
static int gather_arguments(Line line, t_atom *plain) {
    int count = 0;
    Piece piece;
    while (reader_has_more(&line.rest) && take_piece(&line, &piece)) {
        if (!piece.flag && plain) {
            plain[count] = *piece.values.atoms;
        }
        count += !piece.flag;
    }
    return count;
}

static bool apply_arguments(Line line, Handler on_arguments, void *self) {
    t_atom *plain = malloc(((size_t)line.rest.count + 1) * sizeof *plain);
    if (!plain) {
        return FAIL_MEMORY(line.rest.problem);
    }
    Reader arguments = line.rest;
    arguments.atoms = plain;
    arguments.count = gather_arguments(line, plain);
    bool succeeded = (!on_arguments || on_arguments(self, &arguments)) && read_end(&arguments);
    free(plain);
    return succeeded;
}

// In [obb -scale 2 40 20], only the arguments can tell that the flag has one value and not two.
static bool fit_arguments(Line *line, Handler on_arguments, void *self) {
    if (apply_arguments(*line, on_arguments, self)) {
        return true;
    }
    Problem unsaid;
    Line frugal = *line;
    frugal.is_frugal = true;
    frugal.rest.problem = &unsaid;
    line->is_frugal = gather_arguments(frugal, NULL) != gather_arguments(*line, NULL) &&
                      apply_arguments(frugal, on_arguments, self);
    return line->is_frugal;
}

static bool apply_flag(Piece piece, void *self) {
    t_atom one;
    SETFLOAT(&one, 1);
    if (piece.flag->most == 0) {
        piece.values.atoms = &one;
        piece.values.count = 1;
    }
    return piece.flag->handler(self, &piece.values);
}

// With no `self`, only checks that the flags exist.
static bool apply_flags(Line line, void *self, const char **culprit) {
    while (reader_has_more(&line.rest)) {
        Piece piece;
        if (!take_piece(&line, &piece) || (self && piece.flag && !apply_flag(piece, self))) {
            *culprit = line.culprit;
            return false;
        }
    }
    return true;
}

bool commands_apply_creation(Commands commands, Handler on_arguments, void *self, Reader atoms,
                             const char **culprit) {
    Line line = {.commands = commands, .rest = atoms};
    *culprit = "arguments";
    return apply_flags(line, NULL, culprit) && fit_arguments(&line, on_arguments, self) &&
           apply_flags(line, self, culprit);
}
