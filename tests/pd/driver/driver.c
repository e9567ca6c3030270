// Pd's side of harness.py. It obeys commands from inside a clock, so at exact logical times, and
// answers each with what the boxes and the console said meanwhile, then a line `done`.
#include "core/base/array.h"
#include "pd/runtime/object.h"
#include "protocol.h"
#include "support/host.h"

#include <g_canvas.h>
#include <m_imp.h>
#include <s_stuff.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

// A wait ends behind the other clocks of its last moment, and behind chains of [delay 0] this long.
enum { SETTLING_ROUNDS = 8 };

static struct {
    t_clock *clock;
    double start;
    int rounds_left;
    bool waiting;
    bool finished;
    FILE *recording;
    int channels;
} driver;

static void report_outlet(t_object *box, int outlet, t_symbol *selector, int count,
                          const t_atom *atoms) {
    protocol_begin("outlet");
    protocol_put_address(box);
    protocol_put_number(outlet);
    protocol_put_number(clock_gettimesince(driver.start));
    protocol_put_text(selector->s_name);
    protocol_put_atoms(count, atoms);
    protocol_end();
}

static void report_console(const char *text) {
    protocol_begin("console");
    protocol_put_text(text);
    protocol_end();
}

static void report_box(t_object *box) {
    protocol_begin("result");
    protocol_put_address(box);
    protocol_put_number(box->te_type);
    protocol_put_text(class_getname(box->te_pd));
    protocol_put_number(obj_ninlets(box));
    protocol_put_number(obj_noutlets(box));
    if (box->te_binbuf) {
        protocol_put_atoms(binbuf_getnatom(box->te_binbuf), binbuf_getvec(box->te_binbuf));
    }
    protocol_end();
}

static void report_patch(t_canvas *patch) {
    if (patch) {
        protocol_begin("result");
        protocol_put_address(patch);
        protocol_end();
    }
}

static void new_patch(void) {
    report_patch(host_new_patch(protocol_take_text()));
}

static void open_patch(void) {
    const char *folder = protocol_take_text();
    report_patch(host_open_patch(folder, protocol_take_text()));
}

static void close_patch(void) {
    host_close_patch(protocol_take_address());
}

static void expand(void) {
    t_canvas *patch = protocol_take_address();
    t_symbol *expanded = canvas_realizedollar(patch, gensym(protocol_take_text()));
    protocol_begin("result");
    protocol_put_text(expanded->s_name);
    protocol_end();
}

static void list_boxes(void) {
    t_canvas *patch = protocol_take_address();
    for (t_gobj *item = patch->gl_list; item; item = item->g_next) {
        t_object *box = pd_checkobject(&item->g_pd);
        if (box && strcmp(class_getname(box->te_pd), "host-tap") != 0) {
            report_box(box);
        }
    }
}

// Every name that Pd can create a box from without loading a file.
static void list_creators(void) {
    for (int place = 0; place < pd_objectmaker->c_nmethod; place++) {
        protocol_begin("result");
        protocol_put_text(pd_objectmaker->c_methods[place].me_name->s_name);
        protocol_end();
    }
}

static void report_commands(const Command *table) {
    for (; table && table->name; table++) {
        protocol_begin("result");
        protocol_put_text(table->name);
        protocol_put_number(table->is_flag);
        protocol_end();
    }
}

// The name and the command tables of a box's class, which must be one of the library's.
static void describe_class(void) {
    const Object *object = protocol_take_address();
    protocol_begin("result");
    protocol_put_text(object->spec->name);
    protocol_end();
    report_commands(object->spec->commands);
    report_commands(object->spec->shared_commands);
}

static void create_box(void) {
    t_canvas *patch = protocol_take_address();
    const char *kind = protocol_take_text();
    t_binbuf *atoms = protocol_take_atoms();
    t_object *box = host_create_atoms(patch, kind, binbuf_getnatom(atoms), binbuf_getvec(atoms));
    binbuf_free(atoms);
    if (box) {
        report_box(box);
    }
}

static void tap_box(void) {
    t_canvas *patch = protocol_take_address();
    host_tap(patch, protocol_take_address());
}

static void delete_box(void) {
    t_canvas *patch = protocol_take_address();
    host_delete(patch, protocol_take_address());
}

static void loadbang(void) {
    host_loadbang(protocol_take_address());
}

static void wire(void) {
    bool connected = protocol_take_number() != 0;
    t_canvas *patch = protocol_take_address();
    t_object *source = protocol_take_address();
    int outlet = (int)protocol_take_number();
    t_object *sink = protocol_take_address();
    int inlet = (int)protocol_take_number();
    (connected ? host_connect : host_disconnect)(patch, source, outlet, sink, inlet);
}

static void send_to_inlet(void) {
    t_object *box = protocol_take_address();
    int inlet = (int)protocol_take_number();
    t_binbuf *atoms = protocol_take_atoms();
    if (!host_send_atoms(box, inlet, binbuf_getnatom(atoms), binbuf_getvec(atoms))) {
        pd_error(NULL, "harness: no inlet %d", inlet);
    }
    binbuf_free(atoms);
}

static void send_to_object(void) {
    t_pd *object = protocol_take_address();
    t_binbuf *atoms = protocol_take_atoms();
    host_deliver(object, binbuf_getnatom(atoms), binbuf_getvec(atoms));
    binbuf_free(atoms);
}

static void send_to_name(void) {
    t_symbol *name = gensym(protocol_take_text());
    t_binbuf *atoms = protocol_take_atoms();
    if (name->s_thing) {
        host_deliver(name->s_thing, binbuf_getnatom(atoms), binbuf_getvec(atoms));
    } else {
        pd_error(NULL, "harness: nothing receives %s", name->s_name);
    }
    binbuf_free(atoms);
}

static void click_box(void) {
    t_canvas *patch = protocol_take_address();
    t_object *box = protocol_take_address();
    int x = text_xpix(box, patch) + (int)protocol_take_number();
    int y = text_ypix(box, patch) + (int)protocol_take_number();
    gobj_click(&box->te_g, patch, x, y, 0, 0, 0, (int)protocol_take_number());
}

static void report_array(void) {
    t_garray *array = (t_garray *)pd_findbyclass(gensym(protocol_take_text()), garray_class);
    int count = 0;
    t_word *words = NULL;
    if (array && garray_getfloatwords(array, &count, &words)) {
        protocol_begin("result");
        for (int place = 0; place < count; place++) {
            protocol_put_number(words[place].w_float);
        }
        protocol_end();
    }
}

static void wait_for(void) {
    clock_delay(driver.clock, protocol_take_number());
    driver.rounds_left = SETTLING_ROUNDS;
    driver.waiting = true;
}

// The processor time that Pd has used, in milliseconds.
static void report_clock(void) {
    protocol_begin("result");
    protocol_put_number(1000.0 * (double)clock() / CLOCKS_PER_SEC);
    protocol_end();
}

static void poll_sockets(void) {
    sys_pollgui();
}

static void record(void) {
    if (driver.recording) {
        fclose(driver.recording);
    }
    driver.recording = sys_fopen(protocol_take_text(), "wb");
    driver.channels = (int)protocol_take_number();
    host_set_dsp(true);
}

static void record_block(const t_sample *block) {
    double frames[HOST_BLOCK * HOST_CHANNELS];
    for (int place = 0; place < HOST_BLOCK * driver.channels; place++) {
        frames[place] = block[place % driver.channels * HOST_BLOCK + place / driver.channels];
    }
    fwrite(frames, sizeof *frames * driver.channels, HOST_BLOCK, driver.recording);
}

static const struct {
    const char *name;
    void (*run)(void);
} commands[] = {
    {"new", new_patch},     {"open", open_patch},        {"close", close_patch},
    {"expand", expand},     {"boxes", list_boxes},       {"create", create_box},
    {"tap", tap_box},       {"delete", delete_box},      {"loadbang", loadbang},
    {"wire", wire},         {"send", send_to_inlet},     {"tell", send_to_object},
    {"name", send_to_name}, {"click", click_box},        {"array", report_array},
    {"wait", wait_for},     {"clock", report_clock},     {"poll", poll_sockets},
    {"record", record},     {"creators", list_creators}, {"describe", describe_class},
};

static void run_command(void) {
    const char *name = protocol_take_text();
    for (size_t place = 0; place < COUNT_OF(commands); place++) {
        if (strcmp(name, commands[place].name) == 0) {
            commands[place].run();
            return;
        }
    }
    pd_error(NULL, "harness: no command %s", name);
}

static void serve(void *unused) {
    (void)unused;
    if (driver.rounds_left > 0) {
        driver.rounds_left--;
        clock_delay(driver.clock, 0);
        return;
    }
    if (driver.recording) {
        fflush(driver.recording);
    }
    for (driver.waiting = false; !driver.waiting; run_command()) {
        protocol_begin("done");
        protocol_put_number(clock_gettimesince(driver.start));
        protocol_end();
        if (!protocol_read_line()) {
            driver.finished = true;
            return;
        }
    }
}

int host_main(void) {
    protocol_open();
    host_listen((HostListener){report_outlet, report_console});
    driver.start = clock_getlogicaltime();
    driver.clock = clock_new(NULL, (t_method)serve);
    clock_delay(driver.clock, 0);
    while (!driver.finished) {
        const t_sample *block = host_tick();
        if (driver.recording) {
            record_block(block);
        }
    }
    return 0;
}
