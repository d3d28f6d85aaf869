#include "fuzz.h"

#include "spec/suite.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    error cause;
    suite *loaded = suite_parse("fuzz.yaml", (const char *)data, size, &cause);
    for (int64_t index = 0; loaded != nullptr && index < suite_size(loaded);
         index = 2 * index + 1) {
        suite_entry entry;
        suite_get(loaded, index, &entry);
        require_sound(&entry.problem);
    }
    suite_free(loaded);
    return 0;
}
