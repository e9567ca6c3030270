// Guesses what an unknown message was meant to be, from the commands of all the classes.
#include "pd/runtime/unknown_message.h"

#include "pd/runtime/class_registry.h"

#include <stdio.h>
#include <string.h>

enum { MOST_SUGGESTED = 3 };

// Writes the first few classes that take a message, as "[a] or [b]". Returns their number.
static int list_classes_taking(const char *message, char *text, size_t size) {
    int count = 0;
    size_t length = 0;
    for (size_t index = 0; index < class_registry_count() && count < MOST_SUGGESTED; index++) {
        const ClassSpec *spec = class_registry_spec_at(index);
        if (command_find(commands_of(spec), message) && length < size) {
            length += (size_t)snprintf(text + length, size - length, "%s[%s]",
                                       count > 0 ? " or " : "", spec->name);
            count++;
        }
    }
    return count;
}

// Nearly every object takes these somewhere, so naming one of them would not help.
static bool is_basic_message(const char *name) {
    return strcmp(name, "bang") == 0 || strcmp(name, "float") == 0 || strcmp(name, "list") == 0 ||
           strcmp(name, "symbol") == 0;
}

// Words from other physics libraries and from everyday speech, with the messages that do the job.
static const struct {
    const char *words[4];
    const char *first_message;
    const char *advice;
} synonyms[] = {
    {{"mass", "weight"}, "density", "mass is area times 'density'"},
    {{"force", "impulse", "kick"}, "push", "use 'push', or 'gravity', 'wind' or 'attract'"},
    {{"joint", "hinge", "link", "join"}, "pin", "use 'pin', 'rod', 'rope' or 'spring'"},
    {{"restitution", "elasticity"}, "bounce", "use 'bounce'"},
};

static const char *advice_for(const ClassSpec *spec, const char *name) {
    for (size_t row = 0; row < COUNT_OF(synonyms); row++) {
        for (size_t index = 0; index < COUNT_OF(synonyms[row].words); index++) {
            const char *word = synonyms[row].words[index];
            if (word && strcmp(word, name) == 0 &&
                command_find(commands_of(spec), synonyms[row].first_message)) {
                return synonyms[row].advice;
            }
        }
    }
    return NULL;
}

bool refuse_unknown_message(const ClassSpec *spec, const char *name, Problem *problem) {
    if (is_basic_message(name)) {
        return FAIL(problem, "no such message");
    }
    const char *advice = advice_for(spec, name);
    if (advice) {
        return FAIL(problem, "no such message: %s", advice);
    }
    char others[128];
    if (list_classes_taking(name, others, sizeof others) > 0) {
        return FAIL(problem, "no such message here: send it to %s", others);
    }
    const Command *nearest = command_find_nearest(commands_of(spec), name, false);
    if (nearest) {
        return FAIL(problem, "no such message: did you mean '%s'?", nearest->name);
    }
    for (size_t index = 0; index < class_registry_count(); index++) {
        const ClassSpec *other = class_registry_spec_at(index);
        nearest = command_find_nearest(commands_of(other), name, false);
        if (nearest) {
            return FAIL(problem, "no such message: did you mean '%s', which [%s] takes?",
                        nearest->name, other->name);
        }
    }
    return FAIL(problem, "no such message: the object's help lists those that it takes");
}
