// Each statement's messages are written out before the stopwatch starts, so only Pd is timed.
#include "growth_stage.h"

#include "bench.h"
#include "growth_coverage.h"
#include "support/host.h"

#include <m_imp.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER "build/bench"

enum { BLOCKS_IN_A_FRAME = 12 };

static void give_up(const char *cause, const char *word) {
    (void)fprintf(stderr, "growth_cases.txt: %s: %s\n", cause, word);
    exit(EXIT_FAILURE);
}

Stage stage_open(int size, Layout layout, int repeat) {
    Variables variables = {size, layout, repeat, .random = {(uint64_t)repeat + 1}};
    return (Stage){host_new_patch(FOLDER), .variables = variables};
}

void stage_close(Stage *stage) {
    host_set_dsp(false);
    host_close_patch(stage->patch);
    host_tick();
}

static t_object *find_box(const Stage *stage, const char *name) {
    for (int index = stage->box_count; index-- > 0;) {
        if (strcmp(stage->names[index]->s_name, name) == 0) {
            return stage->boxes[index];
        }
    }
    give_up("there is no such box", name);
    return NULL;
}

static const char *text_of(const t_atom *atom) {
    return atom_getsymbol(atom)->s_name;
}

static double create_box(Stage *stage, const t_atom *atoms, int count, bool is_wired) {
    double start = stopwatch_start();
    t_object *box = host_create_atoms(stage->patch, "obj", count - 1, atoms + 1);
    if (!box || stage->box_count == MOST_BOXES) {
        give_up("this box cannot be made", text_of(atoms));
    }
    if (is_wired) {
        host_tap(stage->patch, box);
    }
    host_loadbang(box);
    double seconds = stopwatch_seconds(start);
    stage->names[stage->box_count] = atom_getsymbol(atoms);
    stage->boxes[stage->box_count++] = box;
    coverage_note_creation(box, count, atoms);
    return seconds;
}

static void write_file(const t_atom *atoms, int count) {
    char text[MAXPDSTRING];
    (void)snprintf(text, sizeof text, FOLDER "/%s", text_of(atoms));
    FILE *file = fopen(text, "w");
    if (!file) {
        give_up("this file cannot be written", text);
    }
    for (int place = 1; place < count; place++) {
        atom_string(&atoms[place], text, sizeof text);
        (void)fprintf(file, "%s%c", text, atoms[place].a_type == A_SEMI ? '\n' : ' ');
    }
    (void)fclose(file);
}

// Returns the seconds that it took, or NAN if the verb is the name of a box.
static double edit_patch(Stage *stage, const char *verb, const t_atom *atoms, int count) {
    if (strcmp(verb, "new") == 0 || strcmp(verb, "unwired") == 0) {
        return create_box(stage, atoms, count, strcmp(verb, "new") == 0);
    }
    double start = stopwatch_start();
    if (strcmp(verb, "file") == 0) {
        write_file(atoms, count);
        return 0;
    }
    if (strcmp(verb, "wire") == 0) {
        host_connect(stage->patch, find_box(stage, text_of(&atoms[0])), (int)atom_getint(&atoms[1]),
                     find_box(stage, text_of(&atoms[2])), (int)atom_getint(&atoms[3]));
    } else if (strcmp(verb, "delete") == 0) {
        host_delete(stage->patch, find_box(stage, text_of(atoms)));
    } else if (strcmp(verb, "patch") == 0) {
        host_deliver((t_pd *)stage->patch, count, (t_atom *)atoms);
    } else {
        return NAN;
    }
    return stopwatch_seconds(start);
}

// The target is a box's name, with a colon and a number for an inlet other than the left one.
static double send_messages(Stage *stage, const char *target, t_binbuf *messages, int copies,
                            bool is_measured) {
    char name[MAXPDSTRING];
    size_t length = strcspn(target, ":");
    (void)snprintf(name, sizeof name, "%.*s", (int)length, target);
    t_object *box = find_box(stage, name);
    int inlet = target[length] ? target[length + 1] - '0' : 0;
    t_atom *atoms = binbuf_getvec(messages);
    int count = binbuf_getnatom(messages) / copies;
    if (is_measured) {
        coverage_note_message(box, count, atoms);
    }
    // Finding an inlet takes time, so it is skipped where the box itself is the inlet.
    bool is_direct = inlet == 0 && box->te_pd->c_firstin;
    double start = stopwatch_start();
    for (int copy = 0; copy < copies; copy++, atoms += count) {
        if (is_direct) {
            host_deliver(&box->te_pd, count, atoms);
        } else {
            host_send_atoms(box, inlet, count, atoms);
        }
    }
    return stopwatch_seconds(start);
}

static double play_statement(Stage *stage, const t_atom *words, int count, bool is_measured) {
    Variables *variables = &stage->variables;
    t_atom first = evaluate_word(variables, words[0]);
    int verb = first.a_type == A_FLOAT;
    int copies = verb ? (int)first.a_w.w_float : 1;
    t_binbuf *atoms = binbuf_new();
    for (variables->index = 0; variables->index < copies; variables->index++) {
        expand_words(variables, words + verb + 1, count - verb - 1, atoms);
    }
    const char *name = text_of(&words[verb]);
    double seconds = edit_patch(stage, name, binbuf_getvec(atoms), binbuf_getnatom(atoms));
    if (isnan(seconds)) {
        seconds = send_messages(stage, name, atoms, copies, is_measured);
    }
    binbuf_free(atoms);
    return seconds;
}

double stage_play_frame(Stage *stage, const t_atom *words, int count, bool is_measured) {
    double seconds = 0;
    for (int first = 0, end = 0; first < count; first = ++end) {
        while (end < count && words[end].a_type != A_COMMA) {
            end++;
        }
        seconds += play_statement(stage, words + first, end - first, is_measured);
    }
    double longest = 0;
    for (int block = 0; block < BLOCKS_IN_A_FRAME; block++) {
        double start = stopwatch_start();
        host_tick();
        longest = fmax(longest, seconds + stopwatch_seconds(start));
        seconds = 0;
    }
    stage->variables.frame++;
    return longest;
}
