#include "failing_allocation.h"

#include <stdint.h>

static struct {
    size_t count;
    size_t first_failure;
    size_t end_of_failures;
    ptrdiff_t live;
} allocations;

void allocation_fail_at(size_t successes) {
    allocations.first_failure = allocations.count + successes;
    allocations.end_of_failures = allocations.first_failure + 1;
}

void allocation_fail_from(size_t successes) {
    allocations.first_failure = allocations.count + successes;
    allocations.end_of_failures = SIZE_MAX;
}

bool allocation_stop_failing(void) {
    bool failed = allocations.end_of_failures > 0 && allocations.count > allocations.first_failure;
    allocations.end_of_failures = 0;
    return failed;
}

size_t allocation_count(void) {
    return allocations.count;
}

ptrdiff_t allocation_live_count(void) {
    return allocations.live;
}

static bool next_fails(void) {
    size_t number = allocations.count++;
    return number >= allocations.first_failure && number < allocations.end_of_failures;
}

static void *counted(void *block) {
    allocations.live += block != NULL;
    return block;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);

void *__wrap_malloc(size_t size) {
    return next_fails() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size) {
    return next_fails() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size) {
    if (next_fails()) {
        return NULL;
    }
    return block ? __real_realloc(block, size) : counted(__real_realloc(NULL, size));
}

void __wrap_free(void *block) {
    allocations.live -= block != NULL;
    __real_free(block);
}
// NOLINTEND(bugprone-reserved-identifier)
