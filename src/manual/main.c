/* usage: write_manual MAN_PAGE BASH_COMPLETION */
#include "manual.h"

#include <stdlib.h>

static bool write_file(const char *path, void (*write)(FILE *stream)) {
    FILE *stream = fopen(path, "w");
    if (stream != nullptr) {
        write(stream);
    }
    const bool written = stream != nullptr && !ferror(stream);
    if (stream == nullptr || fclose(stream) != 0 || !written) {
        perror(path);
        return false;
    }
    return true;
}

int main(int argc, char **argv) {
    const bool ok = argc == 3 && write_file(argv[1], write_man_page) &&
                    write_file(argv[2], write_bash_completion);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
