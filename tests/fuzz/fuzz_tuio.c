// Any bytes as a run of TUIO packets. Each body must be added once before it moves or is removed,
// and a refused packet must change nothing.
#include "core/tuio/tuio_client.h"

#include <stdio.h>

static HashTable bodies;
static size_t change_count;

static void require(bool holds, const char *what) {
    if (!holds) {
        (void)fprintf(stderr, "fuzz_tuio: %s\n", what);
        abort();
    }
}

static void on_presence(void *context, bool any_is_present) {
    bool *was_present = context;
    require(*was_present != any_is_present, "presence was repeated");
    *was_present = any_is_present;
}

static void on_change(void *context, TuioChange change, TuioProfile profile,
                      const TuioSession *session) {
    (void)context;
    uint64_t key = hash_key(profile, (uint32_t)session->id);
    bool exists = hash_table_find(&bodies, key) != NO_INDEX;
    require(exists == (change != TUIO_ADDED), "a change came out of turn");
    require(isfinite(session->state.position.x + session->state.radians), "a pose is not finite");
    require(hash_table_reserve(&bodies, bodies.count + 1), "out of memory");
    hash_table_put(&bodies, key, 0);
    if (change == TUIO_REMOVED) {
        hash_table_remove(&bodies, key);
    }
    change_count++;
}

// Each packet is preceded by one byte, which gives its length in words.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bool is_present = false;
    TuioClient client = {.listener = {on_presence, on_change, &is_present},
                         .timeout = size % 2 ? 700 : TIMEOUT_AUTOMATIC};
    double now = 0;
    for (size_t place = 0; place < size;) {
        size_t length = 4 * (size_t)data[place++];
        length = length < size - place ? length : size - place;
        size_t changes_before = change_count;
        Problem problem;
        bool is_taken =
            tuio_client_receive(&client, (OscBytes){data + place, length}, now, &problem);
        require(is_taken || change_count == changes_before, "a refused packet changed a body");
        place += length;
        now += 200;
        tuio_client_expire(&client, now);
    }
    tuio_client_clear(&client);
    require(bodies.count == 0 && !is_present, "something outlived its tracker");
    hash_table_free(&bodies);
    return 0;
}
