// Keeps each group's layer, and whether it is filled and labelled. Zeroed, it has every group
// filled, in layer 0, with no labels.
#pragma once

#include "core/base/problem.h"
#include "core/contact/body_key_map.h"

typedef struct {
    double layer;
    bool is_hollow;
    bool has_labels;
} GroupStyle;

typedef enum { STYLE_LAYER, STYLE_FILL, STYLE_LABELS } StyleField;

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
