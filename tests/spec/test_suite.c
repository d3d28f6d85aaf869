#include "../core/support.h"

#include "spec/suite.h"

#include <core/text.h>
#include <math.h>
#include <stdlib.h>

/* The ids, each followed by a space; or the error. */
static short_text outcome_of(const char *text, size_t length) {
    short_text result;
    text_buffer ids = text_begin(result.text);
    error cause = {""};
    suite *loaded = suite_parse("s.yaml", text, length, &cause);
    text_add(&ids, cause.text);
    for (int64_t index = 0; loaded != nullptr && index < suite_size(loaded); index++) {
        suite_entry entry;
        suite_get(loaded, index, &entry);
        text_format(&ids, "%s ", entry.id);
    }
    suite_free(loaded);
    return result;
}

static short_text outcome(const char *text) {
    return outcome_of(text, strlen(text));
}

#define POOL "problems: [{op: pool, shape: 1x2x8x8, "
#define ADD "problems: [{op: binary, shape: 2x3, "

static void a_list_is_one_value_or_a_sweep(void **) {
    static const char *const cases[][2] = {
        {POOL "kernel: [3, 2]}]", "pool/max/1x2x8x8/kernel=3x2 "},
        {POOL "kernel: [2x2, 3 X 3]}]", "pool/max/1x2x8x8/kernel=2 pool/max/1x2x8x8/kernel=3 "},
        {POOL "kernel: [[2, 1], ['3', \"3\"]]}]",
         "pool/max/1x2x8x8/kernel=2x1 pool/max/1x2x8x8/kernel=3 "},
        {POOL "kernel: 3, pad: [0x3, valid]}]",
         "pool/max/1x2x8x8/kernel=3/pad=0x3 pool/max/1x2x8x8/kernel=3 "},
        {ADD "post_ops: [relu, abs]}]", "binary/add/2x3/post_ops=relu+abs "},
        {ADD "post_ops: [[], [relu, abs]]}]", "binary/add/2x3 binary/add/2x3/post_ops=relu+abs "},
        {ADD "clamp: [[0, 6], [-.inf, 1]]}]",
         "binary/add/2x3/clamp=0:6 binary/add/2x3/clamp=-inf:1 "},
        {ADD "quant: {src: {scale: [1, 2]}}}]", "binary/add/2x3 binary/add/2x3/quant=src:2 "},
        {ADD "batch: [9, {from: 1, to: 6, step: 4}]}]",
         "binary/add/9x3 binary/add/1x3 binary/add/5x3 "},
        {ADD "channels: [4, 5], alg: [min, MAX]}]",
         "binary/min/2x4 binary/min/2x5 binary/max/2x4 binary/max/2x5 "},
        {ADD "layout: [nchw, nhwc], dtype: [f32, fp32]}]", "binary/add/2x3 "},
        {"problems: [prelu/2x3, prelu/2x3]", "prelu/2x3 prelu/2x3 "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(outcome(cases[i][0]).text, cases[i][1]);
    }
}

static void defaults_reach_only_where_they_apply(void **) {
    assert_string_equal(outcome("defaults: {shape: 1x2x4, kernel: [[2], [3]], post_ops: relu}\n"
                                "problems: [{op: pool, dir: backward, kernel: 4}, {op: prelu}]\n"
                                "---\n"
                                "problems: [{op: prelu, shape: 5}]\n"
                                "---\n")
                            .text,
                        "pool/max/1x2x4/dir=backward/kernel=4 prelu/1x2x4/post_ops=relu prelu/5 ");
}

static void own_keys_win_over_merged_ones_and_earlier_over_later(void **) {
    assert_string_equal(outcome("problems:\n"
                                "- &a {op: prelu, shape: 1, dtype: s8}\n"
                                "- &b {op: prelu, shape: 2, dtype: u8}\n"
                                "- {shape: 3, <<: [*b, *a]}\n")
                            .text,
                        "prelu/1/dtype=s8 prelu/2/dtype=u8 prelu/3/dtype=u8 ");
}

static void files_as_people_save_them(void **) {
    static const char clean[] = "problems:\n- op: prelu\n  shape: 2x3\n  inplace: true\n";
    static const char *const forms[] = {
        "\xef\xbb\xbfproblems:\r\n- op: PReLU\r\n  shape: 2 \xc3\x97 3\r\n  inplace: Yes\r\n",
        "{\"problems\":[{\"op\":\"prelu\",\"shape\":[2.0,\"3\"],\"inplace\":true}]}",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        assert_string_equal(outcome(forms[i]).text, "prelu/2x3/inplace=true ");
    }
    char utf16[2 * sizeof clean] = "\xff\xfe";
    for (size_t i = 0; clean[i] != '\0'; i++) {
        utf16[2 + 2 * i] = clean[i];
    }
    assert_string_equal(outcome_of(utf16, sizeof utf16).text, "prelu/2x3/inplace=true ");
}

static short_text first_name(const char *text, size_t length) {
    short_text result;
    error cause = {""};
    suite *loaded = suite_parse("s.json", text, length, &cause);
    suite_entry entry = {.name = cause.text};
    if (loaded != nullptr) {
        suite_get(loaded, 0, &entry);
    }
    snprintf(result.text, sizeof result.text, "%s", entry.name);
    suite_free(loaded);
    return result;
}

#define NAMED(name) "{\"problems\": [{\"name\": " name ", \"op\": \"prelu\", \"shape\": 2}]}"

static void names_as_json_writes_them(void **) {
    static const char *const cases[][2] = {
        {NAMED("\"\\ud83d\\ude00\\u00e9\\\"\\uD83D\\uDE80\""),
         "\xf0\x9f\x98\x80\xc3\xa9\"\xf0\x9f\x9a\x80"},
        {NAMED("\"\\\\ud83d\\\\ude00\""), "\\ud83d\\ude00"},
        {NAMED("'\\ud83d\\ude00'"), "\\ud83d\\ude00"},
        {NAMED("null"), ""},
        {NAMED("\"null\""), "null"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const size_t length = strlen(cases[i][0]);
        assert_string_equal(first_name(cases[i][0], length).text, cases[i][1]);
        for (size_t low_byte = 0; low_byte < 2; low_byte++) {
            char utf16[256] = {};
            memcpy(utf16, low_byte ? "\xfe\xff" : "\xff\xfe", 3);
            for (size_t at = 0; at < length; at++) {
                utf16[2 + 2 * at + low_byte] = cases[i][0][at];
            }
            assert_string_equal(first_name(utf16, 2 + 2 * length).text, cases[i][1]);
        }
    }
    assert_holds(outcome(NAMED("\"\\ud83d\"")).text, "invalid Unicode character");
    assert_holds(outcome(NAMED("\"\\ud83d\\ude00\", \"x\": 1")).text, "s.yaml:1:40: unknown key");
}

static void null_is_a_key_left_out(void **) {
    assert_string_equal(
        outcome("defaults: {dtype: s8, post_ops: relu, batch: null}\n"
                "problems: [{op: prelu, shape: 2, kernel: null, dtype: ~, rtol: null,\n"
                "  post_ops: Null, data: null, quant: {src: {scale: null}}}]\n")
            .text,
        "prelu/2 ");
    assert_holds(outcome("problems: [{op: prelu, shape: null}]").text, "shape: is missing");
}

static void errors_give_line_column_and_advice(void **) {
    static const char *const cases[][2] = {
        {"// mine\n{\n\"problems\": []}", "a comment starts with #"},
        {"problems:\n- op: pool\n  kernal: 3\n",
         "s.yaml:3:3: unknown key 'kernal'; did you mean 'kernel'?"},
        {"problems:\n- op: prelu\n  shape: 4\n  op: pool\n",
         "s.yaml:4:3: duplicate key 'op', first given on line 2"},
        {"problems:\n- op: prelu\n  shape: 4\n  kernel: 3\n",
         "s.yaml:4:3: kernel: does not apply to prelu"},
        {"problems:\n- op: prelu\n  shape: 4\n  dtype: [s8, flaot32]\n",
         "s.yaml:4:15: dtype: 'flaot32' is not a type"},
        {"problems:\n- op: prelu\n", "s.yaml:2:3: shape: is missing"},
        {"problems:\n- op: prelu\n  shape:\n", "shape: has no value"},
        {"problems:\n- op: prelu\n\tshape: 4\n", "indent with spaces"},
        {"problems:\n- name: caf\xe9\n", "save the file as UTF-8"},
        {"problems:\n- name: \"a\\0b\"\n", "NUL"},
        {"problems:\n- op:\xc2\xa0prelu\n  shape: 4\n", "no-break space"},
        {"problem: []", "did you mean 'problems'?"},
        {"# nothing\n", "s.yaml: is empty"},
        {"problems: [{op:prelu}]", "space after the colon"},
        {"defaults: {alg: avg}\n" ADD "}]", "s.yaml:1:17: alg: 'avg'"},
        {ADD "quant: {src: {scale: 0,5}}}]", "write decimals with a point"},
        {ADD "dtype: []}]", "is an empty list"},
        {ADD "clamp: [0, 1, 6]}]", "[[0, 6], [0, 1]] for a sweep"},
        {ADD "batch: {from: 5, to: 1}}]", "no smaller"},
        {ADD "rtol: 0.1}]", "only to values under expect"},
        {ADD "data: {src: [1, 2]}}]", "has 2 values, but the tensor is 2x3"},
        {ADD "data: {src: 200}, dtype: [u8, s8]}]", "200, which s8 cannot hold"},
        {ADD "data: {src: 1e6}, dtype: f16}]", "f16 cannot hold"},
        {ADD "data: {cond: 1}}]", "no such input"},
        {ADD "expect: {diff_src: 1}}]", "no such output"},
        {ADD "data: {src: missing.npy}}]", "missing.npy: cannot read it"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_holds(outcome(cases[i][0]).text, cases[i][1]);
    }
}

static void each_problem_gets_the_values_of_its_own_tensors(void **) {
    static const char text[] =
        "problems: [{op: global_pool, shape: 1x1x3, dir: [forward, backward], atol: 0.5,"
        " data: {src: [.nan, -inf, '2'], diff_dst: 3}, expect: {diff_src: 1}}]";
    error cause;
    suite *loaded = suite_parse("s.yaml", text, strlen(text), &cause);
    suite_entry entry;
    assert_non_null(loaded);
    for (int backward = 0; backward < 2; backward++) {
        suite_get(loaded, backward, &entry);
        const double *src = entry.data[RB_SRC].values;
        assert_true(isnan(src[0]) && src[1] == -INFINITY && src[2] == 2 && entry.atol == 0.5);
        assert_int_equal(entry.data[RB_DIFF_DST].count, backward);
        assert_int_equal(entry.expect[RB_DIFF_SRC].count, backward);
    }
    suite_free(loaded);
}

static void limits_refuse_input_before_it_is_expanded(void **) {
    char storage[PROBLEM_TEXT_SIZE];
    text_buffer text = text_begin(storage);
    text_add(&text, "- &a0 [x, x]\n");
    for (int level = 1; level < 40; level++) {
        text_format(&text, "- &a%d [*a%d, *a%d]\n", level, level - 1, level - 1);
    }
    assert_holds(outcome(storage).text, "too large with its aliases expanded");

    text = text_begin(storage);
    text_add(&text, "- &a0 [x]\n");
    for (int level = 1; level < 70; level++) {
        text_format(&text, "- &a%d [*a%d]\n", level, level - 1);
    }
    assert_holds(outcome(storage).text, "nested too deeply");

    static char brackets[200000];
    memset(brackets, '[', sizeof brackets);
    assert_holds(outcome_of(brackets, sizeof brackets).text, "nested too deeply");
    assert_holds(outcome("problems: &a [*a]").text, "a cycle");
    assert_holds(outcome("problems: [&a {<<: *a}]").text, "a cycle");
    assert_holds(outcome(ADD "batch: {from: 1, to: 1e18}}]").text, "too many problems");
    assert_holds(outcome(ADD "batch: &r {from: 1, to: 9999}, channels: *r}]").text,
                 "too many problems");
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_is_one_value_or_a_sweep),
        cmocka_unit_test(defaults_reach_only_where_they_apply),
        cmocka_unit_test(own_keys_win_over_merged_ones_and_earlier_over_later),
        cmocka_unit_test(files_as_people_save_them),
        cmocka_unit_test(names_as_json_writes_them),
        cmocka_unit_test(null_is_a_key_left_out),
        cmocka_unit_test(errors_give_line_column_and_advice),
        cmocka_unit_test(each_problem_gets_the_values_of_its_own_tensors),
        cmocka_unit_test(limits_refuse_input_before_it_is_expanded),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
