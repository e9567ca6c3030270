// Plays the rounds of a soak run, and reads the size of glibc's heap after each.
#include "rounds.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

static void print_console(const char *text) {
    fputs(text, stdout);
}

void soak_listen(void (*hear)(t_object *box, int outlet, t_symbol *selector, int count,
                              const t_atom *atoms)) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    host_listen((HostListener){hear, print_console});
}

bool soak_play(Rounds rounds) {
    bool passes = true;
    size_t settled = 0;
    for (int round = 1; round <= rounds.count; round++) {
        passes = rounds.play(round) && passes;
        struct mallinfo2 heap = mallinfo2();
        size_t used = heap.uordblks + heap.hblkhd;
        printf("    %zu bytes on the heap\n", used);
        settled = round <= rounds.warm_up ? used : settled;
        passes = passes && used <= settled + rounds.allowance;
    }
    return passes;
}

int soak_setting(const char *name, int usual) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : usual;
}

int soak_finish(bool passes) {
    passes = passes && host_error_count() == 0;
    puts(passes ? "soak passed" : "soak FAILED");
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
