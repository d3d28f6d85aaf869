/* Runs a fuzz target on each file that is named, where libFuzzer is not to hand. */
#include "fuzz.h"

#include "spec/files.h"

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        size_t size = 0;
        error cause;
        char *data = read_whole_file(argv[i], &size, &cause);
        if (data == nullptr) {
            fprintf(stderr, "%s\n", cause.text);
            return 1;
        }
        LLVMFuzzerTestOneInput((const uint8_t *)data, size);
        free(data);
    }
    return argc > 1 ? 0 : 1;
}
