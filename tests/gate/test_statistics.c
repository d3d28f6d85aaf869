/* The statistics against published tables, and the stopping rule in seeded simulations. */
#include "gate/sequence.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static unsigned short seed[3] = {1, 2, 3};

static double normal() {
    const double radius = sqrt(-2 * log(1 - erand48(seed)));
    return radius * cos(2 * M_PI * erand48(seed));
}

/* One draw in ten is from a noisy moment, ten times as wide. */
static double bursty(double deviation) {
    const double width = erand48(seed) < 0.1 ? 10 * deviation : deviation;
    return width * normal();
}

/* The usual table of critical values of Wilcoxon's T, one-tailed. */
static void signed_rank_limits_match_the_table(void **) {
    const double risks[] = {0.05, 0.025, 0.01, 0.005};
    const struct {
        int count;
        int limits[4];
    } table[] = {{5, {0, -1, -1, -1}},       {8, {5, 3, 1, 0}},         {10, {10, 8, 5, 3}},
                 {15, {30, 25, 19, 15}},     {20, {60, 52, 43, 37}},    {30, {151, 137, 120, 109}},
                 {40, {286, 264, 238, 220}}, {50, {466, 434, 397, 373}}};
    for (size_t row = 0; row < sizeof table / sizeof *table; row++) {
        for (int i = 0; i < 4; i++) {
            assert_int_equal(signed_rank_limit(table[row].count, risks[i]), table[row].limits[i]);
        }
    }
}

static void normal_limits_match_the_table(void **) {
    assert_true(fabs(normal_limit(0.05) - 1.644854) < 1e-6);
    assert_true(fabs(normal_limit(0.025) - 1.959964) < 1e-6);
    assert_true(fabs(normal_limit(0.001) - 3.090232) < 1e-6);
}

static void the_centre_is_the_median_of_midpoints(void **) {
    /* The 15 midpoints: 1 1.5 2 2.5 3 4 4.5 5 6 8 50.5 51 52 54 100. */
    const double values[] = {8, 1, 100, 2, 4};
    const estimate found = robust_centre(values, 5, 0.07);
    assert_true(found.centre == 5 && found.low == 1.5 && found.high == 54);
    assert_true(isinf(robust_centre(values, 5, 0.01).low));
}

static void disturbed_turns_are_left_out(void **) {
    double a[] = {10, 90, 11, 4, 12, 13};
    double b[] = {500, 22, 20, 300, 24, 400};
    assert_true(log_ratio_of_faster_halves(a, b, 6) == log(2.2));
}

static void bounds_miss_as_often_as_their_risk(void **) {
    int misses = 0;
    for (int trial = 0; trial < 4000; trial++) {
        double values[12];
        for (int i = 0; i < 12; i++) {
            values[i] = bursty(1);
        }
        misses += robust_centre(values, 12, 0.05).low > 0;
    }
    assert_in_range(misses, 140, 230); /* 4.6% exactly, at 12 values */
}

/* How many of so many simulated cases end in this verdict. */
static int tally(change_kind wanted, int trials, size_t cases, double slow_down, double deviation) {
    int count = 0;
    for (int trial = 0; trial < trials; trial++) {
        sequence pairs = {.threshold = 0.025, .cases = cases};
        change_kind kind = CHANGE_UNMEASURED;
        while (kind == CHANGE_UNMEASURED) {
            kind = sequence_add(&pairs, log1p(slow_down) + bursty(deviation));
        }
        count += kind == wanted;
    }
    return count;
}

static void unchanged_kernels_do_not_fail_however_noisy(void **) {
    assert_int_equal(tally(CHANGE_SLOWER, 1000, 8, 0, 0.01), 0);
    assert_in_range(tally(CHANGE_SLOWER, 400, 8, 0, 0.2), 0, 1);
    assert_in_range(tally(CHANGE_SAME, 200, 8, 0, 0.01), 198, 200);
}

static void changes_are_found(void **) {
    assert_in_range(tally(CHANGE_SLOWER, 200, 8, 0.05, 0.02), 190, 200);
    assert_in_range(tally(CHANGE_SLOWER, 50, 100000, 0.10, 0.01), 49, 50);
    assert_in_range(tally(CHANGE_FASTER, 200, 8, -0.05, 0.02), 190, 200);
}

static void noise_is_not_taken_for_sameness(void **) {
    assert_in_range(tally(CHANGE_SAME, 200, 8, 0.05, 0.2), 0, 8);
}

static void a_suspect_must_be_confirmed_afresh(void **) {
    sequence pairs = {.threshold = 0.025, .cases = 1};
    for (int i = 0; i < 2 * FIRST_LOOK - 1; i++) {
        assert_int_equal(sequence_add(&pairs, i < FIRST_LOOK ? 0.5 : 0), CHANGE_UNMEASURED);
    }
    assert_int_equal(sequence_add(&pairs, 0), CHANGE_SAME);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(signed_rank_limits_match_the_table),
        cmocka_unit_test(normal_limits_match_the_table),
        cmocka_unit_test(the_centre_is_the_median_of_midpoints),
        cmocka_unit_test(disturbed_turns_are_left_out),
        cmocka_unit_test(bounds_miss_as_often_as_their_risk),
        cmocka_unit_test(unchanged_kernels_do_not_fail_however_noisy),
        cmocka_unit_test(changes_are_found),
        cmocka_unit_test(noise_is_not_taken_for_sameness),
        cmocka_unit_test(a_suspect_must_be_confirmed_afresh),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
