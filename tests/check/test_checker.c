/* The checker's verdicts, and how it words them. */
#include "trial.h"

#include <math.h>
#include <omp.h>
#include <ridgebench/backend.h>
#include <string.h>

static const char *const varied_problems[] = {
    "pool/max/2x5x9x9/kernel=3/stride=2/pad=1/dtype=s8/layout=nChw8c",
    "pool/avg/2x5x4x5x6/kernel=2/dtype=f8_e4m3/layout=nhwc",
    "pool/max/2x5x9x9/kernel=3/dir=backward/dtype=bf16",
    "global_pool/avg/2x9x7x7/dtype=u8/quant=src:0.3:7+dst:0.2:11",
    "binary/div/2x5x6x7/shape1=channel/dtype=s32",
    "binary/select/2x5x6x7/dtype=f16/dst_dtype=u8",
    "binary/add/3x40/src_strides=50x1/dst_strides=44x1/post_ops=swish:1+mul:s8:per_oc",
    "prelu/2x5x6x7/dir=backward/layout=nChw16c",
};

static void expect_note(const verdict *result, verdict_kind kind, const char *words) {
    if (result->kind != kind || !strstr(result->note, words)) {
        fail_msg("wanted '%s' but the note is '%s'\n%s", words, result->note, result->detail);
    }
}

static void right_answers_pass(void **) {
    for (size_t i = 0; i < sizeof varied_problems / sizeof *varied_problems; i++) {
        for (data_kind kind = DATA_TYPICAL; kind <= DATA_TIMING; kind++) {
            const verdict result = verdict_on(varied_problems[i], kind, "", 0);
            assert_string_equal(result.note, "");
            assert_int_equal(result.kind, VERDICT_PASS);
        }
    }
}

static void poison_is_never_a_right_answer(void **) {
    for (size_t i = 0; i < sizeof varied_problems / sizeof *varied_problems; i++) {
        for (data_kind kind = DATA_TYPICAL; kind <= DATA_EDGE; kind++) {
            const verdict result = verdict_on(varied_problems[i], kind, "write_nothing", 0);
            expect_note(&result, VERDICT_FAIL, "never written");
            /* Only an element for which every value is right may pass. */
            assert_in_range(result.wrong_elements, result.checked_elements - (kind == DATA_EDGE),
                            result.checked_elements);
        }
    }
}

static void saturation_is_not_taken_for_poison(void **) {
    trial self;
    trial_open(&self, "binary/add/4/dtype=s8", DATA_TYPICAL);
    self.entry.data[RB_SRC] = self.entry.data[RB_SRC1] = (given_values){(double[]){0}, 1};
    trial_restart(&self, DATA_TYPICAL, 0);
    trial_run(&self, "");
    ((int8_t *)self.buffers[RB_DST])[0] = INT8_MIN;
    const verdict result = trial_verify(&self, 0);
    assert_string_equal(result.note, "dst: 1 of 4 elements are wrong");
    trial_close(&self);
}

static void a_failure_gives_coordinates_and_values(void **) {
    trial self;
    trial_open(&self, "binary/add/2x3x4/dtype=s8/layout=nhwc", DATA_TYPICAL);
    self.entry.data[RB_SRC] = (given_values){(double[]){5}, 1};
    self.entry.data[RB_SRC1] = (given_values){(double[]){-7}, 1};
    trial_restart(&self, DATA_TYPICAL, 0);
    trial_run(&self, "");
    ((int8_t *)self.buffers[RB_DST])[1 * 12 + 3 * 3 + 2] = 40;
    const verdict result = trial_verify(&self, 0);
    assert_string_equal(result.note, "dst: 1 of 24 elements are wrong");
    assert_string_equal(result.detail, "dst[1,2,3]: expected -2, got 40\n");
    assert_true(result.max_error == 42);
    trial_close(&self);
}

static void inputs_padding_and_gaps_are_watched(void **) {
    verdict result = verdict_on("prelu/2x3x5", DATA_TYPICAL, "change_input", 0);
    expect_note(&result, VERDICT_FAIL, "src: the kernel changed this input");
    assert_non_null(strstr(result.detail, "src[1,2,4]"));
    result = verdict_on("prelu/2x3x5x5/layout=nChw8c", DATA_TYPICAL, "skip_padding", 0);
    expect_note(&result, VERDICT_FAIL, "padding is not zero");
    result = verdict_on("binary/add/3x5/dst_strides=7x1", DATA_TYPICAL, "write_gaps", 0);
    expect_note(&result, VERDICT_FAIL, "4 places in the gaps");
}

static void gaps_of_inputs_are_poisoned(void **) {
    trial self;
    trial_open(&self, "binary/add/3x5/src_strides=7x1", DATA_TYPICAL);
    float *src = self.buffers[RB_SRC];
    assert_true(isnan(src[5]) && isnan(src[13]));
    trial_run(&self, "");
    src[6] = 0;
    const verdict result = trial_verify(&self, 0);
    expect_note(&result, VERDICT_FAIL, "gaps of this input");
    trial_close(&self);
}

static void only_the_relaxations_needed_are_named(void **) {
    const char *id = "pool/avg/1x8x16x16/kernel=2/dtype=s8";
    const uint32_t allowed = RB_RELAX_TIES | RB_RELAX_ONE_UNIT | RB_RELAX_NON_FINITE;
    assert_int_equal(verdict_on(id, DATA_TYPICAL, "", allowed).kind, VERDICT_PASS);
    assert_string_equal(verdict_on(id, DATA_TYPICAL, "ties_away", allowed).note, "needed ties");
    assert_int_equal(verdict_on(id, DATA_TYPICAL, "ties_away", 0).kind, VERDICT_FAIL);
    assert_int_equal(verdict_on(id, DATA_TYPICAL, "one_unit", RB_RELAX_TIES).kind, VERDICT_FAIL);
    const verdict result = verdict_on(id, DATA_TYPICAL, "one_unit", allowed);
    expect_note(&result, VERDICT_RELAXED, "one_unit");
    assert_int_equal(verdict_on(id, DATA_TYPICAL, "drop_row", ~0U).kind, VERDICT_FAIL);
    assert_string_equal(
        verdict_on("pool/max/1x8x16x16/kernel=2", DATA_EDGE, "drop_nan", allowed).note,
        "needed non_finite");
}

static verdict_kind expecting(const char *id, double value, double rtol, double atol) {
    trial self;
    trial_open(&self, id, DATA_TYPICAL);
    self.entry.data[RB_SRC] = (given_values){(double[]){1}, 1};
    self.entry.data[RB_SRC1] = (given_values){(double[]){3}, 1};
    self.entry.expect[RB_DST] = (given_values){&value, 1};
    self.entry.rtol = rtol;
    self.entry.atol = atol;
    trial_restart(&self, DATA_TYPICAL, 0);
    trial_run(&self, "");
    const verdict result = trial_verify(&self, 0);
    trial_close(&self);
    return result.kind;
}

static void expected_values_must_match(void **) {
    assert_int_equal(expecting("binary/div/4", 1.0 / 3, 0, 0), VERDICT_PASS);
    assert_int_equal(expecting("binary/div/4", 0.333, 0, 0), VERDICT_FAIL);
    assert_int_equal(expecting("binary/div/4", 0.333, 0.002, 0), VERDICT_PASS);
    assert_int_equal(expecting("binary/div/4", 0.333, 0, 0.0002), VERDICT_FAIL);
    assert_int_equal(expecting("binary/div/4", 0.333, 0, 0.0004), VERDICT_PASS);
    assert_int_equal(expecting("binary/div/4", NAN, 1, 1), VERDICT_FAIL);
    assert_int_equal(expecting("binary/add/4/dtype=s8", 4, 0, 0), VERDICT_PASS);
    assert_int_equal(expecting("binary/add/4/dtype=s8", 4.4, 0, 0), VERDICT_FAIL);
    assert_int_equal(expecting("binary/add/4/dtype=s8", 5, 0, 1), VERDICT_PASS);
}

static void weak_data_is_noted(void **) {
    verdict result = verdict_on("binary/add/4x64/post_ops=clip:100:101", DATA_TYPICAL, "", 0);
    expect_note(&result, VERDICT_PASS, "weak data: dst is nearly constant");
    result = verdict_on("binary/add/4x64/dtype=s8/quant=dst:0.001", DATA_TYPICAL, "", 0);
    expect_note(&result, VERDICT_PASS, "weak data: dst is nearly all saturated");
}

static void verdicts_do_not_depend_on_the_team(void **) {
    verdict results[2];
    for (int i = 0; i < 2; i++) {
        omp_set_num_threads(1 + 2 * i);
        results[i] = verdict_on("pool/avg/2x8x48x48/kernel=3", DATA_EDGE, "drop_row", 0);
    }
    omp_set_num_threads(1);
    assert_int_equal(results[0].kind, VERDICT_FAIL);
    assert_string_equal(results[0].note, results[1].note);
    assert_string_equal(results[0].detail, results[1].detail);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_answers_pass),
        cmocka_unit_test(poison_is_never_a_right_answer),
        cmocka_unit_test(saturation_is_not_taken_for_poison),
        cmocka_unit_test(a_failure_gives_coordinates_and_values),
        cmocka_unit_test(inputs_padding_and_gaps_are_watched),
        cmocka_unit_test(gaps_of_inputs_are_poisoned),
        cmocka_unit_test(only_the_relaxations_needed_are_named),
        cmocka_unit_test(expected_values_must_match),
        cmocka_unit_test(weak_data_is_noted),
        cmocka_unit_test(verdicts_do_not_depend_on_the_team),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
