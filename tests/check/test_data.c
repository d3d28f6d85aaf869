/* The data must be able to show a fault. */
#include "trial.h"

#include "core/names.h"
#include "ref/formats.h"

#include <omp.h>
#include <stdio.h>

static void expect_caught(const char *problem, const char *type, const char *fault) {
    char id[256];
    snprintf(id, sizeof id, "%s/dtype=%s", problem, type);
    if (verdict_on(id, DATA_TYPICAL, fault, 0).kind != VERDICT_FAIL) {
        fail_msg("%s goes unseen in %s", fault, id);
    }
}

static void a_tap_dropped_from_a_large_window_shows(void **) {
    const char *const problems[] = {"global_pool/max/1x32x28x28", "global_pool/avg/1x16x40x40",
                                    "pool/max/1x32x24x24/kernel=12/stride=12",
                                    "pool/avg/1x16x24x24/kernel=13/stride=5/pad=2"};
    for (size_t i = 0; i < sizeof problems / sizeof *problems; i++) {
        for (rb_type type = RB_F32; type <= RB_U8; type++) {
            expect_caught(problems[i], type_name(type), "drop_last_tap");
            expect_caught(problems[i], type_name(type), "drop_first_tap");
            expect_caught(problems[i], type_name(type), "drop_row");
        }
    }
}

static void any_tap_of_a_large_average_shows(void **) {
    for (rb_type type = RB_F32; type < RB_TYPE_COUNT; type++) {
        expect_caught("global_pool/avg/1x16x56x56", type_name(type), "drop_middle_tap");
    }
    expect_caught("global_pool/avg/1x16x56x56/quant=src:0.047:3+dst:0.021:11", "s8",
                  "drop_middle_tap");
    expect_caught("global_pool/avg/1x1x700x700", "f32", "drop_middle_tap");
    expect_caught("prelu/1x2x150x150/dir=backward", "f32", "drop_row");
}

static void a_wrong_tie_rule_shows(void **) {
    expect_caught("global_pool/avg/1x64x28x28", "u8", "ties_away");
    expect_caught("binary/div/8x64", "s8", "ties_away");
    expect_caught("binary/add/8x64", "bf16", "ties_away");
}

static void no_plain_problem_has_weak_data(void **) {
    const char *const shapes[] = {"same", "channel", "scalar"};
    for (rb_alg alg = RB_ADD; alg <= RB_SELECT; alg++) {
        for (int i = 0; i < 3 * RB_TYPE_COUNT; i++) {
            char id[256];
            snprintf(id, sizeof id, "binary/%s/2x9x5x5/shape1=%s/dtype=%s", alg_name(alg),
                     shapes[i % 3], type_name(i / 3));
            const verdict result = verdict_on(id, DATA_TYPICAL, "", 0);
            if (result.note[0]) {
                fail_msg("%s: %s", id, result.note);
            }
        }
    }
    assert_string_equal(verdict_on("global_pool/max/1x32x56x56/dtype=s8", DATA_TYPICAL, "", 0).note,
                        "");
}

typedef struct {
    double least, most;
    int nans, infinities, subnormals, negative_zeros;
} census;

static census census_of(const trial *self, rb_arg arg) {
    const rb_tensor *tensor = &self->entry.problem.tensors[arg];
    census seen = {};
    for (int64_t i = 0; i < rb_tensor_elements(tensor); i++) {
        const double value = trial_value(self, arg, i);
        seen.least = fmin(seen.least, value);
        seen.most = fmax(seen.most, value);
        seen.nans += isnan(value) != 0;
        seen.infinities += isinf(value) != 0;
        seen.subnormals += value != 0 && fabs(value) < ref_formats[tensor->type].min_normal;
        seen.negative_zeros += value == 0 && signbit(value);
    }
    return seen;
}

static void each_kind_of_data_holds_what_it_promises(void **) {
    trial self;
    trial_open(&self, "binary/mul/64x128/dtype=f16/dtype1=s8/post_ops=add:s32:per_tensor",
               DATA_TYPICAL);
    census seen = census_of(&self, RB_SRC);
    assert_int_equal(seen.nans + seen.infinities + seen.subnormals, 0);
    assert_true(seen.least < 0 && seen.most > 0);
    seen = census_of(&self, RB_SRC1);
    assert_true(seen.least == -128 && seen.most == 127);
    seen = census_of(&self, RB_POST_OPERAND);
    assert_true(seen.least >= -0x1p20 && seen.most <= 0x1p20);
    trial_restart(&self, DATA_EDGE, 0);
    seen = census_of(&self, RB_SRC);
    assert_true(seen.nans && seen.infinities && seen.subnormals && seen.negative_zeros);
    seen = census_of(&self, RB_POST_OPERAND);
    assert_true(seen.least == INT32_MIN && seen.most == INT32_MAX);
    trial_close(&self);
}

static void values_follow_the_seed(void **) {
    trial self;
    trial_open(&self, "binary/add/16", DATA_TYPICAL);
    const double first = trial_value(&self, RB_SRC, 3);
    trial_restart(&self, DATA_TYPICAL, 1);
    assert_true(trial_value(&self, RB_SRC, 3) != first);
    trial_restart(&self, DATA_TYPICAL, 0);
    assert_true(trial_value(&self, RB_SRC, 3) == first);
    trial_close(&self);
}

static void timing_data_stays_normal(void **) {
    const char *const ids[] = {"binary/mul/8x8/inplace=true",
                               "binary/add/8x8/dtype=f16/inplace=true",
                               "prelu/8x8/inplace=true",
                               "binary/add/8x8/post_ops=sum:2",
                               "binary/mul/8x8/inplace=true/post_ops=relu:0.01",
                               "binary/div/8x8/dtype=f16/inplace=true/quant=src:0.5"};
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++) {
        trial self;
        trial_open(&self, ids[i], DATA_TIMING);
        assert_true(checker_safe_calls(self.state) > 1);
        for (int call = 0; call < checker_safe_calls(self.state) && call < 300; call++) {
            trial_run(&self, "");
            const census seen = census_of(&self, RB_DST);
            assert_int_equal(seen.nans + seen.infinities + seen.subnormals, 0);
        }
        trial_close(&self);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tap_dropped_from_a_large_window_shows),
        cmocka_unit_test(any_tap_of_a_large_average_shows),
        cmocka_unit_test(a_wrong_tie_rule_shows),
        cmocka_unit_test(no_plain_problem_has_weak_data),
        cmocka_unit_test(each_kind_of_data_holds_what_it_promises),
        cmocka_unit_test(values_follow_the_seed),
        cmocka_unit_test(timing_data_stays_normal),
    };
    omp_set_num_threads(1); /* a team that waits for a busy CPU is slow */
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
