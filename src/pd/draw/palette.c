// Chooses each body's colour, from a hash of its key or from the latest `color` that selects it.
#include "pd/draw/palette.h"

#include "core/base/problem.h"
#include "core/base/vector.h"

// Warm and cool colours alternate, since consecutive ids are often seen together. None is near
// white, which means contact. help/manual/pictures.md lists them.
static const unsigned ROTATION[] = {0xE8604C, 0x2FA6A3, 0xF4C45E, 0x3F69B0, 0xF2A590,
                                    0x1B7280, 0xEE8E3B, 0x96D4BE, 0xB04460, 0x7AA6DC};

// The multiplier gives the default names of the eight shape objects eight different colours.
static uint32_t name_hash(const char *name) {
    uint32_t hash = 0;
    for (const char *letter = name; *letter; letter++) {
        hash = (hash + (unsigned char)*letter) * 403;
    }
    return hash;
}

Color automatic_color(BodyKey key) {
    const int64_t count = COUNT_OF(ROTATION);
    unsigned packed = ROTATION[(name_hash(key.name) % count + key.id % count + count) % count];
    return (Color){(float)(packed >> 16) / 255, (float)(packed >> 8 & 0xFF) / 255,
                   (float)(packed & 0xFF) / 255, 1};
}

bool palette_choose(Palette *palette, BodyKey selector, Color color, Problem *problem) {
    uint32_t slot = key_map_find(&palette->selectors, key_alone(selector));
    if (slot == NO_INDEX) {
        if (palette->selectors.count >= LIMIT_BODIES) {
            return FAIL(problem, "more than %d bodies would have their own color", LIMIT_BODIES);
        }
        if (!ARRAY_RESERVE(&palette->choices, palette->selectors.slots.count + 1)) {
            return FAIL_MEMORY(problem);
        }
        slot = key_map_add(&palette->selectors, key_alone(selector));
    }
    if (slot == NO_INDEX) {
        return FAIL_MEMORY(problem);
    }
    palette->choices.items[slot] = (ColorChoice){color, ++palette->serial};
    return true;
}

void palette_forget(Palette *palette, BodyKey selector) {
    BodyKeyMap *table = &palette->selectors;
    if (selector.name != ANY_NAME && selector.id != ANY_ID) {
        uint32_t slot = key_map_find(table, key_alone(selector));
        if (slot != NO_INDEX) {
            key_map_remove(table, slot);
        }
        return;
    }
    for (uint32_t slot = 0; slot < table->slots.count; slot++) {
        const KeySlot *chosen = &table->slots.items[slot];
        if (chosen->is_used && key_selects(selector, chosen->keys.a)) {
            key_map_remove(table, slot);
        }
    }
}

Color palette_color(const Palette *palette, BodyKey key, Color fallback) {
    const BodyKey selectors[] = {key, {key.name, ANY_ID}, {ANY_NAME, key.id}, ANY_BODY};
    ColorChoice latest = {fallback, 0};
    for (size_t i = 0; i < COUNT_OF(selectors) && palette->selectors.count > 0; i++) {
        uint32_t slot = key_map_find(&palette->selectors, key_alone(selectors[i]));
        if (slot != NO_INDEX && palette->choices.items[slot].serial > latest.serial) {
            latest = palette->choices.items[slot];
        }
    }
    return latest.color;
}

void palette_free(Palette *palette) {
    key_map_free(&palette->selectors);
    ARRAY_FREE(&palette->choices);
}

Color color_lightened(Color color, float share) {
    return (Color){color.red + (1 - color.red) * share, color.green + (1 - color.green) * share,
                   color.blue + (1 - color.blue) * share, color.alpha};
}

static unsigned channel_byte(float channel) {
    return (unsigned)nearest_whole(channel * 255.0);
}

unsigned color_packed(Color color) {
    return channel_byte(color.red) << 16 | channel_byte(color.green) << 8 |
           channel_byte(color.blue);
}
