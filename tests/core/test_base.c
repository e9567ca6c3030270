// The containers and arithmetic that everything else stands on, against plain arrays and libm.
#include "core/base/array.h"
#include "core/base/exponential.h"
#include "core/base/hash_table.h"
#include "core/base/random.h"
#include "core/base/sort.h"
#include "core/base/vector.h"
#include "support/expect.h"

TEST(rotations_agree_with_libm_and_are_exact_at_quarter_turns) {
    Random random = {1};
    for (int trial = 0; trial < 20000; trial++) {
        double degrees = random_between(&random, -1, 1) * (trial % 2 ? 400 : 1e9);
        double radians = remainder(degrees, 360) * RADIANS_PER_DEGREE;
        assert_near(rotation_from_degrees(degrees).cosine, cos(radians), 1e-15);
        assert_near(rotation_from_degrees(degrees).sine, sin(radians), 1e-15);
    }
    for (int quarter = -8; quarter <= 8; quarter++) {
        assert_near(rotation_from_degrees(90.0 * quarter).cosine, round(cos(quarter * PI / 2)), 0);
        assert_near(rotation_from_degrees(90.0 * quarter).sine, round(sin(quarter * PI / 2)), 0);
    }
}

TEST(exponentials_agree_with_libm) {
    Random random = {4};
    for (int trial = 0; trial < 20000; trial++) {
        double x = ldexp(random_between(&random, -700, 700), -(trial % 60));
        assert_near(exponential(x) / exp(x), 1, 1e-15);
        assert_near(exponential_mean_decay(x) / (-expm1(-x) / x), 1, 2e-15);
    }
    assert_true(exponential(0) == 1 && exponential_mean_decay(0) == 1);
    assert_true(exponential(-INFINITY) == 0 && exponential_mean_decay(INFINITY) == 0);
    assert_true(exponential(1e9) == INFINITY);
}

TEST(a_table_remembers_what_an_array_would) {
    enum { KEYS = 300 };
    uint32_t expected[KEYS];
    for (int key = 0; key < KEYS; key++) {
        expected[key] = NO_INDEX;
    }
    HashTable table = {0};
    Random random = {2};
    for (uint32_t turn = 0; turn < 30000; turn++) {
        uint32_t key = random_below(&random, KEYS);
        assert_int_equal(hash_table_find(&table, hash_key(key, key % 7)), expected[key]);
        expected[key] = random_below(&random, 2) ? turn : NO_INDEX;
        if (expected[key] == NO_INDEX) {
            hash_table_remove(&table, hash_key(key, key % 7));
        } else {
            assert_true(hash_table_reserve(&table, table.count + 1));
            hash_table_put(&table, hash_key(key, key % 7), turn);
        }
    }
    assert_true(table.capacity <= 4 * KEYS);
    hash_table_free(&table);
}

static bool is_smaller(const void *a, const void *b, const void *context) {
    (void)context;
    return *(const uint32_t *)a < *(const uint32_t *)b;
}

TEST(sorting_orders_and_keeps_every_item) {
    enum { COUNT = 3000 };
    Random random = {3};
    for (uint32_t pattern = 0; pattern < 5; pattern++) {
        uint32_t items[COUNT];
        int tally[COUNT] = {0};
        for (uint32_t place = 0; place < COUNT; place++) {
            // The last, a peak in the middle, is the worst case for splitting round the middle.
            const uint32_t patterns[] = {random_below(&random, COUNT), random_below(&random, 3),
                                         place, COUNT - 1 - place,
                                         place < COUNT / 2 ? place : COUNT - place};
            items[place] = patterns[pattern];
            tally[items[place]]++;
        }
        sort_items(items, COUNT, sizeof *items, is_smaller, NULL);
        for (uint32_t place = 0; place < COUNT; place++) {
            assert_true(place == 0 || items[place - 1] <= items[place]);
            assert_true(tally[items[place]]-- > 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotations_agree_with_libm_and_are_exact_at_quarter_turns),
        cmocka_unit_test(exponentials_agree_with_libm),
        cmocka_unit_test(a_table_remembers_what_an_array_would),
        cmocka_unit_test(sorting_orders_and_keeps_every_item),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
