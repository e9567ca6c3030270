// A three-way merge of the changes made on site with the bodies that the patch now sends. The
// common ancestor is the checksum in each record. A drawing numbers its shapes anew when one is
// added, so its shapes are recognised by their checksums first, and by their ids only after that.
#pragma once

#include "core/edit/body_records.h"

typedef struct {
    bool has_renumbered;    // Some body has another id, so earlier edits can no longer be undone.
    bool has_outdated_file; // The drawing or the marks differ from what was last saved.
    // The patch now uses the id of an added body, which got this key. The name is NULL if not.
    BodyKey evicted;
} MergeNews;

// Brings the records up to date with the world. If a merge was due, it also puts every change in
// force there. After a failure, the records still hold every change.
bool records_merge(BodyRecords *records, const EditSettings *settings, MergeNews *news,
                   Problem *problem);

// Takes every change and every restored body out of the world, and forgets all the records.
bool records_withdraw(BodyRecords *records, const EditSettings *settings, Problem *problem);
