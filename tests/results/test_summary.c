#include "results/reader.h"
#include "results/summary.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define HEADER                                                                                     \
    "problem,name,backend,variant,impl,threads,status,median_us,stream_us,gbps,roof_pct\n"

static char printed[4096];

/* With each run of spaces as one, so that the tests do not depend on the columns' widths. */
static void print(void (*part)(const summary *, FILE *), const char *csv) {
    result_set set = {};
    summary results = {};
    error problem;
    assert_true(results_parse("r.csv", csv, strlen(csv), &set, &problem));
    for (size_t i = 0; i < set.files->count; i++) {
        assert_true(summary_add(&results, &set.files->rows[i]));
    }
    memset(printed, 0, sizeof printed);
    FILE *stream = fmemopen(printed, sizeof printed, "w");
    part(&results, stream);
    fclose(stream);
    for (char *pair; (pair = strstr(printed, "  "));) {
        memmove(pair, pair + 1, strlen(pair));
    }
    summary_free(&results);
    results_free(&set);
}

static void assert_printed(const char *text) {
    if (!strstr(printed, text)) {
        fail_msg("no '%s' in:\n%s", text, printed);
    }
}

static void scores_are_geometric_means_of_timed_picks(void **) {
    print(summary_print_scores, HEADER "p1,a/x,builtin,0,,1,pass,1,1,2,10\n"
                                       "p1,a/x,builtin,1,,1,pass,1,1,999,99\n"
                                       "p2,a/y,builtin,0,,1,relaxed,1,1,8,40\n"
                                       "p3,b/x,builtin,0,,1,pass,1,1,32,20\n"
                                       "p4,b/y,builtin,0,,1,fail,,,,\n"
                                       "p1,a/x,builtin,0,,2,pass,1,1,5,50\n");
    assert_printed("\n a 2 4.0 20.0\n b 1 32.0 20.0\n all 3 8.0 20.0\n");
    assert_printed(
        "2 threads, warm cache (geometric means)\n family problems GB/s roof %\n a 1 5.0");
}

static void rivals_are_the_fastest_others_with_contested_rows_apart(void **) {
    print(summary_print_rivals, HEADER "p1,a/x,one,0,,1,pass,10,1,1,1\n"
                                       "p1,a/x,builtin,0,,1,pass,1,1,1,80\n"
                                       "p1,a/x,two,0,,1,pass,16,1,1,1\n"
                                       "p2,a/y,one,0,,1,skip,,,,\n"
                                       "p2,a/y,builtin,0,,1,pass,4,1,1,20\n"
                                       "p2,a/y,two,0,,1,pass,2,1,1,1\n"
                                       "p3,a/z,one,0,,1,pass,100,1,1,1\n"
                                       "p3,a/z,builtin,0,,1,pass,2,1,1,50\n");
    assert_printed("contested one builtin two roof %");
    assert_printed("\n a | 2 0.10 2.24 0.35 40 | 1 0.02 50.00 - 50\n");
    assert_printed("\n 0.50 of two 20% of roof p2\n 10.00 of one 80% of roof p1\n");
}

static void a_problem_that_comes_twice_counts_twice(void **) {
    print(summary_print_rivals, HEADER "p1,a/x,builtin,0,,1,pass,1,1,1,100\n"
                                       "p1,a/x,one,0,,1,pass,2,1,1,1\n"
                                       "p1,a/y,builtin,0,,1,pass,1,1,1,100\n"
                                       "p1,a/y,one,0,,1,pass,8,1,1,1\n");
    assert_printed("\n all | 2 4.00 0.25 100 | 0 - - -\n");
}

static void picks_are_held_against_the_best_variant(void **) {
    print(summary_print_picks, HEADER "p1,,builtin,0,near,1,pass,10.5,1,1,9\n"
                                      "p1,,builtin,1,best,1,pass,10,1,1,9\n"
                                      "p2,,builtin,0,poor,1,pass,20,1,1,5\n"
                                      "p2,,builtin,1,worse,1,pass,30,1,1,9\n"
                                      "p2,,builtin,2,better,1,pass,10,1,1,9\n"
                                      "p3,,builtin,0,only,1,pass,1,1,1,9\n");
    assert_printed("on 1 of 2 rows (50%)");
    assert_printed("\n 0.50 of better 5% of roof p2\n");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_are_geometric_means_of_timed_picks),
        cmocka_unit_test(rivals_are_the_fastest_others_with_contested_rows_apart),
        cmocka_unit_test(a_problem_that_comes_twice_counts_twice),
        cmocka_unit_test(picks_are_held_against_the_best_variant)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
