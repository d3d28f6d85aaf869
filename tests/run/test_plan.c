#include "../machine/synthetic.h"
#include "cli/settings.h"
#include "run/plan.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const thread_limits no_limits = {INFINITY, INT_MAX, INT_MAX};

/* The thread counts of a timed run on 6 cores of 2 CPUs each, or why it is refused. */
static const char *resolve(const char *threads, const char *pin, thread_limits limits) {
    static settings options;
    static error answer;
    options = (settings){.run.timed = true};
    assert_true(!threads || settings_apply(&options, "threads", threads, &answer));
    assert_true(settings_apply(&options, "pin", pin, &answer));
    topology machine = synthetic("pack:1 core:6 pu:2");
    machine.is_real = true;
    if (options_resolve(&options.run, &machine, limits, &answer)) {
        for (int i = 0, length = 0; i < options.run.thread_count_count; i++) {
            length +=
                snprintf(answer.text + length, 8, i ? ",%d" : "%d", options.run.thread_counts[i]);
        }
    }
    topology_free(&machine);
    return answer.text;
}

static void all_means_physical_cores(void **) {
    assert_string_equal(resolve(nullptr, "compact", no_limits), "6");
    assert_string_equal(resolve("scale", "compact", no_limits), "1,2,4,6");
    assert_string_equal(resolve("12, ALL,1,6", "spread", no_limits), "1,6,12");
    assert_string_equal(resolve("scale", "7,2-3", no_limits), "1,2,3");
}

static void limits_lower_the_default(void **) {
    assert_string_equal(resolve(nullptr, "compact", (thread_limits){2.5, INT_MAX, INT_MAX}), "2");
    assert_string_equal(resolve(nullptr, "compact", (thread_limits){0.5, INT_MAX, INT_MAX}), "1");
    assert_string_equal(resolve("all", "compact", (thread_limits){INFINITY, 3, INT_MAX}), "3");
    assert_string_equal(resolve(nullptr, "compact", (thread_limits){INFINITY, INT_MAX, 4}), "4");
    assert_string_equal(resolve("all", "compact", (thread_limits){INFINITY, INT_MAX, 4}), "6");
}

static void a_count_past_a_limit_is_refused_by_its_name(void **) {
    const thread_limits quota = {2, INT_MAX, INT_MAX};
    assert_non_null(strstr(resolve("13", "compact", no_limits), "only 12 CPU"));
    assert_non_null(strstr(resolve("3", "0,1", no_limits), "--pin lists only 2"));
    assert_non_null(strstr(resolve("3", "compact", quota), "quota is 2"));
    assert_non_null(
        strstr(resolve("4", "none", (thread_limits){INFINITY, 3, INT_MAX}), "OMP_THREAD_LIMIT"));
    assert_string_equal(resolve("13", "none", quota), "13");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_means_physical_cores), cmocka_unit_test(limits_lower_the_default),
        cmocka_unit_test(a_count_past_a_limit_is_refused_by_its_name)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
