// Seeded random numbers, the same on every platform. Any seed will do: `Random random = {7};`.
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

// In [low, high).
double random_between(Random *random, double low, double high);

// In [0, limit).
uint32_t random_below(Random *random, uint32_t limit);
