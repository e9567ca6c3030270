// The `NAME...` that ends some messages and creation arguments.
#pragma once

#include "pd/runtime/atom_reader.h"

typedef ARRAY(const char *) NameList;

// Takes all the remaining atoms, `*` included. The caller frees the list in any case.
static inline bool read_name_list(Reader *reader, NameList *list) {
    while (reader_has_more(reader)) {
        const char *name = NULL;
        if (!read_name_selector(reader, &name)) {
            return false;
        }
        if (!ARRAY_PUSH(list, name)) {
            return FAIL_MEMORY(reader->problem);
        }
    }
    return true;
}

static inline Names names_of(const NameList *list) {
    return (Names){list->items, list->count};
}
