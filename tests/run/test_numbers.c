/* The samples' summary, the digest, and the arithmetic of a row. */
#include "../machine/synthetic.h"
#include "check/digest.h"
#include "run/rows.h"

#include <math.h>
#include <omp.h>

/* The ranks are those of the sign test's tables. */
static void the_interval_has_the_tabled_ranks(void **) {
    static const int ranks[][2] = {{1, 1},  {5, 1},   {6, 1},   {9, 2},    {12, 3},
                                   {20, 6}, {30, 10}, {50, 18}, {100, 40}, {1000, 469}};
    for (size_t i = 0; i < sizeof ranks / sizeof ranks[0]; i++) {
        const int count = ranks[i][0];
        double samples[MAX_SAMPLES];
        for (int sample = 0; sample < count; sample++) {
            samples[sample] = count - sample;
        }
        const sample_summary time = samples_summarise(samples, count);
        assert_int_equal(time.low, ranks[i][1]);
        assert_int_equal(time.high, count + 1 - ranks[i][1]);
        assert_true(time.median == (count + 1) / 2.0 && time.mean == time.median);
        assert_true(time.min == 1 && time.max == count);
    }
}

static int compare_digests(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* A verdict is reused for an equal digest, so even errors that might cancel must change it. */
static void any_one_or_two_flipped_bits_change_the_digest(void **) {
    enum { BYTES = 75, BITS = 8 * BYTES };
    static uint64_t digests[BITS * (BITS + 1) / 2 + 1];
    size_t count = 0;
    digests[count++] = digest_bytes((char[BYTES]){}, BYTES, 0);
    for (int first = 0; first < BITS; first++) {
        for (int second = first; second < BITS; second++) {
            unsigned char data[BYTES] = {};
            data[first / 8] |= 1U << first % 8;
            data[second / 8] |= 1U << second % 8;
            digests[count++] = digest_bytes(data, BYTES, 0);
        }
    }
    qsort(digests, count, sizeof digests[0], compare_digests);
    for (size_t i = 1; i < count; i++) {
        assert_true(digests[i - 1] != digests[i]);
    }
}

static void the_digest_sees_order_but_not_the_team(void **) {
    static char data[3 * 65536 + 5] = {1};
    omp_set_num_threads(1);
    const uint64_t alone = digest_bytes(data, sizeof data, 0);
    omp_set_num_threads(3);
    assert_true(digest_bytes(data, sizeof data, 0) == alone);
    data[0] = 0;
    data[65536] = 1;
    assert_true(digest_bytes(data, sizeof data, 0) != alone);
}

static void assert_near(double value, double expected) {
    assert_true(fabs(value - expected) < 1e-9 * expected);
}

static void a_row_has_its_rates_roof_and_efficiency(void **) {
    static run_plan plan = {.options = {.thread_count_count = 2, .thread_counts = {1, 4}}};
    static row_maker maker;
    static job_report answer = {.level = 1, .stream_seconds = 1e-6, .peak_rate = 2e9};
    static char id[] = "binary/add/10x100"; /* 12,000 bytes and 1,000 operations */
    error problem;
    suite *loaded = suite_load(1, (char *[]){id}, &problem);
    suite_entry entry;
    suite_get(loaded, 0, &entry);
    rows_start(&maker, &plan, &entry);

    outcome result = {.time = {.count = 9, .median = 4e-6}};
    result_row row = rows_make(&maker, &plan, &(job){.threads = 1}, &answer, &result);
    assert_near(row.gbps, 3);
    assert_near(row.gops, 0.25);
    assert_near(row.roof_pct, 25);
    assert_string_equal(row.bound, "memory");
    assert_string_equal(row.level, "L2");

    answer.stream_seconds = 0.25e-6;
    result.time.median = 2e-6;
    row = rows_make(&maker, &plan, &(job){.threads = 4}, &answer, &result);
    assert_near(row.roof_us, 0.5);
    assert_string_equal(row.bound, "compute");
    assert_near(row.efficiency_pct, 50);

    result = (outcome){.status = STATUS_FAIL};
    row = rows_make(&maker, &plan, &(job){.threads = 4}, &answer, &result);
    assert_true(isnan(row.median_us) && isnan(row.stream_us) && row.samples == NO_COUNT);
    suite_free(loaded);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_interval_has_the_tabled_ranks),
        cmocka_unit_test(any_one_or_two_flipped_bits_change_the_digest),
        cmocka_unit_test(the_digest_sees_order_but_not_the_team),
        cmocka_unit_test(a_row_has_its_rates_roof_and_efficiency)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
