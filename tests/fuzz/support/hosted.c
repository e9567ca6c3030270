// Runs a fuzzer inside Pd, with the library set up. Pd owns the command line, so libFuzzer's
// arguments come from the environment, in FUZZ_ARGUMENTS.
#include "core/base/array.h"
#include "support/host.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerRunDriver(int *count, char ***arguments, int (*test)(const uint8_t *, size_t));

int host_main(void) {
    static char *words[64] = {"fuzzer"};
    int count = 1;
    char *rest = getenv("FUZZ_ARGUMENTS");
    while (rest && count + 1 < (int)COUNT_OF(words)) {
        words[count] = strsep(&rest, " ");
        count += *words[count] != '\0';
    }
    collide_setup();
    char **arguments = words;
    return LLVMFuzzerRunDriver(&count, &arguments, LLVMFuzzerTestOneInput);
}
