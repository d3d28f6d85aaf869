/* The typed loads and stores of common/typed.h, against the formats' definitions. */
#include "common/typed.h"
#include "conformance.h"

typedef struct {
    const char *name;
    rb_type type;
    int fraction_bits;
    int bias;
    uint32_t overflow; /* the code after the largest finite one */
} narrow_float;

static const narrow_float formats[] = {{"f16", RB_F16, 10, 15, 0x7c00},
                                       {"bf16", RB_BF16, 7, 127, 0x7f80},
                                       {"f8_e5m2", RB_F8_E5M2, 2, 15, 0x7c},
                                       {"f8_e4m3", RB_F8_E4M3, 3, 7, 0x7f}};

/* Successive calls use each lane in turn, in whole vectors and in tails that end with that lane. */
static int next_lane(int *count) {
    static int calls;
    const int lane = ++calls % LANES;
    *count = calls % 3 == 0 ? lane + 1 : LANES;
    return lane;
}

static float load_one(rb_type type, uint32_t code) {
    int count;
    const int lane = next_lane(&count), size = (int)rb_type_size(type);
    uint8_t stored[SIMD_BYTES] = {};
    memcpy(stored + lane * size, &code, (size_t)size);
    return (count == LANES ? load_floats(type, stored, LANES)
                           : load_floats(type, stored, count))[lane];
}

static uint32_t store_one(const output_format *format, float value) {
    int count;
    const int lane = next_lane(&count), size = (int)rb_type_size(format->type);
    vf values = {};
    values[lane] = value;
    uint8_t stored[2 * SIMD_BYTES]; /* gcc cannot tell that one vector is enough */
    store_finished(format->type, stored, finish_floats(format->type, format, values), count);
    uint32_t code = 0;
    memcpy(&code, stored + lane * size, (size_t)size);
    const vi finished = finish_floats(format->type, format, values);
    const vi whole =
        pack_whole(format->type, (const vi[4]){finished, finished, finished, finished});
    require(memcmp((const uint8_t *)&whole + SIMD_BYTES - (LANES - lane) * size, &code,
                   (size_t)size) == 0,
            "type %d packs %a otherwise than it stores it", format->type, value);
    return code;
}

static uint32_t sign_bit(const narrow_float *format) {
    return (int)rb_type_size(format->type) == 2 ? 0x8000 : 0x80;
}

/* As if the exponent had no upper limit. */
static double magnitude_of(const narrow_float *format, uint32_t code) {
    const int exponent = (int)(code >> format->fraction_bits);
    const uint32_t one = 1U << format->fraction_bits;
    return ldexp(code % one + (exponent ? one : 0),
                 (exponent ? exponent : 1) - format->bias - format->fraction_bits);
}

static float value_of(const narrow_float *format, uint32_t code) {
    const uint32_t rest = code & ~sign_bit(format);
    const bool is_infinite = rest == format->overflow && format->type != RB_F8_E4M3;
    const float magnitude = rest < format->overflow ? (float)magnitude_of(format, rest)
                            : is_infinite           ? INFINITY
                                                    : NAN;
    return code == rest ? magnitude : -magnitude;
}

/* With either sign. */
static void require_code(const narrow_float *format, float value, uint32_t code) {
    const output_format output = output_format_of(format->type, 0);
    const uint32_t positive = store_one(&output, value), negative = store_one(&output, -value);
    require(positive == code && negative == (code | sign_bit(format)),
            "%s stores %a as %#x and its negative as %#x, for %#x", format->name, value, positive,
            negative, code);
}

static void check_rounding(const narrow_float *format) {
    const bool skips_ties_down = format->type == RB_F16 && f16_ties_are_unreliable();
    for (uint32_t code = 0; code < format->overflow; code++) {
        const double value = magnitude_of(format, code);
        const float tie = (float)((value + magnitude_of(format, code + 1)) / 2);
        require_code(format, (float)value, code);
        require_code(format, nextafterf(tie, 0), code);
        if (code % 2 == 1 || !skips_ties_down) {
            require_code(format, tie, code + code % 2);
        }
        require_code(format, nextafterf(tie, INFINITY), code + 1);
    }
    require_code(format, 0x1p-149F, 0);
    require_code(format, 0x1.fffffep127F, format->overflow);
    require_code(format, INFINITY, format->overflow);
}

/* Every pair of codes, through each operation that may be packed with less care. */
static void check_own_results(const narrow_float *format) {
    for (uint32_t pair = 0; pair < 256 * 256; pair += LANES) {
        vf b = {};
        for (uint32_t lane = 0; lane < LANES; lane++) {
            b[lane] = value_of(format, (pair + lane) % 256);
        }
        const vf a = vf_splat(load_one(format->type, pair / 256));
        const vi results[4] = {(vi)(a + b), (vi)(a - b), (vi)(a * b), (vi)(a / b)};
        const vu8 own = (vu8)pack_own(format->type, results);
        const vu8 careful = (vu8)pack_whole(format->type, results);
        for (int i = 0; i < SIMD_BYTES; i++) {
            require(own[i] == careful[i] ||
                        same_float(value_of(format, own[i]), value_of(format, careful[i])),
                    "%s packs %a as %#x", format->name, ((vf)results[i / LANES])[i % LANES],
                    own[i]);
        }
    }
}

static void check_narrow_float(const narrow_float *format) {
    static const uint32_t nans[] = {0x7f800001, 0x7fc00000, 0x7fffffff, 0xff800001, 0xffffffff};
    for (uint32_t code = 0; code < 2 * sign_bit(format); code++) {
        const float loaded = load_one(format->type, code);
        require(same_float(loaded, value_of(format, code)), "%s loads %#x as %a", format->name,
                code, loaded);
    }
    check_rounding(format);
    if (is_f8(format->type)) {
        check_own_results(format);
    }
    const output_format output = output_format_of(format->type, 0);
    for (int i = 0; i < COUNT_OF(nans); i++) {
        require(isnan(value_of(format, store_one(&output, float_of_bits(nans[i])))),
                "%s loses the NaN %#x", format->name, nans[i]);
    }
}

static void require_integer(const output_format *format, float value) {
    const double shifted = (isnan(value) ? 0 : rint((double)value)) + format->zero_point;
    const int32_t expected = (int32_t)fmin(fmax(shifted, format->low), format->high);
    const uint32_t code = store_one(format, value);
    const int32_t stored = format->type == RB_S8 ? (int8_t)code : (int32_t)code;
    require(stored == expected, "type %d with zero point %d stores %a as %d, not %d", format->type,
            format->zero_point, value, stored, expected);
    require(load_one(format->type, code) == (float)expected, "type %d loads %d wrongly",
            format->type, expected);
}

/* Left to themselves, x86 and Arm convert NaN and large values differently. */
static void check_integer(const output_format *format) {
    static const float large[] = {32768, 65536,   0x1.000002p24F, 0x1.fffffep30F,
                                  3e9F,  0x1p31F, INFINITY,       NAN};
    for (int quarters = -1200; quarters <= 1200; quarters++) {
        require_integer(format, (float)quarters / 4);
    }
    for (int i = 0; i < COUNT_OF(large); i++) {
        require_integer(format, large[i]);
        require_integer(format, -large[i]);
    }
}

void check_conversions() {
    for (int i = 0; i < COUNT_OF(formats); i++) {
        check_narrow_float(&formats[i]);
    }
    for (rb_type type = RB_S32; type <= RB_U8; type++) {
        for (int zero_point = 0; zero_point <= 7; zero_point += 7) {
            output_format format = output_format_of(type, zero_point);
            check_integer(&format);
            output_clamp(&format, 3, 100);
            check_integer(&format);
        }
    }
}
