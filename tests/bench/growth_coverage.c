// Compares what the cases have sent with the command tables of the running library.
#include "growth_coverage.h"

#include "pd/runtime/object.h"

#include <stdio.h>
#include <string.h>

enum {
#define CLASS(spec) INDEX_OF_##spec,
#include "pd/library/classes.def"
#undef CLASS
    CLASS_COUNT
};

enum { MOST_COMMANDS = 64 };

typedef struct {
    const ClassSpec *spec;
    const char *missing[MOST_COMMANDS];
    int missing_count;
} Coverage;

static Coverage classes[CLASS_COUNT];
static int class_count;

static void add_missing(Coverage *coverage, const Command *command) {
    for (; command && command->name && coverage->missing_count < MOST_COMMANDS; command++) {
        coverage->missing[coverage->missing_count++] = command->name;
    }
}

// Pd's own classes come from no folder, and this library is the only one that is loaded.
static Coverage *coverage_of(t_object *box) {
    if (!*class_gethelpdir(box->te_pd)) {
        return NULL;
    }
    const ClassSpec *spec = ((Object *)box)->spec;
    for (int index = 0; index < class_count; index++) {
        if (classes[index].spec == spec) {
            return &classes[index];
        }
    }
    Coverage *coverage = &classes[class_count++];
    coverage->spec = spec;
    add_missing(coverage, spec->commands);
    add_missing(coverage, spec->shared_commands);
    return coverage;
}

static void note(Coverage *coverage, const char *name) {
    for (int index = coverage->missing_count; index-- > 0;) {
        if (strcmp(coverage->missing[index], name) == 0) {
            coverage->missing[index] = coverage->missing[--coverage->missing_count];
        }
    }
}

void coverage_note_creation(t_object *box, int count, const t_atom *atoms) {
    Coverage *coverage = coverage_of(box);
    for (int place = 0; coverage && place < count; place++) {
        const char *word = atom_getsymbol(&atoms[place])->s_name;
        if (word[0] == '-') {
            note(coverage, word + 1);
        }
    }
}

void coverage_note_message(t_object *box, int count, const t_atom *atoms) {
    Coverage *coverage = coverage_of(box);
    if (coverage && atoms->a_type == A_SYMBOL) {
        note(coverage, atoms->a_w.w_symbol->s_name);
    } else if (coverage) {
        note(coverage, count == 1 ? "float" : "list");
    }
}

bool coverage_report(void) {
    int missing = CLASS_COUNT - class_count;
    if (missing > 0) {
        printf("no case for %d of the classes in classes.def\n", missing);
    }
    for (int index = 0; index < class_count; index++) {
        const Coverage *coverage = &classes[index];
        for (int place = 0; place < coverage->missing_count; place++, missing++) {
            printf("no case for `%s` of [%s]\n", coverage->missing[place], coverage->spec->name);
        }
    }
    if (missing == 0) {
        printf("every message and flag of all %d classes has a case\n", CLASS_COUNT);
    }
    return missing == 0;
}
