// Stores the styles of groups in a hash table of group names.
#include "pd/draw/group_styles.h"

static KeyPair group_key(const char *name) {
    return key_alone((BodyKey){name, ANY_ID});
}

// Returns the style to change, which starts as the usual one, or NULL when memory runs out.
static GroupStyle *own_style(GroupStyles *styles, const char *name) {
    if (name == ANY_NAME) {
        return &styles->usual;
    }
    uint32_t slot = key_map_find(&styles->names, group_key(name));
    if (slot == NO_INDEX && ARRAY_RESERVE(&styles->styles, styles->styles.count + 1)) {
        slot = key_map_add(&styles->names, group_key(name));
        if (slot != NO_INDEX) {
            // No name is ever removed, so slots are given out in order.
            assert(slot == styles->styles.count);
            ARRAY_APPEND(&styles->styles, styles->usual);
        }
    }
    return slot == NO_INDEX ? NULL : &styles->styles.items[slot];
}

static void copy_field(GroupStyle *style, StyleField field, GroupStyle value) {
    style->layer = field == STYLE_LAYER ? value.layer : style->layer;
    style->flags = (style->flags & ~field) | (value.flags & field);
}

bool group_styles_set(GroupStyles *styles, const char *name, StyleField field, GroupStyle value,
                      Problem *problem) {
    GroupStyle *style = own_style(styles, name);
    if (!style) {
        return FAIL_MEMORY(problem);
    }
    copy_field(style, field, value);
    for (size_t i = 0; name == ANY_NAME && i < styles->styles.count; i++) {
        copy_field(&styles->styles.items[i], field, value);
    }
    return true;
}

GroupStyle group_style(const GroupStyles *styles, const char *name) {
    uint32_t slot =
        styles->styles.count > 0 ? key_map_find(&styles->names, group_key(name)) : NO_INDEX;
    return slot == NO_INDEX ? styles->usual : styles->styles.items[slot];
}

void group_styles_free(GroupStyles *styles) {
    key_map_free(&styles->names);
    ARRAY_FREE(&styles->styles);
}
