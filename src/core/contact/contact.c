// Continuous collision detection for one contact: a forward time-of-impact search finds its begin,
// and a backward one finds its end.
#include "core/contact/contact.h"

static Placed path_end(const Path *path) {
    return placed_at(path->geometry, path_pose(path, 1));
}

static void find_begin(const Torus *torus, const Path *a, const Path *b, ContactChange *change) {
    change->begins = time_of_impact(a, b, torus, 0, &change->first);
    change->approximate = change->first.contact.approximate;
    if (change->first.fraction == 0) {
        change->first.fraction = SUDDEN;
    }
    // A sweep that gave up must still not miss shapes that end up touching.
    if (!change->begins && pair_within(path_end(a), path_end(b), torus, 0)) {
        change->begins = true;
        change->first = (TimeOfImpact){1, pair_measure(path_end(a), path_end(b), torus)};
    }
}

// The last touch is found as the first touch of the reversed paths.
static double find_end(const ContactRules *rules, const Path *a, const Path *b,
                       const ContactChange *change) {
    double earliest = change->begins ? change->first.fraction : 0;
    Path back_a = path_between(a, 1, earliest);
    Path back_b = path_between(b, 1, earliest);
    TimeOfImpact last = {0};
    if (!time_of_impact(&back_a, &back_b, &rules->torus, rules->release, &last)) {
        return change->begins ? earliest : SUDDEN;
    }
    return greater(1 - last.fraction * (1 - earliest), earliest);
}

ContactChange contact_follow(const ContactRules *rules, const Path *a, const Path *b,
                             bool was_open) {
    ContactChange change = {0};
    if (!was_open) {
        find_begin(&rules->torus, a, b, &change);
    }
    if ((!was_open && !change.begins) ||
        pair_within(path_end(a), path_end(b), &rules->torus, rules->release)) {
        return change;
    }
    // A touch at the very start did not exist at the last test. One body has appeared, jumped or
    // been flushed at a place that the other has since left, so nothing is reported.
    if (change.begins && change.first.fraction == SUDDEN) {
        return (ContactChange){0};
    }
    change.ends = true;
    change.end_fraction = find_end(rules, a, b, &change);
    return change;
}
