// Gives each body a colour: one of ten in rotation, unless the patch has chosen another.
#pragma once

#include "core/base/problem.h"
#include "core/body/body_key_map.h"

// Each channel runs from 0 to 1.
typedef struct {
    float red;
    float green;
    float blue;
    float alpha;
} Color;

#define COLOR_BLACK ((Color){0, 0, 0, 1})
#define COLOR_WHITE ((Color){1, 1, 1, 1})

typedef struct {
    Color color;
    uint64_t serial; // Where choices overlap, the latest wins.
} ColorChoice;

// A zeroed one has no choices.
typedef struct {
    BodyKeyMap selectors;
    ARRAY(ColorChoice) choices; // They are indexed by slot of `selectors`.
    uint64_t serial;
} Palette;

bool palette_choose(Palette *palette, BodyKey selector, Color color, Problem *problem);

// Undoes the choices made for these bodies. One made for a wider selection still holds.
void palette_forget(Palette *palette, BodyKey selector);

// Returns the colour that the patch has chosen for the body, or else the fallback.
Color palette_color(const Palette *palette, BodyKey key, Color fallback);

void palette_free(Palette *palette);

Color automatic_color(BodyKey key);

// Moves a colour this share of the way to white, and keeps its opacity.
Color color_lightened(Color color, float share);

// Returns the colour as 0xRRGGBB.
unsigned color_packed(Color color);
