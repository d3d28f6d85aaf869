/* Shapes, layouts and costs. */
#include "support.h"

#include <core/cost.h>
#include <core/text.h>

static void pooling_shapes_its_output(void **) {
    static const char *const cases[][2] = {
        {"pool/2x3x112x112/kernel=3/stride=2/pad=1", "2x3x56x56"},
        {"pool/1x1x6/kernel=3/stride=2/ceil=true", "1x1x3"},
        {"pool/1x1x5/kernel=2/stride=2/pad=1/ceil=true", "1x1x3"},
        {"pool/1x1x2/kernel=3/stride=2/ceil=true", "1x1x1"},
        {"pool/1x1x9x9/kernel=3/dilation=2x4", "1x1x5x1"},
        {"pool/1x1x9/kernel=3/pad_end=-4", "1x1x3"},
        {"pool/1x1x7x8/kernel=4/stride=3/pad=same_upper", "1x1x3x3"},
        {"global_pool/2x3x4x5x6", "2x3x1x1x1"},
        {"binary/1x3x1/shape1=2x1x4", "2x3x4"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const rb_tensor dst = problem_named(cases[i][0]).tensors[RB_DST];
        assert_string_equal(axes_text(dst.dims, dst.rank).text, cases[i][1]);
    }
}

static void doubly_blocked_elements_lie_where_onednn_puts_them(void **) {
    const rb_tensor src = problem_named("binary/40x20x7/layout=ABx32a16b").tensors[RB_SRC];
    for (int64_t n = 0; n < 40; n++) {
        for (int64_t c = 0; c < 20; c++) {
            assert_int_equal(rb_tensor_axis_offset(&src, 0, n) + rb_tensor_axis_offset(&src, 1, c) +
                                 rb_tensor_axis_offset(&src, 2, 5),
                             (((n / 32 * 2 + c / 16) * 7 + 5) * 32 + n % 32) * 16 + c % 16);
        }
    }
}

static void operands_drop_the_blocks_that_they_broadcast(void **) {
    const rb_problem problem =
        problem_named("binary/2x17x3/shape1=width/layout=nChw8c/post_ops=add:f32:per_oc+add:f32");
    assert_int_equal(rb_tensor_span(&problem.tensors[RB_SRC1]), 3 * 4);
    assert_int_equal(rb_tensor_span(&problem.tensors[RB_POST_OPERAND]), 24 * 4);
    assert_int_equal(rb_tensor_span(&problem.tensors[RB_POST_OPERAND + 1]), 4);
}

static void costs_count_each_needed_byte_once(void **) {
    static const struct {
        const char *id;
        int64_t bytes;
        int64_t ops;
    } cases[] = {
        {"binary/2x3x4/shape1=channel", 96 + 12 + 96, 24},
        {"binary/select/2x3/dtype=f16", 12 + 12 + 6 + 12, 6},
        {"binary/1x3x2/layout=nChw8c/dtype=u8/post_ops=sum+add:f32", 16 + 16 + 2 * 16 + 4, 18},
        {"binary/2x3/src_strides=100x1/inplace=true", 3 * 24, 6},
        {"prelu/2x3/dir=backward", 3 * 24 + 2 * 12, 24},
        {"pool/1x1x8x8/kernel=1/stride=2/dtype=s8", 16 + 16, 16},
        {"pool/1x1x8x8/kernel=2/stride=2/dir=train", 256 + 64 + 16, 48},
        {"pool/avg/1x1x8x8/kernel=2/stride=2/dir=backward", 64 + 256, 16},
        {"global_pool/max/1x2x16x16/dir=backward/dtype=u8", 2 + 2 + 512, 2},
        {"global_pool/max/1x2x257/dir=train/dtype=u8", 514 + 2 + 8, 512},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const rb_problem problem = problem_named(cases[i].id);
        assert_int_equal(problem_cost(&problem).bytes, cases[i].bytes);
        assert_int_equal(problem_cost(&problem).ops, cases[i].ops);
    }
}

static int64_t mark_each_tap(const rb_problem *problem) {
    const rb_window *window = problem->windows;
    uint64_t touched = 0;
    for (int64_t output = 0; output < problem->tensors[RB_DST].dims[2]; output++) {
        for (int64_t tap = 0; tap < window->kernel; tap++) {
            const int64_t at = output * window->stride - window->pad_begin + tap * window->dilation;
            touched |= at >= 0 && at < problem->tensors[RB_SRC].dims[2] ? UINT64_C(1) << at : 0;
        }
    }
    return __builtin_popcountll(touched);
}

static void needed_input_agrees_with_marking_each_tap(void **) {
    for (int i = 0; i < 5 * 6 * 6 * 4 * 12; i++) {
        const int kernel = 1 + i % 5;
        const int dilation = 1 + i / 5 % 6;
        char id[128];
        snprintf(id, sizeof id, "pool/1x1x%d/dtype=s8/kernel=%d/dilation=%d/stride=%d/pad=%d",
                 (kernel - 1) * dilation + 1 + i / 720, kernel, dilation, 1 + i / 30 % 6,
                 i / 180 % 4);
        const rb_problem problem = problem_named(id);
        assert_int_equal(problem_cost(&problem).read[RB_SRC], mark_each_tap(&problem));
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pooling_shapes_its_output),
        cmocka_unit_test(doubly_blocked_elements_lie_where_onednn_puts_them),
        cmocka_unit_test(operands_drop_the_blocks_that_they_broadcast),
        cmocka_unit_test(costs_count_each_needed_byte_once),
        cmocka_unit_test(needed_input_agrees_with_marking_each_tap),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
