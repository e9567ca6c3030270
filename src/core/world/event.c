#include "core/world/event.h"

#include <string.h>

int key_compare(BodyKey a, BodyKey b) {
    if (a.name != b.name) {
        return strcmp(a.name, b.name);
    }
    return (a.id > b.id) - (a.id < b.id);
}
