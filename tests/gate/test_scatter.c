#include "gate/scatter.h"

#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

/* By the system's page map, in which bit 63 is "present" and bit 61 is "a file's". */
static bool is_own_page(uintptr_t address) {
    uint64_t entry = 0;
    const uintptr_t page = address / (uintptr_t)sysconf(_SC_PAGESIZE);
    const int map = open("/proc/self/pagemap", O_RDONLY);
    if (map < 0) {
        skip();
    }
    assert_int_equal(pread(map, &entry, sizeof entry, (off_t)(page * sizeof entry)), sizeof entry);
    close(map);
    return entry >> 63 && !(entry >> 61 & 1);
}

static void code_and_constants_leave_their_files_pages(void **) {
    const uintptr_t places[] = {(uintptr_t)scatter_code, (uintptr_t)"a constant",
                                (uintptr_t)_cmocka_run_group_tests};
    assert_false(is_own_page(places[0]));
    scatter_code();
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        assert_true(is_own_page(places[i]));
    }
}

static void padding_reaches_every_line_of_a_page(void **) {
    uint64_t lines = 0;
    for (int draw = 0; draw < 4000; draw++) {
        const size_t bytes = scatter_padding();
        assert_in_range(bytes, 1, 4096);
        lines |= UINT64_C(1) << (bytes - 1) / 64;
    }
    assert_true(lines == UINT64_MAX);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(code_and_constants_leave_their_files_pages),
        cmocka_unit_test(padding_reaches_every_line_of_a_page),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
