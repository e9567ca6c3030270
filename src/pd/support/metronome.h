// Ticks at a steady rate. Each time is counted from the start rather than from the tick before, so
// rounding never adds up, however long it runs.
#pragma once

#include <m_pd.h>

typedef struct {
    t_clock *clock;
    void (*tick)(void *owner); // may delete the owner
    void *owner;
    double rate;
    double start;
    double ticks; // since the start
} Metronome;

// It starts out stopped, and must not move in memory.
void metronome_init(Metronome *metronome, void (*tick)(void *owner), void *owner);

// Ticks a second; 0 stops it. The next tick comes one new period after the last, so that moving a
// slider does not hold it up.
void metronome_set_rate(Metronome *metronome, double rate);

void metronome_free(Metronome *metronome);
