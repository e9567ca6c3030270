#include "script.h"

#include "core/base/array.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_BOXES = 16, MOST_PAIRS = 256, LONGEST_NAME = 32, LONGEST_LINE = 512 };

typedef struct {
    char name[LONGEST_NAME];
    t_object *box;
} NamedBox;

typedef struct {
    t_object *box;
    char pair[LONGEST_LINE];
    bool is_open;
} Entry;

// Of fixed size, so that it takes no part in the allocations that tests count and fail.
static struct {
    t_canvas *patch;
    NamedBox boxes[MOST_BOXES];
    Entry ledger[MOST_PAIRS];
    bool is_out_of_turn;
    Transcript *transcript;
} stage;

__attribute__((format(printf, 3, 4))) static void append(char *text, size_t size,
                                                         const char *format, ...) {
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(text + length, size - length, format, arguments) >= (int)(size - length)) {
        abort();
    }
    va_end(arguments);
}

static void append_atoms(char *text, size_t size, int count, const t_atom *atoms) {
    for (int place = 0; place < count; place++) {
        char word[LONGEST_LINE];
        atom_string(&atoms[place], word, sizeof word);
        append(text, size, " %s", word);
    }
    append(text, size, "\n");
}

static void note_contact(t_object *box, const t_atom *atoms, bool opens) {
    char pair[LONGEST_LINE] = "";
    append_atoms(pair, sizeof pair, 4, atoms);
    Entry *entry = stage.ledger;
    while (entry->pair[0] && (entry->box != box || strcmp(entry->pair, pair) != 0)) {
        entry++;
    }
    stage.is_out_of_turn |= entry->is_open == opens;
    entry->box = box;
    entry->is_open = opens;
    memcpy(entry->pair, pair, sizeof pair);
}

static void hear_outlet(t_object *box, int outlet, t_symbol *selector, int count,
                        const t_atom *atoms) {
    if (selector == gensym("begin") || selector == gensym("end")) {
        note_contact(box, atoms, selector == gensym("begin"));
    }
    Transcript *transcript = stage.transcript;
    for (NamedBox *named = stage.boxes; transcript && named->name[0]; named++) {
        if (named->box == box) {
            append(transcript->outlets, sizeof transcript->outlets, "%s.%d %s", named->name, outlet,
                   selector->s_name);
            append_atoms(transcript->outlets, sizeof transcript->outlets, count, atoms);
        }
    }
}

static void hear_console(const char *text) {
    if (stage.transcript && strncmp(text, "error: ", strlen("error: ")) == 0) {
        append(stage.transcript->errors, sizeof stage.transcript->errors, "%s", text);
    }
}

// Takes NAME or NAME.PORT off the front of a step.
static NamedBox *take_box(char **step, int *port) {
    char *word = strsep(step, " ");
    const char *name = strsep(&word, ".");
    *port = word ? (int)strtol(word, NULL, 10) : 0;
    NamedBox *named = stage.boxes;
    while (named->name[0] && strcmp(named->name, name) != 0) {
        named++;
    }
    snprintf(named->name, sizeof named->name, "%s", name);
    return named;
}

static void delete_box(NamedBox *named) {
    host_delete(stage.patch, named->box);
    for (Entry *entry = stage.ledger; entry->pair[0]; entry++) {
        entry->is_open &= entry->box != named->box;
    }
    named->box = NULL;
}

static void play_step(char *step) {
    if (strncmp(step, "wait ", strlen("wait ")) == 0) {
        host_wait(strtod(step + strlen("wait "), NULL));
        return;
    }
    int port = 0;
    NamedBox *named = take_box(&step, &port);
    char verb = *strsep(&step, " ");
    if (verb == '=') {
        named->box = host_create(stage.patch, step);
    } else if (named->box && verb == '<') {
        host_send(named->box, port, "%s", step);
    } else if (named->box && verb == '>') {
        int inlet = 0;
        t_object *sink = take_box(&step, &inlet)->box;
        if (sink) {
            host_connect(stage.patch, named->box, port, sink, inlet);
        }
    } else if (named->box) {
        delete_box(named);
    }
}

void script_play(const char *script) {
    while (*(script += strspn(script, "| "))) {
        char step[LONGEST_LINE];
        int length = (int)strcspn(script, "|");
        snprintf(step, sizeof step, "%.*s", length, script);
        play_step(step);
        script += length;
    }
}

void script_open(const char *folder) {
    memset(&stage, 0, sizeof stage);
    stage.patch = host_new_patch(folder);
    host_listen((HostListener){hear_outlet, hear_console});
    host_create(stage.patch, "array define xs 4");
    host_create(stage.patch, "array define ys 4");
    script_play("fill = array set xs | fill < 0 30 8 0 | fill = array set ys | fill < 0 0 8 30");
}

void script_close(void) {
    stage.transcript = NULL;
    host_close_patch(stage.patch);
    host_wait(1);
}

void script_transcribe(Transcript *transcript) {
    stage.transcript = transcript;
    if (transcript) {
        transcript->outlets[0] = '\0';
        transcript->errors[0] = '\0';
    }
}

bool script_contacts_are_closed(void) {
    bool closed = !stage.is_out_of_turn;
    for (const Entry *entry = stage.ledger; entry->pair[0]; entry++) {
        closed = closed && !entry->is_open;
    }
    return closed;
}
