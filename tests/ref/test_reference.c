/* The reference against values worked out by hand, and against kernels written in plain f32. */
#include "check/cursor.h"
#include "ref/reference.h"
#include "spec/suite.h"

#include <float.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define VALUES(...) {(double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double)}

/* Inputs repeat to fill their tensors. */
typedef struct {
    const char *id;
    given_values tensors[RB_ARG_COUNT];
    uint32_t relaxations;
} example;

static void read_example(void *source, rb_arg arg, int64_t first, int64_t count, double *values) {
    const given_values *given = &((const example *)source)->tensors[arg];
    for (int64_t i = 0; i < count; i++) {
        values[i] = given->values[(first + i) % given->count];
    }
}

static ref_answer answer_to(example given, rb_arg output, int64_t index) {
    error problem;
    suite_entry entry;
    suite *loaded = suite_load(1, (char *[]){(char *)given.id}, &problem);
    if (!loaded) {
        fail_msg("%s", problem.text);
    }
    suite_get(loaded, 0, &entry);
    reference *ref = ref_create(&entry.problem, read_example, &given);
    const cursor element = cursor_over(&entry.problem.tensors[output], LOGICAL_ORDER, index, 1);
    const ref_answer answer = ref_element(ref, output, element.at, given.relaxations);
    ref_free(ref);
    suite_free(loaded);
    return answer;
}

/* Each element has this one right answer and no other. */
static void expect_only(example given, rb_arg output, given_values expected) {
    for (int64_t i = 0; i < expected.count; i++) {
        const ref_answer answer = answer_to(given, output, i);
        const double value = expected.values[i];
        const bool has_no_other =
            (answer.low > answer.high || (answer.low == value && answer.high == value)) &&
            (!answer.may_be_nan || isnan(value) || answer.stored_nan == value);
        if (!ref_accepts(&answer, value) || !has_no_other) {
            fail_msg("%s: element %d is %g to %g, not %g", given.id, (int)i, answer.low,
                     answer.high, value);
        }
    }
}

#define EXPECT(given, output, ...) expect_only(given, output, (given_values)VALUES(__VA_ARGS__))

static example pair(const char *id, double a, double b, double storage[2]) {
    storage[0] = a;
    storage[1] = b;
    return (example){.id = id, .tensors = {{storage, 1}, {storage + 1, 1}}};
}

#define PAIR(id, a, b) pair(id, a, b, (double[2]){})

static bool accepts(example given, uint32_t relaxations, double value) {
    given.relaxations = relaxations;
    const ref_answer answer = answer_to(given, RB_DST, 0);
    return ref_accepts(&answer, value);
}

static void max_pooling(void **) {
    example given = {.id = "pool/max/1x1x6/kernel=2/stride=2",
                     .tensors = {VALUES(1, NAN, -INFINITY, -INFINITY, -2, -3)}};
    EXPECT(given, RB_DST, NAN, -INFINITY, -2);
    given =
        (example){.id = "pool/max/1x1x2/kernel=2/pad=2/dilation=3", .tensors = {VALUES(11, 13)}};
    EXPECT(given, RB_DST, 13, -FLT_MAX, 11);
    given.id = "pool/max/1x1x2/kernel=2/pad=2/dilation=3/dtype=s8/post_ops=linear:0.5:0";
    EXPECT(given, RB_DST, 6, -64, 6);
    given = (example){.id = "pool/max/1x1x2x3/kernel=2/dtype=s32",
                      .tensors = {VALUES(16777217, 2, 3, 4, 5, 6)}};
    EXPECT(given, RB_DST, 16777217, 6);
}

static void average_pooling(void **) {
    example given = {.id = "pool/avg_pad/1x1x4/kernel=3/stride=2/pad=1/ceil=true/dtype=s8",
                     .tensors = {VALUES(3, 9, 6, 15)}};
    EXPECT(given, RB_DST, 4, 10, 8);
    given.id = "pool/avg/1x1x4/kernel=3/stride=2/pad=1/ceil=true/dtype=s8";
    EXPECT(given, RB_DST, 6, 10, 15);
    given = (example){.id = "global_pool/avg/1x1x14/dtype=u8", .tensors = {VALUES(6, 7)}};
    EXPECT(given, RB_DST, 6);
    assert_true(accepts(given, RB_RELAX_TIES, 7));
    given = (example){.id = "global_pool/avg/1x1x81/dtype=s32", .tensors = {VALUES(INT32_MAX)}};
    EXPECT(given, RB_DST, INT32_MAX);
    given = (example){.id = "pool/avg_pad/1x1x1/kernel=3/pad=1/dtype=u8/quant=src:1:100+dst:0.5:7",
                      .tensors = {VALUES(127)}};
    EXPECT(given, RB_DST, 25);
}

static void sums_allow_for_f32_and_no_more(void **) {
    example given = {.id = "global_pool/avg/1x1x3", .tensors = {VALUES(0x1p24, 1, -0x1p24)}};
    assert_true(accepts(given, 0, 0) && accepts(given, 0, 1.0F / 3));
    given.tensors[RB_SRC] = (given_values)VALUES(1, 2, 4);
    assert_true(accepts(given, 0, 7 * (1.0F / 3)) && !accepts(given, 0, 7.00001F / 3));
    given.tensors[RB_SRC] = (given_values)VALUES(FLT_MAX, FLT_MAX, -1);
    assert_true(accepts(given, 0, INFINITY) && !accepts(given, 0, NAN));
    given =
        (example){.id = "global_pool/avg/1x1x3/quant=src:2", .tensors = {VALUES(2e38, -1e38, 0)}};
    assert_true(accepts(given, 0, INFINITY) && !accepts(given, 0, -INFINITY));
    given = (example){.id = "global_pool/avg/1x1x4096/dtype=f16", .tensors = {VALUES(3)}};
    EXPECT(given, RB_DST, 3);
    given = (example){.id = "global_pool/avg/1x1x8/dtype=f16", .tensors = {VALUES(3)}};
    assert_true(accepts(given, RB_RELAX_F16_SUMS, 3 + 0x1p-8));
    assert_false(accepts(given, RB_RELAX_F16_SUMS, 3.0 * 7 / 8));
    given.id = "global_pool/avg/1x1x8/dtype=bf16";
    assert_true(accepts(given, RB_RELAX_BF16_SUMS, 3 + 0x1p-5));
    assert_false(accepts(given, RB_RELAX_F16_SUMS, 3 + 0x1p-5));
    assert_false(accepts(given, RB_RELAX_BF16_SUMS, 3.0 * 7 / 8));
}

static void functions_in_16_bits_need_a_relaxation(void **) {
    example given = {.id = "eltwise/exp/1/dtype=f16", .tensors = {VALUES(0)}};
    EXPECT(given, RB_DST, 1);
    assert_true(accepts(given, RB_RELAX_NARROW_FUNCTIONS, 1 + 0x1p-8));
    assert_false(accepts(given, RB_RELAX_NARROW_FUNCTIONS, 1 + 0x1p-7));
    given.id = "eltwise/exp/1";
    assert_false(accepts(given, RB_RELAX_NARROW_FUNCTIONS, 1 + 0x1p-16));
}

static void integer_binaries(void **) {
    EXPECT(PAIR("binary/add/1/dtype=s32", 33554433, 2), RB_DST, 33554435);
    EXPECT(PAIR("binary/mul/1/dtype=s32", INT32_MIN, INT32_MAX), RB_DST, INT32_MIN);
    EXPECT(PAIR("binary/div/1/dtype=s8", 5, 2), RB_DST, 2);
    EXPECT(PAIR("binary/div/1/dtype=s8", -7, 2), RB_DST, -4);
    EXPECT(PAIR("binary/div/1/dtype=s8", -7, 0), RB_DST, -128);
    EXPECT(PAIR("binary/div/1/dtype=s8/quant=dst:1:9", 0, 0), RB_DST, 9);
    EXPECT(PAIR("binary/div/1/dtype=s8/quant=dst:1:9/clamp=0:6", 0, 0), RB_DST, 6);
    EXPECT(PAIR("binary/div/1/dtype=s8/quant=dst:1:9", 5, 2), RB_DST, 11);
    EXPECT(PAIR("binary/eq/1/dtype=s32", 16777217, 16777216), RB_DST, 0);
    assert_true(
        accepts(PAIR("binary/add/1/dtype=s32", 16777217, 0), RB_RELAX_S32_THROUGH_F32, 16777216));
}

static void float_binaries(void **) {
    EXPECT(PAIR("binary/div/1", 1, 3), RB_DST, 1.0F / 3);
    EXPECT(PAIR("binary/div/1", 1, -0.0), RB_DST, -INFINITY);
    EXPECT(PAIR("binary/mul/1", FLT_MIN, 0.75), RB_DST, 0x1.8p-127);
    EXPECT(PAIR("binary/add/1/dtype=f16", 2048, 1), RB_DST, 2048);
    EXPECT(PAIR("binary/add/1/dtype=f16", 65504, 16), RB_DST, INFINITY);
    EXPECT(PAIR("binary/add/1/dtype=f8_e4m3", 448, 32), RB_DST, NAN);
    EXPECT(PAIR("binary/add/1/dtype=f8_e4m3/clamp=0:6", 448, 32), RB_DST, 6);
    EXPECT(PAIR("binary/add/1/dst_dtype=f8_e5m2", 1.125, 0x1p-20), RB_DST, 1.25);
    EXPECT(PAIR("binary/min/1", 1, NAN), RB_DST, NAN);
    EXPECT(PAIR("binary/ge/1", NAN, 1), RB_DST, 0);
    EXPECT(PAIR("binary/ne/1", NAN, NAN), RB_DST, 1);
    EXPECT(PAIR("prelu/1x1", 1.5, INFINITY), RB_DST, 1.5);
    EXPECT(PAIR("prelu/1x1", -3, 0.25), RB_DST, -0.75);
    assert_true(accepts(PAIR("binary/mul/1", FLT_MIN, 0.75), RB_RELAX_FLUSHED_SUBNORMALS, 0));
    assert_false(accepts(PAIR("binary/add/1", 1, 2), RB_RELAX_NON_FINITE, NAN));
}

static void folded_scales_pass_but_a_step_does_not(void **) {
    const char *id = "binary/add/1/dtype=u8/dst_dtype=f32/quant=src:0.61:200+src1:0.37:3+dst:0.7";
    const float first = 0.61F / 0.7F;
    const float second = 0.37F / 0.7F;
    const float constant = -(200 * first + 3 * second);
    for (int a = 0; a < 256; a++) {
        const float fused = fmaf((float)a, first, fmaf(5, second, constant));
        assert_true(accepts(PAIR(id, a, 5), 0, fused));
        assert_true(accepts(PAIR(id, a, 5), 0, (float)a * first + 5 * second + constant));
        assert_false(accepts(PAIR(id, a, 5), 0, fused + 0.001F));
    }
}

static void post_ops(void **) {
    EXPECT(PAIR("binary/add/1/post_ops=relu", -INFINITY, 0), RB_DST, 0);
    EXPECT(PAIR("binary/add/1/post_ops=relu", NAN, 0), RB_DST, NAN);
    EXPECT(PAIR("binary/add/1/post_ops=clip:2:3", NAN, 0), RB_DST, 2);
    EXPECT(PAIR("binary/add/1/post_ops=relu:0.5+linear:3:2+abs+round", -2, -1), RB_DST, 2);
    const example summed = {.id = "binary/add/1/dtype=s8/post_ops=sum:2:3+mul:f32",
                            .tensors = {VALUES(1), VALUES(2), [RB_DST] = VALUES(10),
                                        [RB_POST_OPERAND + 1] = VALUES(-2)}};
    EXPECT(summed, RB_DST, -34);
    const struct {
        const char *id;
        double at_one;
    } functions[] = {{"binary/add/1/post_ops=swish:2", 0.88079708},
                     {"binary/add/1/post_ops=logistic", 0.73105858},
                     {"binary/add/1/post_ops=exp", 2.71828183},
                     {"binary/add/1/post_ops=tanh", 0.76159416},
                     {"binary/add/1/post_ops=gelu_tanh", 0.84119199},
                     {"binary/add/1/post_ops=gelu_erf", 0.84134475},
                     {"binary/add/1/post_ops=hardswish:0.25:0.5", 0.75}};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        assert_true(accepts(PAIR(functions[i].id, 1, 0), 0, functions[i].at_one));
        assert_false(accepts(PAIR(functions[i].id, 1, 0), 0, functions[i].at_one * (1 + 3e-6)));
    }
}

static void fast_functions_are_bounded(void **) {
    const example given = PAIR("binary/add/1/post_ops=exp", 0, 0);
    assert_true(accepts(given, RB_RELAX_FAST_FUNCTIONS, 1 + 5e-6));
    assert_false(accepts(given, RB_RELAX_FAST_FUNCTIONS, 1 + 1e-5));
}

static void backward_passes(void **) {
    example given = {.id = "pool/max/1x1x4/kernel=2/dir=backward",
                     .tensors = {VALUES(-0.0, 0, 5, NAN), [RB_DIFF_DST] = VALUES(1, 2, 4)}};
    EXPECT(given, RB_DIFF_SRC, 1, 0, 2, 4);
    given.id = "pool/max/1x1x4/kernel=3/stride=2/pad=1/dir=backward";
    given.tensors[RB_SRC] = (given_values)VALUES(-INFINITY);
    EXPECT(given, RB_DIFF_SRC, 1, 2, 0, 0);
    given = (example){.id = "pool/avg/1x1x4/kernel=3/stride=2/pad=1/dir=backward/dtype=s8",
                      .tensors = {[RB_DIFF_DST] = VALUES(10, 9)}};
    EXPECT(given, RB_DIFF_SRC, 5, 8, 3, 3);
    given = (example){
        .id = "prelu/2x2/dir=backward/dtype=s32",
        .tensors = {VALUES(0, 3, -2, -16777217), VALUES(5, 7), [RB_DIFF_DST] = VALUES(1, 2, 3, 1)}};
    EXPECT(given, RB_DIFF_SRC, 5, 2, 15, 7);
    EXPECT(given, RB_DIFF_SRC1, -6, -16777217);
}

static void an_underflow_may_avoid_a_nan(void **) {
    const example given =
        PAIR("prelu/1x1/quant=src:0.37/post_ops=linear:0:1", -0x1p-149, -INFINITY);
    assert_true(accepts(given, 0, NAN));
    assert_true(accepts(given, 0, 1));
    assert_false(accepts(given, 0, 2));
}

static void a_fused_addend_may_break_a_tie(void **) {
    /* The product lies halfway between two floats, of which the lower is the even one. */
    const example given = PAIR("eltwise/linear/1x1/alpha=1.5/beta=1", 0x1.000006p100, 0);
    assert_true(accepts(given, 0, 0x1.800008p100));
    assert_true(accepts(given, 0, 0x1.80000ap100));
    assert_false(accepts(given, 0, 0x1.800006p100));
    assert_false(accepts(given, 0, 0x1.80000cp100));
}

static void indices_pass_32_bits(void **) {
    const example given = {.id = "pool/max/1x3x2000000000/kernel=2/dtype=u8",
                           .tensors = {VALUES(0, 1, 2, 3, 4, 5, 6, 7, 8, 9)}};
    assert_true(answer_to(given, RB_DST, 3 * 1999999999LL - 3).nearest == 7);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(max_pooling),
        cmocka_unit_test(average_pooling),
        cmocka_unit_test(sums_allow_for_f32_and_no_more),
        cmocka_unit_test(functions_in_16_bits_need_a_relaxation),
        cmocka_unit_test(integer_binaries),
        cmocka_unit_test(float_binaries),
        cmocka_unit_test(folded_scales_pass_but_a_step_does_not),
        cmocka_unit_test(post_ops),
        cmocka_unit_test(fast_functions_are_bounded),
        cmocka_unit_test(backward_passes),
        cmocka_unit_test(an_underflow_may_avoid_a_nan),
        cmocka_unit_test(a_fused_addend_may_break_a_tie),
        cmocka_unit_test(indices_pass_32_bits),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
