// Recognises bodies whose ids may have changed, by pairing two lists on equal labels. The caller
// runs several rounds, from its strictest label to its loosest.
#pragma once

#include "core/base/array.h"
#include "core/base/hash_table.h"
#include "core/body/body_key.h"

typedef struct {
    BodyKey key;
    uint64_t label;   // With 0, it takes no part in this round.
    uint32_t partner; // This is its index in the other list, or NO_INDEX.
} MatchItem;

typedef ARRAY(MatchItem) MatchList;

typedef enum {
    // The unpaired items of one name and label are paired in order of id, if both lists have
    // equally many of them.
    MATCH_IN_ORDER,
    // They are paired only if no other item, paired or not, has that name and label.
    MATCH_UNIQUE,
} MatchRule;

// Runs one round, by a sort-merge join. Returns false when memory runs out.
bool match_by_label(MatchList *before, MatchList *after, MatchRule rule);

// Mixes a value into a label. The result is never 0.
uint64_t label_with(uint64_t label, uint64_t value);

// Shortens a label to a checksum for a file. The result is never 0.
enum { CHECKSUM_DIGITS = 12 }; // in hexadecimal
uint64_t label_checksum(uint64_t label);
