// Keeps how each group is drawn. Zeroed, it has every group shown and filled, in layer 0, lit by
// its contacts, with no labels.
#pragma once

#include "core/base/problem.h"
#include "core/body/body_key_map.h"

typedef enum {
    STYLE_LAYER = 1, // This selects the layer in group_styles_set, and is never among the flags.
    STYLE_HOLLOW = 2,
    STYLE_LABELED = 4,
    STYLE_UNLIT = 8,
    STYLE_HIDDEN = 16,
    STYLE_DRAWN_BY_PATCH = 32,
} StyleField;

typedef struct {
    double layer;
    unsigned flags;
} GroupStyle;

typedef struct {
    GroupStyle usual; // The groups that have none of their own take this style.
    BodyKeyMap names;
    ARRAY(GroupStyle) styles; // They are indexed by slot of `names`.
} GroupStyles;

// Copies one field of `value`. ANY_NAME sets every group, including those that come later.
bool group_styles_set(GroupStyles *styles, const char *name, StyleField field, GroupStyle value,
                      Problem *problem);

GroupStyle group_style(const GroupStyles *styles, const char *name);
void group_styles_free(GroupStyles *styles);
