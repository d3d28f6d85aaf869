#include "fuzz.h"

#include "spec/npy.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    FILE *stream = fmemopen((void *)data, size, "rb");
    npy_array array;
    error cause;
    if (stream != nullptr && npy_read_stream(stream, "fuzz.npy", &array, &cause)) {
        if ((size_t)array.count > size) {
            abort();
        }
        free(array.values);
    }
    if (stream != nullptr) {
        fclose(stream);
    }
    return 0;
}
