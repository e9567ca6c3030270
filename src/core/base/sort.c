// Introsort (Musser, 1997): quicksort, with insertion sort for short runs and heapsort where the
// recursion gets too deep.
#include "core/base/sort.h"

#include <stdint.h>
#include <string.h>

enum { SHORT_RUN = 8, MAX_DEPTH = 48 };

typedef struct {
    size_t item_size;
    Precedes precedes;
    const void *context;
} Order;

static bool before(const Order *order, const char *items, size_t a, size_t b) {
    return order->precedes(items + a * order->item_size, items + b * order->item_size,
                           order->context);
}

static void exchange(const Order *order, char *items, size_t a, size_t b) {
    char *first = items + a * order->item_size;
    char *second = items + b * order->item_size;
    size_t done = 0;
    for (; done + sizeof(uint64_t) <= order->item_size; done += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, first + done, sizeof word);
        memmove(first + done, second + done, sizeof word);
        memcpy(second + done, &word, sizeof word);
    }
    for (; done < order->item_size; done++) {
        char byte = first[done];
        first[done] = second[done];
        second[done] = byte;
    }
}

static void insertion_sort(const Order *order, char *items, size_t count) {
    for (size_t next = 1; next < count; next++) {
        for (size_t place = next; place > 0 && before(order, items, place, place - 1); place--) {
            exchange(order, items, place, place - 1);
        }
    }
}

static void sift_down(const Order *order, char *items, size_t parent, size_t count) {
    for (size_t child = 2 * parent + 1; child < count; child = 2 * parent + 1) {
        child += child + 1 < count && before(order, items, child, child + 1);
        if (!before(order, items, parent, child)) {
            return;
        }
        exchange(order, items, parent, child);
        parent = child;
    }
}

static void heap_sort(const Order *order, char *items, size_t count) {
    for (size_t parent = count / 2; parent-- > 0;) {
        sift_down(order, items, parent, count);
    }
    for (size_t last = count; last-- > 1;) {
        exchange(order, items, 0, last);
        sift_down(order, items, 0, last);
    }
}

// Partitions the items with the middle one as the pivot, and returns the pivot's final index.
static size_t partition(const Order *order, char *items, size_t count) {
    exchange(order, items, 0, count / 2);
    size_t low = 1;
    size_t high = count - 1;
    while (low <= high) {
        if (before(order, items, low, 0)) {
            low++;
        } else if (before(order, items, 0, high)) {
            high--;
        } else {
            exchange(order, items, low++, high--);
        }
    }
    exchange(order, items, 0, high);
    return high;
}

static void quick_sort(const Order *order, char *items, size_t count, int depth) {
    if (count <= SHORT_RUN) {
        insertion_sort(order, items, count);
    } else if (depth == MAX_DEPTH) {
        heap_sort(order, items, count);
    } else {
        size_t pivot = partition(order, items, count);
        quick_sort(order, items, pivot, depth + 1);
        quick_sort(order, items + (pivot + 1) * order->item_size, count - pivot - 1, depth + 1);
    }
}

void sort_items(void *items, size_t count, size_t item_size, Precedes precedes,
                const void *context) {
    Order order = {item_size, precedes, context};
    quick_sort(&order, items, count, 0);
}
