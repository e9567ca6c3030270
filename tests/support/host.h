// Runs a C program inside a real Pd, as its scheduler (`pd -schedlib`): the program builds patches,
// sends messages and decides when time passes. There is one Pd for the whole process.
#pragma once

#include <m_pd.h>
#include <stdbool.h>

enum { HOST_SAMPLE_RATE = 48000, HOST_BLOCK = 64, HOST_CHANNELS = 8 };

// The program defines this. It is called once Pd is up, and returns Pd's exit status.
int host_main(void);

// A program that is linked with the library's sources calls this before it creates their objects.
void collide_setup(void);

// Whoever wants to know what the boxes and the console say. Either function may be NULL.
typedef struct {
    void (*outlet)(t_object *box, int outlet, t_symbol *selector, int count, const t_atom *atoms);
    void (*console)(const char *text); // in pieces; a line that reports an error starts "error: "
} HostListener;

void host_listen(HostListener listener);

// The errors that the console has shown so far.
size_t host_error_count(void);

// An empty patch, whose files are relative to `folder`.
t_canvas *host_new_patch(const char *folder);

// NULL when the file cannot be opened.
t_canvas *host_open_patch(const char *folder, const char *name);

void host_close_patch(t_canvas *patch);

// Adds a box of a kind such as "obj" or "msg", with no loadbang. NULL when it cannot be created.
t_object *host_create_atoms(t_canvas *patch, const char *kind, int count, const t_atom *atoms);

// Adds an object box as if it were typed, loadbang included, and taps it. NULL as above.
t_object *host_create(t_canvas *patch, const char *text);

// Tells the listener of whatever leaves the box's control outlets from now on.
void host_tap(t_canvas *patch, t_object *box);

void host_loadbang(t_object *box);
void host_delete(t_canvas *patch, t_object *box);
void host_connect(t_canvas *patch, t_object *source, int outlet, t_object *sink, int inlet);
void host_disconnect(t_canvas *patch, t_object *source, int outlet, t_object *sink, int inlet);

// Sends atoms as a message box would: a number first makes a float or a list, and none a bang.
void host_deliver(t_pd *receiver, int count, t_atom *atoms);

// The same, to an inlet. False when the box has no such inlet.
bool host_send_atoms(t_object *box, int inlet, int count, t_atom *atoms);

// One message, as text: host_send(world, 0, "pos ball %d 10 20", id).
bool host_send(t_object *box, int inlet, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void host_set_dsp(bool running);

// Runs one block: its clocks, then its signals. Returns what [dac~] got, channel after channel.
const t_sample *host_tick(void);

// Runs whole blocks until at least this many milliseconds have passed.
void host_wait(double duration);
