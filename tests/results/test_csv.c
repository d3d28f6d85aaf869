#include "results/csv.h"
#include "results/reader.h"
#include "results/terminal.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static result_set set;
static error problem;

static int release(void **) {
    results_free(&set);
    return 0;
}

static bool parse(const char *text) {
    results_free(&set);
    return results_parse("r.csv", text, strlen(text), &set, &problem);
}

static void random_text(char *text, size_t size, unsigned *seed) {
    static const char awkward[] = "ab1 ,;\"'\n\r\t=+-@\xC3\xA9";
    const size_t length = (size_t)rand_r(seed) % size;
    for (size_t i = 0; i < length; i++) {
        text[i] = awkward[(size_t)rand_r(seed) % strlen(awkward)];
    }
    text[length] = '\0';
}

static void reads_back_what_was_written(void **) {
    for (unsigned trial = 0, seed = 1; trial < 3000; trial++) {
        char name[8];
        char note[12];
        random_text(name, sizeof name, &seed);
        random_text(note, sizeof note, &seed);
        result_row row = row_empty();
        row.problem = "prelu/1x2";
        row.name = name;
        row.note = note;
        row.status = trial % STATUS_COUNT;
        row.bytes = (int64_t)rand_r(&seed) << 20;
        row.median_us = ldexp(rand_r(&seed) + 1.0, -(rand_r(&seed) % 60));
        row.max_error = INFINITY;
        char *text = nullptr;
        size_t length = 0;
        FILE *stream = open_memstream(&text, &length);
        csv_write_header(stream);
        csv_write_row(stream, &row);
        fclose(stream);
        assert_true(parse(text));
        free(text);
        assert_int_equal(set.files->count, 1);
        const result_row *read = set.files->rows;
        assert_string_equal(read->name, name);
        assert_string_equal(read->note, note);
        assert_true(read->status == row.status && read->bytes == row.bytes);
        assert_true(fabs(read->median_us / row.median_us - 1) < 1e-6 && isinf(read->max_error));
        assert_true(isnan(read->min_us) && read->samples == NO_COUNT && !set.files->unfinished);
    }
}

static void assert_written(void (*write)(FILE *, const char *), const char *text,
                           const char *expected) {
    char written[64] = "";
    FILE *stream = fmemopen(written, sizeof written, "w");
    write(stream, text);
    fclose(stream);
    assert_string_equal(written, expected);
}

static void print_padded(FILE *stream, const char *text) {
    print_plain(stream, text, 4);
}

static void text_stays_text(void **) {
    assert_written(csv_write_text, "=SUM(A1)", "'=SUM(A1)");
    assert_written(csv_write_text, "@a,\"b\"", "\"'@a,\"\"b\"\"\"");
    assert_written(csv_write_text, "a;=b", "\"a;=b\"");
    assert_written(csv_write_text, "it's-fine", "it's-fine");
    assert_written(print_padded, "\033[2J\r", "?[2J?");
    assert_written(print_padded, "\xC2\x9B\x9B", "??? ");
    assert_written(print_padded, "\xC3\x9B\xE2\x82\xAC", "\xC3\x9B\xE2\x82\xAC  ");
}

static void spreadsheets_forms_read_alike(void **) {
    static const char *const forms[] = {
        "problem,status,median_us,bytes\nx,pass,1.5,1200000\n",
        "\xEF\xBB\xBFproblem,status,median_us,bytes\r\nx,pass,1.5,1200000\r\n",
        "problem,status,median_us,bytes\rx,pass,1.5,1200000",
        "sep=;\nproblem;status;median_us;bytes\nx;pass;1,5;1,2E+06\n",
        "problem\tstatus\tmedian_us\tbytes\nx\tPASS\t1,5\t1200000\n",
        "\"problem\",\"status\",\"median_us\",\"bytes\"\n\"x\",\"pass\",\"1,5\",\"1200000\"\n",
        "Bytes,mine, Median us ,STATUS,problem,\n1200000.0,hello, 1.5 ,pass, x,\n",
        "My \"results,,,\n,,,\nproblem,status,median_us,bytes\n,,,\n\nx,pass,1.5,1200000\n ,,,\n",
        "problem,status,median_us,bytes\nproblem,status,median_us,bytes\nx,pass,1.5,1200000\n"};
    for (size_t i = 0; i < sizeof forms / sizeof forms[0]; i++) {
        assert_true(parse(forms[i]));
        assert_int_equal(set.files->count, 1);
        const result_row *row = set.files->rows;
        assert_string_equal(row->problem, "x");
        assert_true(row_is_timed(row) && row->median_us == 1.5 && row->bytes == 1200000);
        assert_false(set.files->unfinished);
    }
}

static void bad_files_get_the_place_and_the_cause(void **) {
    static const char *const cases[][2] = {
        {"a,b\n1,2\n", "r.csv: not a ridgebench results file"},
        {"problem,status,status\n", "r.csv:1:3: a second column"},
        {"problem,status\nx,pas\n", "r.csv:2:2: status is 'pas'"},
        {"problem,status\n,pass\n", "r.csv:2:1: this row has no problem"},
        {"problem,status\nx\ny,pass\n", "r.csv:2:1: this row has no status"},
        {"problem,status\n\"x,pass\ny,pass\n", "r.csv:2:1: a quote opens"},
        {"problem,status,gbps\nx,pass,1,5\n", "r.csv:2:4: this row has more cells"},
        {"problem;status;gbps\nx;pass;1.234,5\n", "r.csv:2:3: gbps is '1.234,5'"},
        {"problem;status;gbps\nx;pass;1,5\ny;pass;1.234\n", "r.csv:3:3: gbps is '1.234', but earl"},
        {"problem;status;gbps\nx;pass;1,234\ny;pass;1.5\n",
         "r.csv:3:3: gbps is '1.5', but earlier numbers have ',' as their decimal mark; write "
         "every "
         "number with the same mark, and with no thousands separators"},
        {"problem,status,gbps\nx,pass,-1\n", "r.csv:2:3: gbps is '-1'"},
        {"problem,status,bytes\nx,pass,1e30\n", "r.csv:2:3: bytes is '1e30'"},
        {"problem,status,format\nx,pass,2\n", "r.csv:2:1: format 2 is from a newer"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        assert_false(parse(cases[i][0]));
        problem.text[strlen(cases[i][1])] = '\0';
        assert_string_equal(problem.text, cases[i][1]);
    }
    assert_false(parse("problem;status;gbps\nx;pass;1,5\ny;pass;1.25\n"));
    assert_non_null(strstr(problem.text, "the same mark"));
    assert_null(strstr(problem.text, "thousands"));
    assert_false(results_parse("r.csv", "\xFF\xFEp\0r\0", 6, &set, &problem));
    assert_non_null(strstr(problem.text, "UTF-16"));
}

static void a_cut_row_is_left_out_and_marks_the_file(void **) {
    assert_true(parse("problem,status,median_us,bound\nx,pass,125,memory\ny,pass,12"));
    assert_int_equal(set.files->count, 1);
    assert_true(set.files->unfinished);
}

#define TEST(name) cmocka_unit_test_teardown(name, release)

int main() {
    const struct CMUnitTest tests[] = {TEST(reads_back_what_was_written), TEST(text_stays_text),
                                       TEST(spreadsheets_forms_read_alike),
                                       TEST(bad_files_get_the_place_and_the_cause),
                                       TEST(a_cut_row_is_left_out_and_marks_the_file)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
