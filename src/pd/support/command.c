#include "pd/support/command.h"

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

static int count_values(const Command *flag, const Reader *line) {
    int numbers = 0;
    while (numbers < flag->most && numbers < line->count &&
           line->atoms[numbers].a_type == A_FLOAT) {
        numbers++;
    }
    if (numbers == flag->most) {
        return numbers;
    }
    int count = 0;
    while (count < flag->fewest && count < line->count && !flag_text(&line->atoms[count])) {
        count++;
    }
    return count;
}

static Reader split_off(Reader *line, int count) {
    Reader front = *line;
    front.count = count;
    line->atoms += count;
    line->count -= count;
    return front;
}

// One flag with its values or, without a flag, one plain argument.
typedef struct {
    const Command *flag;
    Reader values;
} Piece;

static bool take_piece(Commands commands, Reader *line, Piece *piece, const char **culprit) {
    const char *text = flag_text(line->atoms);
    *piece = (Piece){NULL, split_off(line, 1)};
    if (!text) {
        return true;
    }
    *culprit = text;
    piece->flag = command_find(commands, text + 1);
    if (!piece->flag || !piece->flag->is_flag) {
        return FAIL(line->problem, "no such flag");
    }
    piece->values = split_off(line, count_values(piece->flag, line));
    return true;
}

static bool apply_arguments(Commands commands, Handler on_arguments, void *self, Reader line,
                            const char **culprit) {
    ARRAY(t_atom) plain = {0};
    bool succeeded = true;
    while (succeeded && reader_has_more(&line)) {
        Piece piece;
        succeeded =
            take_piece(commands, &line, &piece, culprit) &&
            (piece.flag || ARRAY_PUSH(&plain, *piece.values.atoms) || FAIL_MEMORY(line.problem));
    }
    if (succeeded) {
        *culprit = "arguments";
        line.atoms = plain.items;
        line.count = (int)plain.count;
        succeeded = (!on_arguments || on_arguments(self, &line)) && read_end(&line);
    }
    ARRAY_FREE(&plain);
    return succeeded;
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

bool commands_apply_creation(Commands commands, Handler on_arguments, void *self, Reader line,
                             const char **culprit) {
    if (!apply_arguments(commands, on_arguments, self, line, culprit)) {
        return false;
    }
    while (reader_has_more(&line)) {
        Piece piece;
        if (!take_piece(commands, &line, &piece, culprit) ||
            (piece.flag && !apply_flag(piece, self))) {
            return false;
        }
    }
    *culprit = "arguments";
    return true;
}
