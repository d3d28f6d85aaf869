#include "support.h"

#include <core/suggest.h>
#include <core/types.h>
#include <math.h>

/* Ids join results across versions, so the right-hand sides must never change. */
static void spellings_come_to_one_id(void **) {
    static const char *const cases[][2] = {
        {"POOL/1X8 x 6x6/kernel=3X3/stride=1/dtype=Float32/layout=NCHW",
         "pool/max/1x8x6x6/kernel=3"},
        {"pool/avg_p/1x8x6x6/layout=acdb/dtype=int8/kernel=3x2/ceil=Yes",
         "pool/avg_pad/1x8x6x6/kernel=3x2/ceil=true/dtype=s8/layout=nhwc"},
        {"pool/1x1x6/kernel=4/pad_end=same_upper", "pool/max/1x1x6/kernel=4/pad_end=2"},
        {"pool/1x1x6/kernel=4/pad=3/pad_end=same_lower", "pool/max/1x1x6/kernel=4/pad=3/pad_end=1"},
        {"pool/1x1x6/kernel=4/pad=1/pad_end=valid", "pool/max/1x1x6/kernel=4/pad=1/pad_end=0"},
        {"pool/1x8x6x6/kernel=3/stride=2/pad=same_upper",
         "pool/max/1x8x6x6/kernel=3/stride=2/pad_end=1"},
        {"pool/1x8x6x6/kernel=3/stride=2/pad=same_lower",
         "pool/max/1x8x6x6/kernel=3/stride=2/pad=1/pad_end=0"},
        {"pool/1x8x6x6/kernel=3/pad=0x3/pad_end=0x3/dir=BWD_D",
         "pool/max/1x8x6x6/dir=backward/kernel=3/pad=0x3"},
        {"global_pool/1x8x6/batch=4/channels=3/layout=nCw8c",
         "global_pool/avg/4x3x6/layout=nChw8c"},
        {"binary/2x3x4x5/shape1=1x3x1x1/dtype=u8/dst_dtype=u8",
         "binary/add/2x3x4x5/shape1=channel/dtype=u8"},
        {"binary/2x3x4x5/shape1=2x1x4x1/layout=hwnc/layout1=any",
         "binary/add/2x3x4x5/shape1=2x1x4x1/layout=cdab"},
        {"binary/2x3x4x5/layout=NChw2n4c", "binary/add/2x3x4x5/layout=ABcd2a4b"},
        {"binary/2x3x4x5/src_strides=60x1x15x3", "binary/add/2x3x4x5/layout=nhwc"},
        {"binary/2x3/src_strides=8x1/inplace=on", "binary/add/2x3/src_strides=8x1/inplace=true"},
        {"binary/2x3/dtype=s8/quant=dst:1.0:0+src0:5e-1:-3",
         "binary/add/2x3/dtype=s8/quant=src:0.5:-3"},
        {"binary/2x3/post_ops=eltwise_relu:-0:7+sum:1+linear:1e+20:1:3",
         "binary/add/2x3/post_ops=relu+sum+linear:1e20:1"},
        {"binary/2x3x4/post_ops=add:f32:2+mul:s8:common+min:f16:63:any+eq:u8:5:cba",
         "binary/add/2x3x4/post_ops=add:f32:per_oc+mul:s8+min:f16:per_tensor+eq:u8:5:cba"},
        {"prelu/2x3/dtype=f8_e4m3/clamp=0.3:1000", "prelu/2x3/dtype=f8_e4m3/clamp=0.312:inf"},
        {"prelu/2x3/dtype=u8/clamp=-5:100", "prelu/2x3/dtype=u8/clamp=-inf:100"},
        {"prelu/2x3/dtype=s8/clamp=0:255", "prelu/2x3/dtype=s8/clamp=0:inf"},
        {"prelu/2x3/shape1=same/clamp=-.inf:.inf/post_ops=none", "prelu/2x3/shape1=same"},
        {"eltwise/gelu/2x3/alpha=0", "eltwise/gelu_erf/2x3"},
        {"eltwise/2x3/alpha=1e-1/beta=-0", "eltwise/relu/2x3/alpha=0.1"},
        {"eltwise/hardswish/2x3/alpha=0.16666667/beta=.5", "eltwise/hardswish/2x3"},
        {"eltwise/swish/2x3/alpha=0", "eltwise/swish/2x3/alpha=0"},
        {"eltwise/clip/2x3/beta=6/alpha=-.inf", "eltwise/clip/2x3/beta=6"},
        {"prelu/4294967311x2/dtype=s32/clamp=-2147483647:2147483647",
         "prelu/4294967311x2/dtype=s32/clamp=-2147483647:2147483647"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const rb_problem given = problem_named(cases[i][0]);
        const rb_problem canonical = problem_named(cases[i][1]);
        char id[PROBLEM_TEXT_SIZE];
        problem_id(&given, id);
        assert_string_equal(id, cases[i][1]);
        assert_true(problems_equal(&given, &canonical));
    }
}

static void each_fault_names_its_key_and_cause(void **) {
    static const char *const cases[][2] = {
        {"pool/1x8x6x6/kernal=3", "did you mean 'kernel'"},
        {"pool/1x8x6x6", "kernel: is missing"},
        {"pool/1x8/kernel=1", "has 2 axes, but pool takes 3 to 5"},
        {"pool/add/1x8x6/kernel=1", "alg: 'add' is not an algorithm here"},
        {"pool/1x8x6x6/kernel=2x3x5", "one value as 2x2, and a sweep as [2x2, 3x3]"},
        {"pool/1x8x6x6/kernel=7", "kernel: the window spans 7"},
        {"pool/1x8x6x6/kernel=3/stride=0", "stride: '0' is too small"},
        {"pool/1x8x6x6/kernel=2.5", "not whole numbers"},
        {"binary/add/2x3/quant=dst:3e38/post_ops=sum:2", "outside f32's range"},
        {"pool/1x8x6x6/kernel=3/kernel=2", "given twice"},
        {"pool/1x8x6x6/kernel=3/dir=backward/post_ops=relu", "does not apply to a backward pass"},
        {"pool/1x8x6x6/kernel=3/quant=src1:2", "'src1' is not a tensor here"},
        {"pool/1x1x1x1x1/kernel=1/pad=2147483647", "too large"},
        {"binary/2x3/kernel=3", "kernel: does not apply to binary, only to pool"},
        {"eltwise/tanh/2x3/alpha=2", "alpha: does not apply to tanh"},
        {"eltwise/relu/2x3/beta=2", "beta: does not apply to relu"},
        {"eltwise/relu/2x3/alpha=inf", "not a finite number"},
        {"eltwise/clip/2x3/alpha=6/beta=0", "below its low bound"},
        {"eltwise/sum/2x3", "'sum' is not an algorithm here"},
        {"binary/0x3", "too small"},
        {"binary/4294967296x4294967296", "shape: makes a tensor too large"},
        {"binary/99999999999999999999999", "too large"},
        {"binary/16777216x1x2/shape1=1x16777216x1", "too large"},
        {"binary/2x3x4/shape1=3", "NumPy would read 1x1x3, and oneDNN 3x1x1"},
        {"binary/2x3/shape1=2x4", "does not broadcast"},
        {"prelu/1x3/shape1=2x3", "does not broadcast"},
        {"binary/2x3/shape1=chanel", "did you mean 'channel'"},
        {"binary/2x3/layout=abcd", "does not name each"},
        {"binary/2x3/layout=rows", "is not a layout"},
        {"binary/2x3/dst_strides=2x1", "overlap"},
        {"binary/2x3/dst_strides=281474976710656x1", "too large"},
        {"binary/2x3/dst_strides=4x1/dst_layout=nchw", "only one of them"},
        {"binary/2x3/inplace=true/dst_dtype=f16", "type differs"},
        {"binary/2x3/inplace=true/dst_layout=ba", "layout differs"},
        {"binary/1x3/shape1=2x3/inplace=true", "broadcasts"},
        {"binary/2x3/inplace=true/post_ops=sum", "output of its own"},
        {"binary/2x3/quant=src:0", "not a positive number"},
        {"binary/2x3/quant=src:1:3", "needs an integer type"},
        {"binary/2x3/dtype=u8/quant=src:1:-1", "from 0 to 255"},
        {"binary/2x3/dtype=s8/clamp=0:6.5", "not a stored value of s8"},
        {"binary/2x3/dtype=s8/clamp=128:200", "not a stored value of s8"},
        {"binary/2x3/clamp=6:0", "low bound"},
        {"binary/2x3/post_ops=add", "needs its operand's type"},
        {"binary/2x3/post_ops=relu+", "is not an algorithm"},
        {"binary/2x3/post_ops=clip:6", "above its high bound"},
        {"binary/2x3/post_ops=abs+abs+abs+abs+abs+abs+abs+abs+abs+abs+abs+abs+abs", "limit is 12"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rb_problem problem;
        field_fault fault = {.text = "accepted"};
        problem_from_id(cases[i][0], &problem, &fault);
        assert_holds(fault.text, cases[i][1]);
    }
}

static void columns_show_only_what_differs(void **) {
    const rb_problem problem =
        problem_named("binary/2x3x4/shape1=channel/dtype=s8/dst_dtype=f32/layout=nChw8c");
    char text[PROBLEM_TEXT_SIZE];
    problem_dtype_text(&problem, text);
    assert_string_equal(text, "s8:s8:f32");
    problem_layout_text(&problem, text);
    assert_string_equal(text, "nChw8c");
    problem_shape_text(&problem, text);
    assert_string_equal(text, "2x3x4:1x3x1");
}

static void types_round_to_nearest_even(void **) {
    assert_true(type_round(RB_F16, 2049) == 2048);
    assert_true(type_round(RB_F16, 2051) == 2052);
    assert_true(type_round(RB_F16, 65519) == 65504);
    assert_true(type_round(RB_F16, 65520) == INFINITY);
    assert_true(type_round(RB_F16, 0x1.8p-25) == 0x1p-24);
    assert_true(type_round(RB_BF16, 257) == 256);
    assert_true(type_round(RB_F8_E5M2, -11) == -12);
    assert_true(type_round(RB_F8_E4M3, 464) == 448);
    assert_false(type_can_take(RB_F8_E4M3, INFINITY));
    assert_false(type_can_take(RB_U8, NAN));
    assert_true(type_can_take(RB_F16, NAN));
}

static void far_words_get_the_list_of_choices(void **) {
    static const char *const choices[] = {"kernel", "stride", "pad"};
    assert_string_equal(suggest("padding", choices, 3).text, "did you mean 'pad'?");
    assert_string_equal(suggest("Stirde", choices, 3).text, "did you mean 'stride'?");
    assert_string_equal(suggest("colour", choices, 3).text, "choose from kernel, stride, pad");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_come_to_one_id),
        cmocka_unit_test(each_fault_names_its_key_and_cause),
        cmocka_unit_test(columns_show_only_what_differs),
        cmocka_unit_test(types_round_to_nearest_even),
        cmocka_unit_test(far_words_get_the_list_of_choices),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
