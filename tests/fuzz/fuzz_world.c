// Bytes as a script for a world with a watch, a query, a drag, a tied shape, an emitter and its
// sound: messages, waits, retyped boxes, and answers from downstream of the outlets. Begins and
// ends must alternate at each listener, and the sound must not clip. Once the world is gone nothing
// may be left on, or left allocated.
// Some inputs shake a cage of beads instead, none of which may get out.
#include "core/base/array.h"
#include "core/support/failing_allocation.h"
#include "core/support/shaken_cage.h"
#include "support/host.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef enum { WORLD, WATCH, QUERY, DRAG, TIED, EMIT, SOUND, BOX_COUNT } Box;

// The emitter's ids go beyond those that the script names.
enum { NAME_COUNT = 3, ID_COUNT = 4, ID_ROOM = 32, BODY_COUNT = NAME_COUNT * ID_ROOM };
enum { CAGE_ODDS = 16, MOST_DEPTH = 4, MOST_ACTIONS = 300, TEXT_ROOM = 400 };
enum { GATE_OUTLET = 1, VOICES_OUTLET = 5, VOICE_COUNT = 3, CHANNELS = 2 };

// What a Pd instance keeps for good about its shape objects.
enum { LASTING_BLOCKS = 8 };

// In a pattern, capitals stand for: Name, Id, name or `*` (M), id or `*` (J), any number (X), a
// size (S), 0 or 1 (B), a fraction (E), a modest rate (R), a geometry (G) and the scene file (F).
static const char *const creations[BOX_COUNT] = {"collide.world w -rate R",
                                                 "collide.watch w M J M J -voices 3",
                                                 "collide.query w M",
                                                 "collide.drag w M -radius S",
                                                 "shape.circle S -name a -id I -to w",
                                                 "collide.emit w N circle S -max 4",
                                                 "collide.sound~ w 100 100"};

static const struct {
    Box box;
    const char *pattern;
} messages[] = {
    {WORLD, "shape N I X X X G"},
    {WORLD, "shape N I X X 0 circle S"},
    {WORLD, "bang"},
    {WORLD, "pos M J X X"},
    {WORLD, "pos N I X X X"},
    {WORLD, "jump M J"},
    {WORLD, "jump N I X X"},
    {WORLD, "poses N xs ys"},
    {WORLD, "poses N ys xs xs"},
    {WORLD, "remove M J"},
    {WORLD, "clear"},
    {WORLD, "alive N I I"},
    {WORLD, "timeout M S"},
    {WORLD, "report M M"},
    {WORLD, "ignore M M"},
    {WORLD, "bounce M M E"},
    {WORLD, "velocity M J X X X"},
    {WORLD, "fix M J"},
    {WORLD, "gravity X X"},
    {WORLD, "motor M J X X X"},
    {WORLD, "friction M M E E"},
    {WORLD, "friction M M"},
    {WORLD, "damping M S S"},
    {WORLD, "maxspeed M S"},
    {WORLD, "morph M B"},
    {WORLD, "upright M B"},
    {WORLD, "free M B"},
    {WORLD, "density M S"},
    {WORLD, "push M J X X X"},
    {WORLD, "gravity M X X"},
    {WORLD, "gravity M"},
    {WORLD, "attract M M X S"},
    {WORLD, "attract M M"},
    {WORLD, "orbit M M X"},
    {WORLD, "orbit M M"},
    {WORLD, "wind M M X X S"},
    {WORLD, "wind M M"},
    {WORLD, "conveyor M X"},
    {WORLD, "pin N I X X"},
    {WORLD, "pin N I X X N I"},
    {WORLD, "rod N I X X X X"},
    {WORLD, "rod N I X X X X N I"},
    {WORLD, "rope N I X X X X N I"},
    {WORLD, "spring N I X X X X S E N I"},
    {WORLD, "unjoin M J"},
    {WORLD, "unjoin M J M J"},
    {WORLD, "timescale E"},
    {WORLD, "bounds X X X X"},
    {WORLD, "bounds"},
    {WORLD, "flush"},
    {WORLD, "stay B"},
    {WORLD, "get M J"},
    {WORLD, "status"},
    {WORLD, "dump"},
    {WORLD, "write F M"},
    {WORLD, "read F"},
    {WORLD, "rate R"},
    {WORLD, "wrap X X"},
    {WORLD, "wrap 100 100"},
    {WORLD, "release S"},
    {WORLD, "sweep B"},
    {WORLD, "exact B"},
    {WATCH, "stay B"},
    {WATCH, "near S"},
    {WATCH, "debounce S S"},
    {WATCH, "voices I"},
    {WATCH, "min S"},
    {WATCH, "far B"},
    {QUERY, "point X X S"},
    {QUERY, "ray X X X X"},
    {QUERY, "shape N I X X X G"},
    {DRAG, "down I X X"},
    {DRAG, "drag I X X"},
    {DRAG, "up I X X"},
    {DRAG, "flush"},
    {DRAG, "throw B"},
    {TIED, "pos X X"},
    {TIED, "jump X X"},
    {TIED, "radius S"},
    {TIED, "name N"},
    {TIED, "id I"},
    {TIED, "velocity X X"},
    {TIED, "push X X"},
    {TIED, "fix"},
    {EMIT, "bang"},
    {EMIT, "X X"},
    {EMIT, "fill I"},
    {EMIT, "fill I M"},
    {EMIT, "chain I X X X X"},
    {EMIT, "clear"},
    {EMIT, "from X X X X"},
    {EMIT, "rate R"},
    {EMIT, "velocity X X"},
    {EMIT, "spread S"},
    {EMIT, "vary E"},
    {EMIT, "life S"},
    {EMIT, "max I"},
    {SOUND, "material M metal"},
    {SOUND, "material M rubber"},
    {SOUND, "material M none"},
    {SOUND, "pitch M J X"},
    {SOUND, "pitch M J"},
    {SOUND, "scale M X major"},
    {SOUND, "decay M S"},
    {SOUND, "gain M S"},
    {SOUND, "rough M E"},
    {SOUND, "sample M xs"},
    {SOUND, "sample M"},
};

static const char *const geometries[] = {"circle S",
                                         "box S S",
                                         "box S S",
                                         "line 2 S X X X X",
                                         "line 3 0 X X X X X X",
                                         "ellipse S S",
                                         "poly 4 X X X X X X X X",
                                         "cut 2 box S S box S S",
                                         "or 2 box S S map 1 0 0 1 X X box S S"};

typedef struct {
    bool open[BODY_COUNT][BODY_COUNT];
    int count;
} Pairs;

typedef struct {
    const uint8_t *data;
    size_t size;
    char file[32];
    t_canvas *patch;
    t_object *boxes[BOX_COUNT];
    t_object *dac;
    Pairs pairs[2]; // of the world and the watch
    bool gate;
    bool voices[VOICE_COUNT];
    int grips;
    int answers; // how many of the coming outputs get one
    int depth;
    int actions;
} Script;

static Script script;

static void require(bool holds, const char *what) {
    if (!holds) {
        (void)fprintf(stderr, "fuzz_world: %s\n", what);
        abort();
    }
}

static int take(int choices) {
    if (script.size == 0) {
        return 0;
    }
    script.size--;
    return *script.data++ % choices;
}

static double take_number(void) {
    static const double rare[] = {1e9, -1e9, 1e-30, 1e-4, 0.1, 16777216, 1e4, -3e3, 1e30, 400};
    int choice = take(256);
    int common = 256 - (int)COUNT_OF(rare);
    return choice < common ? (choice - 60) * 0.5 : rare[choice - common];
}

static void write_value(char letter, char *text, size_t room) {
    bool is_any = (letter == 'M' || letter == 'J') && take(3) == 0;
    if (is_any || letter == 'F') {
        (void)snprintf(text, room, "%s", is_any ? "*" : script.file);
    } else if (letter == 'N' || letter == 'M') {
        (void)snprintf(text, room, "%c", 'a' + take(NAME_COUNT));
    } else if (letter == 'I' || letter == 'J' || letter == 'B') {
        (void)snprintf(text, room, "%d", take(letter == 'B' ? 2 : ID_COUNT));
    } else if (letter == 'X' || letter == 'S') {
        double number = take_number();
        (void)snprintf(text, room, "%g", letter == 'S' && number < 0 ? -number : number);
    } else if (letter == 'R') {
        (void)snprintf(text, room, "%d", take(4) * 60);
    } else {
        (void)snprintf(text, room, "%g", take(5) / 4.0);
    }
}

static void tokenize(const char *pattern, char text[TEXT_ROOM]) {
    size_t length = 0;
    while (*pattern) {
        char letter = *pattern++;
        if (letter == 'G') {
            pattern = geometries[take(COUNT_OF(geometries))];
        } else if (letter >= 'A' && letter <= 'Z') {
            write_value(letter, text + length, TEXT_ROOM - length);
            length += strlen(text + length);
        } else {
            text[length++] = letter;
        }
    }
    text[length] = '\0';
}

// With FUZZ_SHOW set, the messages that lead to a failure are printed.
static void show(const char *what, const char *text) {
    if (getenv("FUZZ_SHOW")) {
        (void)fprintf(stderr, "%*s%s %s\n", 2 * script.depth, "", what, text);
    }
}

static void send_message(void) {
    static const char *const names[BOX_COUNT] = {"world", "watch", "query", "drag",
                                                 "tied",  "emit",  "sound"};
    char text[TEXT_ROOM];
    int choice = take(COUNT_OF(messages));
    Box box = messages[choice].box;
    tokenize(messages[choice].pattern, text);
    script.actions++;
    if (script.boxes[box]) {
        show(names[box], text);
        host_send(script.boxes[box], 0, "%s", text);
    }
}

static int body_number(const t_atom *atoms) {
    int id = (int)atom_getfloat(atoms + 1);
    require(id < ID_ROOM, "the emitter passed over a free id");
    return (atom_getsymbol(atoms)->s_name[0] - 'a') * ID_ROOM + id;
}

static void follow_pair(Pairs *pairs, const char *word, const t_atom *atoms) {
    bool begins = strcmp(word, "begin") == 0;
    bool ends = strcmp(word, "end") == 0;
    if (begins || ends || strcmp(word, "stay") == 0) {
        bool *is_open = &pairs->open[body_number(atoms)][body_number(atoms + 2)];
        require(*is_open != begins, "a begin, stay or end came out of turn");
        *is_open = !ends;
        pairs->count += begins - ends;
    } else if (strcmp(word, "count") == 0) {
        require((int)atom_getfloat(atoms) == pairs->count, "the count is wrong");
    }
}

static void follow_switch(bool *is_on, const t_atom *atom) {
    require(*is_on != (atom_getfloat(atom) != 0), "a gate or a voice repeated itself");
    *is_on = !*is_on;
}

static void on_outlet(t_object *box, int outlet, t_symbol *selector, int count,
                      const t_atom *atoms) {
    for (int index = 0; index < count; index++) {
        require(__builtin_isfinite(atom_getfloat(&atoms[index])), "a number is not finite");
    }
    bool is_watch = box == script.boxes[WATCH];
    if (is_watch && outlet == GATE_OUTLET) {
        follow_switch(&script.gate, atoms);
    } else if (is_watch && outlet == VOICES_OUTLET) {
        follow_switch(&script.voices[(int)atom_getfloat(atoms)], atoms + 1);
    } else if (is_watch || box == script.boxes[WORLD]) {
        follow_pair(&script.pairs[is_watch], selector->s_name, atoms);
    } else if (box == script.boxes[DRAG]) {
        script.grips += selector == gensym("grab") ? 1 : -1;
    }
    if (script.answers > 0 && script.depth < MOST_DEPTH) {
        script.answers--;
        script.depth++;
        send_message();
        script.depth--;
    }
}

static void connect_sound(void) {
    for (int channel = 0; channel < CHANNELS; channel++) {
        host_connect(script.patch, script.boxes[SOUND], channel, script.dac, channel);
    }
    host_set_dsp(true);
}

static void listen_for(int blocks) {
    for (int block = 0; block < blocks; block++) {
        const t_sample *samples = host_tick();
        for (int index = 0; index < CHANNELS * HOST_BLOCK; index++) {
            require(samples[index] >= -1 && samples[index] <= 1, "the sound is out of range");
        }
    }
}

// Deletes the box if it is there, and otherwise makes it.
static void toggle(Box box) {
    if (!script.boxes[box]) {
        char text[TEXT_ROOM];
        tokenize(creations[box], text);
        show("create", text);
        script.boxes[box] = host_create(script.patch, text);
        if (box == SOUND) {
            connect_sound();
        }
        return;
    }
    show("delete", creations[box]);
    host_delete(script.patch, script.boxes[box]);
    script.boxes[box] = NULL;
    if (box == WORLD || box == WATCH) {
        script.pairs[box] = (Pairs){0};
    }
    if (box == WATCH) {
        script.gate = false;
        memset(script.voices, 0, sizeof script.voices);
    }
    script.grips = box == DRAG ? 0 : script.grips;
}

static void act(void) {
    int choice = take(16);
    script.actions++;
    if (choice == 0) {
        toggle((Box)take(BOX_COUNT));
    } else if (choice == 1) {
        script.answers = take(8);
    } else if (choice < 4) {
        show("wait", choice == 2 ? "1" : "20");
        listen_for(choice == 2 ? 1 : 15);
    } else if (choice < 6 && script.boxes[WORLD]) {
        show("world", "bang");
        host_send(script.boxes[WORLD], 0, "bang");
    } else {
        send_message();
    }
}

static void check_all_ends(void) {
    script.answers = 0;
    if (script.boxes[WORLD]) {
        host_send(script.boxes[WORLD], 0, "flush");
        require(script.pairs[WORLD].count == 0, "flush left a contact open");
        toggle(WORLD);
    }
    if (script.boxes[WATCH]) {
        host_send(script.boxes[WATCH], 0, "debounce 0 0");
    }
    host_wait(1);
    require(script.pairs[WATCH].count == 0 && !script.gate, "the watch was left on");
    require(!memchr(script.voices, true, sizeof script.voices), "a voice was left on");
    require(script.grips == 0, "a grab was never dropped");
}

// The arrays are made once for all runs, because Pd leaks a little with each one.
static void make_arrays(void) {
    if (!pd_findbyclass(gensym("xs"), garray_class)) {
        t_canvas *patch = host_new_patch("build/fuzz");
        host_create(patch, "array define xs 4");
        host_create(patch, "array define ys 4");
        pd_vmess(gensym("xs")->s_thing, gensym("const"), "f", 7.0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    make_arrays();
    script = (Script){.data = data, .size = size, .patch = host_new_patch("build/fuzz")};
    (void)snprintf(script.file, sizeof script.file, "world-%d.txt", (int)getpid());
    if (size > 0 && data[0] % CAGE_ODDS == CAGE_ODDS - 1) {
        require(shaken_cage_holds(take), "a bead got out of its cage");
    }
    host_listen((HostListener){.outlet = on_outlet});
    script.dac = host_create(script.patch, "dac~");
    for (Box box = 0; box < BOX_COUNT; box++) {
        toggle(box);
    }
    while (script.size > 0 && script.actions < MOST_ACTIONS) {
        act();
    }
    check_all_ends();
    host_close_patch(script.patch);
    host_wait(1);
    require(allocation_live_count() <= LASTING_BLOCKS, "memory leaked");
    char path[64];
    (void)snprintf(path, sizeof path, "build/fuzz/%s", script.file);
    (void)remove(path);
    return 0;
}
