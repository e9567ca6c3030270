// Keeps each group's layer, and whether it is filled. Zeroed, it has every group filled in layer 0.
#pragma once

#include "core/base/problem.h"
#include "core/contact/body_key_map.h"

typedef struct {
    double layer;
    bool is_hollow;
} GroupStyle;

typedef struct {
    GroupStyle usual; // The groups that have none of their own take this style.
    BodyKeyMap names;
    ARRAY(GroupStyle) styles; // They are indexed by slot of `names`.
} GroupStyles;

// With ANY_NAME, these set every group, including those that come later.
bool group_styles_set_layer(GroupStyles *styles, const char *name, double layer, Problem *problem);
bool group_styles_set_hollow(GroupStyles *styles, const char *name, bool is_hollow,
                             Problem *problem);

GroupStyle group_style(const GroupStyles *styles, const char *name);
void group_styles_free(GroupStyles *styles);
