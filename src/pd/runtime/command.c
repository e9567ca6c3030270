// Looks up commands by name, and parses an object's creation arguments and flags.
#include "pd/runtime/command.h"

#include "core/base/text.h"

#include <assert.h>
#include <string.h>

static const Command *find_in(const Command *table, const char *name) {
    for (; table && table->name; table++) {
        if (words_equal(table->name, name)) {
            return table;
        }
    }
    return NULL;
}

const Command *command_find(Commands commands, const char *name) {
    const Command *command = find_in(commands.own, name);
    return command ? command : find_in(commands.shared, name);
}

enum { LONGEST_WORD = 24 };

static bool same_letter(char a, char b) {
    return ascii_lower(a) == ascii_lower(b);
}

static size_t fewer(size_t a, size_t b) {
    return a < b ? a : b;
}

// Counts the letters added, dropped, changed or swapped with a neighbour, ignoring case. This is
// the optimal string alignment distance. It is SIZE_MAX if a word is longer than any message's
// name.
static size_t edit_distance(const char *typed, const char *known) {
    size_t rows = strlen(typed);
    size_t columns = strlen(known);
    if (rows > LONGEST_WORD || columns > LONGEST_WORD) {
        return SIZE_MAX;
    }
    // cost[i][j] is the distance between the first i letters typed and the first j known.
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t changed = cost[i - 1][j - 1] + !same_letter(typed[i - 1], known[j - 1]);
            cost[i][j] = fewer(changed, fewer(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(typed[i - 1], known[j - 2]) &&
                same_letter(typed[i - 2], known[j - 1])) {
                cost[i][j] = fewer(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[rows][columns];
}

const Command *command_find_nearest(Commands commands, const char *name, bool only_flags) {
    const Command *const tables[] = {commands.own, commands.shared};
    const Command *nearest = NULL;
    // One mistake is allowed, and one more for every seven letters. A word that starts with another
    // letter is seldom a slip, and more often another word: `joint` does not mean `point`.
    size_t least = 2 + strlen(name) / 7;
    for (size_t index = 0; index < COUNT_OF(tables); index++) {
        for (const Command *each = tables[index]; each && each->name; each++) {
            size_t distance = edit_distance(name, each->name);
            if (distance < least && ascii_lower(name[0]) == each->name[0] &&
                (each->is_flag || !only_flags)) {
                least = distance;
                nearest = each;
            }
        }
    }
    return nearest;
}

// Returns the atom's text if it is a flag, or NULL.
static const char *flag_text(const t_atom *atom) {
    const char *text = atom->a_type == A_SYMBOL ? atom->a_w.w_symbol->s_name : "";
    return text[0] == '-' && text[1] != '\0' ? text : NULL;
}

// The state of parsing the text of an object box.
typedef struct {
    Commands commands;
    Reader rest;
    bool takes_fewest; // flags in front of numeric arguments take their fewest values
    const char *failed_part;
} CreationLine;

// One flag with its values or, without a flag, one plain argument.
typedef struct {
    const Command *flag;
    Reader values;
} CreationItem;

static int count_values(const Command *flag, const CreationLine *line) {
    const Reader *rest = &line->rest;
    int numbers = 0;
    while (numbers < rest->count && rest->atoms[numbers].a_type == A_FLOAT) {
        numbers++;
    }
    if (flag->most == INT_MAX) {
        return numbers;
    }
    if (numbers == flag->most || (numbers > flag->most && !line->takes_fewest)) {
        return flag->most;
    }
    int count = 0;
    while (count < flag->fewest && count < rest->count && !flag_text(&rest->atoms[count])) {
        count++;
    }
    return count;
}

static Reader split_off(Reader *rest, int count) {
    assert(count <= rest->count);
    Reader front = *rest;
    front.count = count;
    rest->atoms += count;
    rest->count -= count;
    return front;
}

static bool refuse_unknown_flag(const CreationLine *line, const char *name) {
    Problem *problem = line->rest.problem;
    if (command_find(line->commands, name)) {
        return FAIL(problem, "no such flag: send '%s' as a message instead", name);
    }
    const Command *nearest = command_find_nearest(line->commands, name, true);
    return nearest ? FAIL(problem, "no such flag: did you mean -%s?", nearest->name)
                   : FAIL(problem, "no such flag");
}

static bool take_item(CreationLine *line, CreationItem *item) {
    const char *text = flag_text(line->rest.atoms);
    *item = (CreationItem){NULL, split_off(&line->rest, 1)};
    if (!text) {
        return true;
    }
    line->failed_part = text;
    item->flag = command_find(line->commands, text + 1);
    if (!item->flag || !item->flag->is_flag) {
        return refuse_unknown_flag(line, text + 1);
    }
    item->values = split_off(&line->rest, count_values(item->flag, line));
    return true;
}

// Counts the atoms that belong to no flag, and copies them to `plain` unless it is NULL.
static int gather_arguments(CreationLine line, t_atom *plain) {
    int count = 0;
    CreationItem item;
    while (reader_has_more(&line.rest) && take_item(&line, &item)) {
        if (!item.flag && plain) {
            plain[count] = *item.values.atoms;
        }
        count += !item.flag;
    }
    return count;
}

static bool apply_arguments(CreationLine line, Handler on_arguments, void *self) {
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

// If the arguments fail, tries again with the flags taking their fewest values. In [obb -scale 2 40
// 20], only the arguments show that the flag has one value and not two.
static bool fit_arguments(CreationLine *line, Handler on_arguments, void *self) {
    if (apply_arguments(*line, on_arguments, self)) {
        return true;
    }
    Problem ignored;
    CreationLine retry = *line;
    retry.takes_fewest = true;
    retry.rest.problem = &ignored;
    line->takes_fewest = gather_arguments(retry, NULL) != gather_arguments(*line, NULL) &&
                         apply_arguments(retry, on_arguments, self);
    return line->takes_fewest;
}

static bool apply_flag(CreationItem item, void *self) {
    t_atom one;
    SETFLOAT(&one, 1);
    if (item.flag->most == 0) {
        item.values.atoms = &one;
        item.values.count = 1;
    }
    return item.flag->handler(self, &item.values);
}

// With no `self`, only checks that the flags exist.
static bool apply_flags(CreationLine line, void *self, const char **failed_part) {
    while (reader_has_more(&line.rest)) {
        CreationItem item;
        if (!take_item(&line, &item) || (self && item.flag && !apply_flag(item, self))) {
            *failed_part = line.failed_part;
            return false;
        }
    }
    return true;
}

bool commands_apply_creation(Commands commands, Handler on_arguments, void *self, Reader atoms,
                             const char **failed_part) {
    CreationLine line = {.commands = commands, .rest = atoms};
    *failed_part = "arguments";
    return apply_flags(line, NULL, failed_part) && fit_arguments(&line, on_arguments, self) &&
           apply_flags(line, self, failed_part);
}
