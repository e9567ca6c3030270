// A week of visitors with ever new ids, in a Pd that loads the library as users do and runs as fast
// as it can. Memory must stay flat and no note stay on. Angles, speeds and exact timing are
// measured at the start, after the week, and at 90 days of logical time.
#include "accuracy.h"
#include "floor.h"

#include <malloc.h>
#include <s_stuff.h>
#include <stdio.h>
#include <stdlib.h>

#define HOUR 3600e3
#define DAY (24 * HOUR)

// A busier moment than any before may still grow an array. A byte for each visitor would not fit.
enum { MEMORY_ALLOWANCE = 32 * 1024 };

static size_t heap_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void print_console(const char *text) {
    fputs(text, stdout);
}

static void hear_outlet(t_object *box, int outlet, t_symbol *selector, int count,
                        const t_atom *atoms) {
    (void)count;
    floor_hear(box, outlet, selector, atoms);
    accuracy_hear(box, selector, atoms);
}

// The memory that the first hour leaves is what each later day is held to.
static bool run_days(int days) {
    floor_run(HOUR);
    bool sound = floor_empty();
    size_t settled = heap_in_use();
    printf("after an hour: %zu bytes on the heap\n", settled);
    for (int day = 1; day <= days; day++) {
        floor_run(DAY);
        printf("day %d: ", day);
        sound = floor_empty() && sound;
        printf("day %d: %zu bytes on the heap\n", day, heap_in_use());
        sound = sound && heap_in_use() <= settled + MEMORY_ALLOWANCE;
    }
    return sound;
}

// At one sample a second a block is long, and idle months pass quickly. Clocks stay exact.
static void idle(double duration) {
    sys_setchsr(0, HOST_CHANNELS, 1);
    host_wait(duration);
    sys_setchsr(0, HOST_CHANNELS, HOST_SAMPLE_RATE);
}

int host_main(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    host_listen((HostListener){hear_outlet, print_console});
    const char *days = getenv("DAYS");
    double start = clock_getlogicaltime();
    t_canvas *patch = host_new_patch(".");
    t_object *world = floor_build(patch);
    accuracy_build(patch, world);
    bool sound = accuracy_check("at the start");
    sound = run_days(days ? (int)strtol(days, NULL, 10) : 7) && sound;
    sound = accuracy_check("after those days") && sound;
    accuracy_pause();
    host_send(world, 0, "rate 0");
    idle(90 * DAY - clock_gettimesince(start));
    host_send(world, 0, "rate 60");
    accuracy_resume();
    floor_run(HOUR);
    sound = floor_empty() && sound;
    sound = accuracy_check("at 90 days") && sound;
    sound = sound && host_error_count() == 0;
    puts(sound ? "soak passed" : "soak FAILED");
    return sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
