// Orders body keys, and pairs of them, for reporting.
#include "core/body/body_key.h"

#include <string.h>

int key_compare(BodyKey a, BodyKey b) {
    if (a.name != b.name) {
        return strcmp(a.name, b.name);
    }
    return (a.id > b.id) - (a.id < b.id);
}

bool key_pair_precedes(KeyPair first, KeyPair second) {
    int order = key_compare(first.a, second.a);
    return (order != 0 ? order : key_compare(first.b, second.b)) < 0;
}
