/* Joining stored results, the verdicts on them, and the reports. */
#include "compare/writers.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define HEADER "problem,backend,threads,status,median_us,impl,name\n"

static void add_run(comparison *self, int side, const char *text) {
    error problem;
    if (!results_parse("test", text, strlen(text), &self->results[side], &problem)) {
        fail_msg("%s", problem.text);
    }
}

static void judge(comparison *self) {
    error problem;
    self->labels[BASE] = "old";
    self->labels[NEW] = "new";
    assert_true(comparison_pair(self, &(thresholds){.usual = 0.05}, &problem));
    comparison_notice_differences(self);
    comparison_judge_stored(self, 0.05);
    comparison_sort(self);
}

static comparison compared(const char *base, const char *latest) {
    comparison self = {};
    add_run(&self, BASE, base);
    add_run(&self, NEW, latest);
    judge(&self);
    return self;
}

static gate_outcome outcome_of(const char *base, const char *latest) {
    error why;
    comparison self = compared(base, latest);
    const gate_outcome outcome = comparison_outcome(&self, &why);
    comparison_free(&self);
    return outcome;
}

static void verdicts_come_worst_first(void **) {
    comparison self = compared(HEADER "a,x,1,pass,10,i,\nb,x,1,pass,10,i,\nc,x,1,pass,10,i,\n"
                                      "d,x,1,pass,10,i,\ne,x,1,pass,10,i,\nf,x,1,pass,10,i,\n",
                               HEADER "a,x,1,pass,10.2,j,\nb,x,1,pass,5,i,\nc,x,1,pass,11,i,\n"
                                      "d,x,1,pass,15,i,\ne,x,1,pass,20,i,\ng,x,1,pass,10,i,\n");
    const change_kind kinds[] = {CHANGE_VANISHED, CHANGE_SLOWER, CHANGE_SLOWER, CHANGE_INCONCLUSIVE,
                                 CHANGE_FASTER,   CHANGE_SAME,   CHANGE_ADDED};
    assert_int_equal(self.count, 7);
    for (size_t i = 0; i < self.count; i++) {
        assert_int_equal(self.changes[i].kind, kinds[i]);
        assert_int_equal(change_row(&self.changes[i])->problem[0], "fedcbag"[i]);
    }
    assert_string_equal(change_in_words(&self.changes[1]).change, "+100.0%");
    assert_string_equal(self.changes[5].note, "impl i -> j");
    comparison_free(&self);
}

static void silence_never_passes(void **) {
    const char *base = HEADER "a,x,1,pass,10,i,\n";
    assert_int_equal(outcome_of(base, base), OUTCOME_PASS);
    assert_int_equal(outcome_of(base, HEADER "a,x,1,fail,,i,\n"), OUTCOME_WRONG);
    assert_int_equal(outcome_of(HEADER "a,x,1,crash,,i,\n", base), OUTCOME_WRONG);
    assert_int_equal(outcome_of(base, HEADER "a,x,1,skip,,,\n"), OUTCOME_REGRESSION);
    assert_int_equal(outcome_of(base, HEADER "b,x,1,pass,10,i,\n"), OUTCOME_INCOMPLETE);
    assert_int_equal(outcome_of(base, HEADER "a,x,1,pass,,i,\n"), OUTCOME_INCOMPLETE);
    assert_int_equal(outcome_of(base, HEADER "a,x,1,pass,10,i,\nb,x,1"), OUTCOME_INCOMPLETE);
    assert_int_equal(outcome_of(HEADER "a,x,1,skip,,,\n", HEADER "a,x,1,skip,,,\n"),
                     OUTCOME_INCOMPLETE);
}

static void settings_are_joined_only_where_they_vary(void **) {
    comparison self = compared(HEADER "a,x,1,pass,10,i,\na,x,2,pass,5,i,\n",
                               HEADER "a,y,2,pass,5,i,\na,y,1,pass,10,i,\n");
    assert_int_equal(comparison_tally(&self, CHANGE_SAME), 2);
    assert_int_equal(self.notice_count, 1);
    assert_string_equal(self.notices[0], "backend differs: x -> y");
    comparison_free(&self);
    self = compared(HEADER "a,x,1,pass,10,i,\n", HEADER "a,x,2,pass,10,i,\n");
    assert_string_equal(self.notices[0], "threads differs: 1 -> 2");
    comparison_free(&self);
    assert_int_equal(
        outcome_of(HEADER "a,x,1,pass,10,i,\na,y,1,pass,5,i,\n", HEADER "a,x,1,pass,10,i,\n"),
        OUTCOME_REGRESSION);
}

static change_kind over_runs(const double base[5], const double latest[5]) {
    comparison self = {};
    for (int i = 0; i < 10; i++) {
        char text[128];
        snprintf(text, sizeof text, HEADER "a,x,1,pass,%g,i,\n", i < 5 ? base[i] : latest[i - 5]);
        add_run(&self, i < 5 ? BASE : NEW, text);
    }
    judge(&self);
    const change_kind kind = self.changes[0].kind;
    comparison_free(&self);
    return kind;
}

static void repeated_runs_show_their_own_noise(void **) {
    assert_int_equal(
        over_runs((double[]){100, 101, 99, 100, 100}, (double[]){110, 111, 109, 110, 110}),
        CHANGE_SLOWER);
    assert_int_equal(
        over_runs((double[]){100, 130, 75, 120, 85}, (double[]){110, 145, 83, 130, 95}),
        CHANGE_INCONCLUSIVE);
}

static void expect_in_report(void (*write)(FILE *, const comparison *), const char *wanted) {
    const char *rows = HEADER "a,x,1,pass,10,i,\"=<b>&`|\033[1m\xFF\"\n";
    comparison self = compared(rows, rows);
    char *text = nullptr;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    write(stream, &self);
    fclose(stream);
    if (!strstr(text, wanted)) {
        fail_msg("no '%s' in:\n%s", wanted, text);
    }
    free(text);
    comparison_free(&self);
}

static void names_stay_text(void **) {
    expect_in_report(write_terminal_table, "=<b>&`|?[1m");
    expect_in_report(write_markdown, "`` =<b>&`\\| [1m");
    expect_in_report(write_junit, "=&#60;b&#62;&#38;`|?[1m");
    expect_in_report(write_change_csv, "'=<b>");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_come_worst_first),
        cmocka_unit_test(silence_never_passes),
        cmocka_unit_test(settings_are_joined_only_where_they_vary),
        cmocka_unit_test(repeated_runs_show_their_own_noise),
        cmocka_unit_test(names_stay_text),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
