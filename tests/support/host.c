#include "support/host.h"

#include <g_canvas.h>
#include <m_imp.h>
#include <s_stuff.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Pd's [array define] leaks a few bytes of its own, which LeakSanitizer is told to overlook.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define OVERLOOK_LEAKS(overlooked) ((overlooked) ? __lsan_disable() : __lsan_enable())
#else
#define OVERLOOK_LEAKS(overlooked) ((void)0)
#endif

enum { LONGEST_MESSAGE = 4096 };

// A box that reports what one outlet of another box sends.
typedef struct {
    t_object object;
    t_object *source;
    int outlet;
} Tap;

static struct {
    t_class *tap_class;
    t_object *sender;
    HostListener listener;
    size_t error_count;
} host;

static void tap_anything(Tap *tap, t_symbol *selector, int count, t_atom *atoms) {
    if (host.listener.outlet) {
        host.listener.outlet(tap->source, tap->outlet, selector, count, atoms);
    }
}

static void hear_console(const char *text) {
    host.error_count += strncmp(text, "error: ", strlen("error: ")) == 0;
    if (host.listener.console) {
        host.listener.console(text);
    }
}

void host_listen(HostListener listener) {
    host.listener = listener;
}

size_t host_error_count(void) {
    return host.error_count;
}

t_canvas *host_new_patch(const char *folder) {
    glob_setfilename(NULL, gensym("test.pd"), gensym(folder));
    pd_vmess(&pd_canvasmaker, gensym("canvas"), "fffff", 0., 50., 800., 600., 12.);
    t_canvas *patch = canvas_getcurrent();
    pd_vmess(&patch->gl_pd, gensym("pop"), "f", 0.);
    glob_setfilename(NULL, gensym(""), gensym(""));
    return patch;
}

t_canvas *host_open_patch(const char *folder, const char *name) {
    return (t_canvas *)glob_evalfile(NULL, gensym(name), gensym(folder));
}

void host_close_patch(t_canvas *patch) {
    pd_free(&patch->gl_pd);
}

static t_object *last_box(t_canvas *patch) {
    t_gobj *last = patch->gl_list;
    while (last && last->g_next) {
        last = last->g_next;
    }
    return (t_object *)last;
}

t_object *host_create_atoms(t_canvas *patch, const char *kind, int count, const t_atom *atoms) {
    t_binbuf *message = binbuf_new();
    binbuf_addv(message, "ii", 20, 20);
    binbuf_add(message, count, atoms);
    bool is_array = count > 0 && atom_getsymbol(atoms) == gensym("array");
    if (is_array) {
        OVERLOOK_LEAKS(true);
    }
    pd_typedmess(&patch->gl_pd, gensym(kind), binbuf_getnatom(message), binbuf_getvec(message));
    if (is_array) {
        OVERLOOK_LEAKS(false);
    }
    binbuf_free(message);
    t_object *box = last_box(patch);
    if (box && box->te_type == T_OBJECT && strcmp(class_getname(box->te_pd), "text") == 0) {
        host_delete(patch, box);
        return NULL;
    }
    return box;
}

static t_binbuf *parse(const char *text) {
    t_binbuf *atoms = binbuf_new();
    binbuf_text(atoms, text, strlen(text));
    return atoms;
}

t_object *host_create(t_canvas *patch, const char *text) {
    t_binbuf *atoms = parse(text);
    t_object *box = host_create_atoms(patch, "obj", binbuf_getnatom(atoms), binbuf_getvec(atoms));
    binbuf_free(atoms);
    if (box) {
        host_tap(patch, box);
        host_loadbang(box);
    }
    return box;
}

void host_tap(t_canvas *patch, t_object *box) {
    for (int outlet = 0; outlet < obj_noutlets(box); outlet++) {
        if (!obj_issignaloutlet(box, outlet)) {
            Tap *tap = (Tap *)pd_new(host.tap_class);
            tap->source = box;
            tap->outlet = outlet;
            tap->object.te_type = T_OBJECT;
            tap->object.te_binbuf = binbuf_new();
            glist_add(patch, &tap->object.te_g);
            obj_connect(box, outlet, &tap->object, 0);
        }
    }
}

void host_loadbang(t_object *box) {
    if (box->te_pd == canvas_class) {
        canvas_loadbang((t_canvas *)box);
    } else if (zgetfn(&box->te_pd, gensym("loadbang"))) {
        pd_vmess(&box->te_pd, gensym("loadbang"), "f", (double)LB_LOAD);
    }
}

void host_delete(t_canvas *patch, t_object *box) {
    // As Pd's editor does: the signal chain must not outlive an object in it.
    int dsp_state = canvas_suspend_dsp();
    glist_delete(patch, &box->te_g);
    canvas_resume_dsp(dsp_state);
}

static void rewire(t_canvas *patch, const char *verb, t_object *source, int outlet, t_object *sink,
                   int inlet) {
    pd_vmess(&patch->gl_pd, gensym(verb), "ffff", (double)canvas_getindex(patch, &source->te_g),
             (double)outlet, (double)canvas_getindex(patch, &sink->te_g), (double)inlet);
}

void host_connect(t_canvas *patch, t_object *source, int outlet, t_object *sink, int inlet) {
    rewire(patch, "connect", source, outlet, sink, inlet);
}

void host_disconnect(t_canvas *patch, t_object *source, int outlet, t_object *sink, int inlet) {
    rewire(patch, "disconnect", source, outlet, sink, inlet);
}

void host_deliver(t_pd *receiver, int count, t_atom *atoms) {
    if (count == 0) {
        pd_bang(receiver);
    } else if (atoms[0].a_type == A_SYMBOL) {
        pd_typedmess(receiver, atoms[0].a_w.w_symbol, count - 1, atoms + 1);
    } else {
        pd_typedmess(receiver, gensym(count == 1 ? "float" : "list"), count, atoms);
    }
}

// Pd shows an inlet only as the far end of a wire.
static t_pd *find_inlet(t_object *box, int number) {
    t_outconnect *wire = obj_connect(host.sender, 0, box, number);
    if (!wire) {
        return NULL;
    }
    t_object *sink = NULL;
    t_inlet *inlet = NULL;
    int which = 0;
    obj_nexttraverseoutlet(wire, &sink, &inlet, &which);
    obj_disconnect(host.sender, 0, box, number);
    return inlet ? (t_pd *)inlet : &box->te_pd;
}

bool host_send_atoms(t_object *box, int inlet, int count, t_atom *atoms) {
    t_pd *receiver = find_inlet(box, inlet);
    if (receiver) {
        host_deliver(receiver, count, atoms);
    }
    return receiver != NULL;
}

bool host_send(t_object *box, int inlet, const char *format, ...) {
    char text[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length >= LONGEST_MESSAGE) {
        return false;
    }
    t_binbuf *atoms = parse(text);
    bool sent = host_send_atoms(box, inlet, binbuf_getnatom(atoms), binbuf_getvec(atoms));
    binbuf_free(atoms);
    return sent;
}

void host_set_dsp(bool running) {
    canvas_suspend_dsp();
    canvas_resume_dsp(running);
}

// Stands in for Pd's own `dsp`, which would reopen the audio devices and drop the host's channels.
static void on_dsp(t_pd *pd, t_floatarg running) {
    (void)pd;
    if ((running != 0) != (pd_getdspstate() != 0)) {
        host_set_dsp(running != 0);
    }
}

const t_sample *host_tick(void) {
    memset(STUFF->st_soundout, 0, sizeof(t_sample) * HOST_BLOCK * STUFF->st_outchannels);
    sched_tick();
    return STUFF->st_soundout;
}

void host_wait(double duration) {
    double start = clock_getlogicaltime();
    do {
        host_tick();
    } while (clock_gettimesince(start) < duration);
}

// Pd calls this in place of its own scheduler.
int pd_extern_sched(const char *flags) {
    (void)flags;
    host.tap_class = class_new(gensym("host-tap"), NULL, NULL, sizeof(Tap), CLASS_DEFAULT, A_NULL);
    class_addanything(host.tap_class, tap_anything);
    host.sender = (t_object *)pd_new(host.tap_class);
    outlet_new(host.sender, NULL);
    class_addmethod(glob_pdobject, (t_method)on_dsp, gensym("dsp"), A_FLOAT, A_NULL);
    sys_setchsr(0, HOST_CHANNELS, HOST_SAMPLE_RATE);
    host_tick(); // Pd loads the libraries on its command line in its first block
    STUFF->st_printhook = hear_console;
    return host_main();
}
