/* The files in arrays/ were written by NumPy. Most hold the 2x2x3 values below. */
#include "../core/support.h"

#include "spec/files.h"
#include "spec/npy.h"
#include "spec/suite.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static const double values[] = {0, 1, -2, 3, -4, 5, 60, -70, 80, 127, -128, 11};
static const int64_t dims[] = {2, 2, 3};

static void assert_has_the_values(const char *path) {
    npy_array array;
    error cause;
    assert_true(npy_read(path, &array, &cause));
    assert_int_equal(array.rank, 3);
    assert_memory_equal(array.dims, dims, sizeof dims);
    assert_memory_equal(array.values, values, sizeof values);
    free(array.values);
}

static void every_form_gives_the_same_values(void **) {
    assert_has_the_values("arrays/f8_v1.npy");
    assert_has_the_values("arrays/f4_v2_fortran.npy");
    assert_has_the_values("arrays/f2_v3.npy");
    assert_has_the_values("arrays/i8_big_endian.npy");
    assert_has_the_values("arrays/i1.npy");
}

static void half_precision_keeps_its_special_values(void **) {
    npy_array array;
    error cause;
    assert_true(npy_read("arrays/specials.npy", &array, &cause));
    assert_true(isnan(array.values[0]) && array.values[1] == -INFINITY &&
                array.values[2] == 0x1p-24);
    free(array.values);
}

static void a_written_file_reads_back(void **) {
    char path[] = "/tmp/ridgebench-npy-XXXXXX";
    const int descriptor = mkstemp(path);
    FILE *stream = descriptor >= 0 ? fdopen(descriptor, "wb") : nullptr;
    const bool is_written = stream && npy_write_header(stream, 3, dims) &&
                            fwrite(values, sizeof values, 1, stream) == 1;
    assert_true(stream && fclose(stream) == 0 && is_written);
    assert_has_the_values(path);
    unlink(path);
}

static void a_file_cut_anywhere_is_an_error(void **) {
    size_t length = 0;
    error cause;
    char *bytes = read_whole_file("arrays/f8_v1.npy", &length, &cause);
    for (size_t kept = 1; kept < length; kept++) {
        npy_array array;
        FILE *stream = fmemopen(bytes, kept, "rb");
        assert_false(npy_read_stream(stream, "cut.npy", &array, &cause));
        assert_holds(cause.text, kept < 8 ? "not a .npy file" : "cut short");
        fclose(stream);
    }
    free(bytes);
}

static void a_suite_checks_the_shape_and_values(void **) {
    static const char *const cases[][2] = {
        {"shape: 2x2x3, dtype: s8, data: {src: f8_v1.npy}", ""},
        {"shape: 1x2x2x3, data: {src: i1.npy, src1: scalar.npy}", ""},
        {"shape: 2x3x2, data: {src: i1.npy}", "has shape 2x2x3, but the tensor is 2x3x2"},
        {"shape: 2x2x3, dtype: u8, data: {src: i1.npy}", "element 2 is -2, which u8 cannot hold"},
        {"shape: 2x2x3, data: {src: complex.npy}", "not plain numbers"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        error cause = {""};
        snprintf(text, sizeof text, "problems: [{op: prelu, %s}]", cases[i][0]);
        suite *loaded = suite_parse("arrays/s.yaml", text, strlen(text), &cause);
        assert_int_equal(loaded != nullptr, cases[i][1][0] == '\0');
        assert_holds(cause.text, cases[i][1]);
        suite_free(loaded);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_gives_the_same_values),
        cmocka_unit_test(half_precision_keeps_its_special_values),
        cmocka_unit_test(a_written_file_reads_back),
        cmocka_unit_test(a_file_cut_anywhere_is_an_error),
        cmocka_unit_test(a_suite_checks_the_shape_and_values),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
