/* On a machine of 64 cores, builtin must share out the larger headline problems evenly. */
#include "../machine/synthetic.h"
#include "common/kernel.h"
#include "spec/suite.h"

#include <builtin.h>
#include <core/cost.h>

enum { THREADS = 64, LARGE_PROBLEM = 1000000 };

/* The largest share of the kernel's first and main stage, over an even one. */
static double imbalance(const kernel *planned) {
    const stage *work = &planned->stages[0];
    int64_t largest = 0;
    for (int thread = 0; thread < planned->threads; thread++) {
        int64_t begin = 0;
        int64_t end = 0;
        stage_split(work, thread, planned->threads, &begin, &end);
        largest = end - begin > largest ? end - begin : largest;
    }
    return (double)largest * THREADS / (double)work->units;
}

static bool is_even(const suite_entry *entry, const char *isa) {
    const rb_request request = {.problem = &entry->problem,
                                .threads = THREADS,
                                .isa = isa,
                                .caches = {48 << 10, 1 << 20, 256 << 20}};
    rb_kernel_info info = {};
    void *planned = nullptr;
    assert_int_equal(builtin_backend.create(&request, &planned, &info), RB_OK);
    const double ratio = imbalance(planned);
    builtin_backend.destroy(planned);
    if (ratio > 1.15) {
        print_error("%.2f times an even share: %s, %s on %s\n", ratio, entry->id, info.impl, isa);
    }
    return ratio <= 1.15;
}

static void no_thread_has_over_15_percent_more_than_its_share(void **path) {
    error problem;
    suite *headline = suite_load(1, (char *[]){*path}, &problem);
    assert_non_null(headline);
    int tried = 0;
    int uneven = 0;
    for (int64_t index = 0; index < suite_size(headline); index++) {
        suite_entry entry;
        suite_get(headline, index, &entry);
        for (int isa = 0; isa < ISA_COUNT; isa++) {
            if (problem_cost(&entry.problem).bytes >= LARGE_PROBLEM &&
                isa_is_usable(isa_name(isa))) {
                tried++;
                uneven += !is_even(&entry, isa_name(isa));
            }
        }
    }
    suite_free(headline);
    assert_true(tried > 52);
    assert_int_equal(uneven, 0);
}

int main() {
    static char path[] = HEADLINE_SUITE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(no_thread_has_over_15_percent_more_than_its_share, path)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
