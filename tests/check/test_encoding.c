#include "check/encoding.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void known_bit_patterns(void **) {
    const struct {
        rb_type type;
        uint32_t bits;
        double value;
    } cases[] = {
        {RB_F16, 0x3C00, 1},          {RB_F16, 0xFBFF, -65504},     {RB_F16, 0x0001, 0x1p-24},
        {RB_F16, 0x7C00, INFINITY},   {RB_BF16, 0xC049, -3.140625}, {RB_BF16, 0x0001, 0x1p-133},
        {RB_F8_E5M2, 0x7B, 57344},    {RB_F8_E5M2, 0x01, 0x1p-16},  {RB_F8_E5M2, 0xFC, -INFINITY},
        {RB_F8_E4M3, 0x7E, 448},      {RB_F8_E4M3, 0x78, 256},      {RB_F8_E4M3, 0x81, -0x1p-9},
        {RB_S8, 0x80, -128},          {RB_U8, 0x80, 128},           {RB_S32, 0xFFFFFFFF, -1},
        {RB_S32, 0x80000000, -0x1p31}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_true(decoded(cases[i].type, cases[i].bits) == cases[i].value);
        assert_int_equal(encoded(cases[i].type, cases[i].value), cases[i].bits);
    }
    assert_int_equal(encoded(RB_F8_E4M3, NAN), 0x7F);
    assert_int_equal(encoded(RB_F16, -NAN), 0xFE00);
}

static void f32_agrees_with_the_hardware(void **) {
    for (uint64_t wide = 0; wide <= UINT32_MAX; wide += 40507) {
        const uint32_t bits = (uint32_t)wide;
        float value;
        memcpy(&value, &bits, sizeof value);
        if (isnan(value)) {
            assert_true(isnan(decoded(RB_F32, bits)));
            continue;
        }
        assert_true(decoded(RB_F32, bits) == value);
        assert_int_equal(encoded(RB_F32, value), bits);
        assert_true(ref_round(RB_F32, value * 1.1) == (float)(value * 1.1));
    }
}

static void small_floats_round_to_the_nearest_even(void **) {
    const rb_type types[] = {RB_F16, RB_BF16, RB_F8_E5M2, RB_F8_E4M3};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        const rb_type type = types[i];
        for (uint32_t bits = 0; decoded(type, bits) < ref_formats[type].highest; bits++) {
            const double below = decoded(type, bits);
            const double above = decoded(type, bits + 1);
            const double tie = (below + above) / 2;
            assert_int_equal(encoded(type, below), bits);
            assert_true(ref_round(type, nextafter(tie, below)) == below);
            assert_true(ref_round(type, -nextafter(tie, above)) == -above);
            assert_true(ref_round(type, tie) == (bits % 2 ? above : below));
        }
    }
}

static void overflow_follows_the_format(void **) {
    assert_true(ref_convert(RB_F16, 65519.9) == 65504);
    assert_true(ref_convert(RB_F16, 65520) == INFINITY);
    assert_true(ref_convert(RB_F8_E5M2, -61440) == -INFINITY);
    assert_true(ref_convert(RB_F8_E4M3, 464) == 448);
    assert_true(isnan(ref_convert(RB_F8_E4M3, 464.1)));
    assert_true(ref_convert(RB_S32, 3e9) == INT32_MAX);
    assert_true(ref_convert(RB_U8, -INFINITY) == 0);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_bit_patterns),
        cmocka_unit_test(f32_agrees_with_the_hardware),
        cmocka_unit_test(small_floats_round_to_the_nearest_even),
        cmocka_unit_test(overflow_follows_the_format),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
