#include "driver_options.h"

#include "core/layout.h"
#include "core/lookup.h"
#include "core/types.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define SPELLER(name)                                                                              \
    bool name([[maybe_unused]] const driver *owner, slice item, text_buffer *text,                 \
              [[maybe_unused]] error *out)

static bool add_choice(slice item, const char *const choices[], size_t count, text_buffer *text,
                       error *out) {
    for (size_t i = 0; i < count; i++) {
        if (slice_is(item, choices[i])) {
            text_add(text, choices[i]);
            return true;
        }
    }
    return fail(out, "'%.*s' is not a value here; %s", SLICE_ARGS(item),
                suggest("", choices, count).text);
}

static SPELLER(spell_dir) {
    const char *const choices[] = {"FWD_D", "FWD_I", owner->backward};
    return add_choice(item, choices, 3, text, out);
}

bool is_foreign_type(slice name) {
    static const char *const foreign[] = {"f64", "s64", "s4", "u4", "f4_e2m1", "f4_e3m0", "e8m0"};
    bool found = false;
    for (size_t i = 0; i < sizeof foreign / sizeof *foreign; i++) {
        found |= slice_is(name, foreign[i]);
    }
    return found;
}

static SPELLER(spell_type) {
    const int type = name_find(NAMES_TYPE, item);
    if (type >= 0) {
        text_add(text, type_name((rb_type)type));
    } else if (is_foreign_type(item)) {
        text_format(text, "%.*s", SLICE_ARGS(item));
    } else {
        return fail(out, "'%.*s' is not a type; %s", SLICE_ARGS(item),
                    name_suggest(NAMES_TYPE, item, ALL_NAMES).text);
    }
    return true;
}

static SPELLER(spell_types) {
    const slice first = slice_cut(&item, ':');
    if (!spell_type(owner, first, text, out)) {
        return false;
    }
    text_add(text, ":");
    return spell_type(owner, item.start != nullptr ? item : first, text, out);
}

/* Whether a tag fits its problem's rank is known only later. */
static SPELLER(spell_tag) {
    static const char *const usual[] = {"any", "abx", "axb"};
    if (add_choice(item, usual, 3, text, out)) {
        return true;
    }
    const char *fault = "";
    for (int rank = 1; rank <= RB_MAX_RANK && fault != nullptr; rank++) {
        layout unused;
        fault = layout_parse(item, rank, &unused);
    }
    text_format(text, "%.*s", SLICE_ARGS(item));
    return fault == nullptr || fail(out, "'%.*s' %s", SLICE_ARGS(item), fault);
}

static SPELLER(spell_tags) {
    if (!spell_tag(owner, slice_cut(&item, ':'), text, out)) {
        return false;
    }
    text_add(text, ":");
    return spell_tag(owner, item.start != nullptr ? item : slice_of("any"), text, out);
}

static SPELLER(spell_strides) {
    slice rest = item;
    for (int i = 0; i < 3 && item.length > 0; i++) {
        int64_t strides[RB_MAX_RANK];
        const slice part = slice_cut(&rest, ':');
        const int count = slice_to_axes(part, strides);
        if ((count == 0 && part.length > 0) || count > RB_MAX_RANK ||
            (rest.start == nullptr) != (i == 2)) {
            return fail(out, "'%.*s' is not SRC0:SRC1:DST, each empty or such as 64x8x1",
                        SLICE_ARGS(item));
        }
        text_add(text, i > 0 ? ":" : "");
        text_add_axes(text, strides, count);
    }
    return true;
}

/* oneDNN's other functions. `_dst` changes only the backward pass, and `_v2` only that and NaN. */
static const struct {
    const char *name;
    int forward;
} other_functions[] = {{"clip_v2", RB_CLIP},  {"clip_v2_dst", RB_CLIP},
                       {"exp_dst", RB_EXP},   {"logistic_dst", RB_LOGISTIC},
                       {"relu_dst", RB_RELU}, {"tanh_dst", RB_TANH},
                       {"elu", -1},           {"elu_dst", -1},
                       {"hardsigmoid", -1},   {"log", -1},
                       {"mish", -1},          {"pow", -1},
                       {"soft_relu", -1},     {"srelu", -1},
                       {"sqrt", -1},          {"sqrt_dst", -1},
                       {"square", -1}};
enum { OTHER_FUNCTION_COUNT = sizeof other_functions / sizeof *other_functions };

int forward_alg(const char *spelled) {
    for (size_t i = 0; i < OTHER_FUNCTION_COUNT; i++) {
        if (strcmp(spelled, other_functions[i].name) == 0) {
            return other_functions[i].forward;
        }
    }
    return name_find(NAMES_ALG, slice_of(spelled));
}

/* `eltwise_exp_use_dst_for_bwd` is the long form of `exp_dst`. Null if it is none of them. */
static const char *find_other_function(slice word) {
    slice_drop_prefix(&word, "eltwise_");
    for (size_t i = 0; i < OTHER_FUNCTION_COUNT; i++) {
        const char *name = other_functions[i].name;
        char long_form[64];
        snprintf(long_form, sizeof long_form, "%.*s_use_dst_for_bwd", (int)strlen(name) - 4, name);
        if (slice_is(word, name) ||
            (strstr(name, "_dst") != nullptr && slice_is(word, long_form))) {
            return name;
        }
    }
    return nullptr;
}

const char *benchdnn_alg_name(rb_alg alg) {
    return alg == RB_AVG ? "avg_np" : alg == RB_AVG_PAD ? "avg_p" : alg_name(alg);
}

static SPELLER(spell_alg) {
    const uint64_t algs = op_range_of(owner->op).algs;
    const int alg = name_find(NAMES_ALG, item);
    const char *other = algs == FUNCTION_NAMES ? find_other_function(item) : nullptr;
    if (other == nullptr && (alg < 0 || !(algs & NAME_BIT(alg)))) {
        return fail(out, "'%.*s' is not an algorithm here; %s", SLICE_ARGS(item),
                    name_suggest(NAMES_ALG, item, algs).text);
    }
    text_add(text, other != nullptr ? other : benchdnn_alg_name((rb_alg)alg));
    return true;
}

static SPELLER(spell_real) {
    double number = 0;
    if (!slice_to_real(item, &number) || isnan(number) || !type_can_take(RB_F32, number)) {
        return fail(out, "'%.*s' is not a number in f32's range, such as 0.25", SLICE_ARGS(item));
    }
    text_add_real(text, type_round(RB_F32, number), RB_F32);
    return true;
}

/* For an option that only ever leads to a skip. */
static SPELLER(spell_as_given) {
    text_format(text, "%.*s", SLICE_ARGS(item));
    return true;
}

static SPELLER(spell_mb) {
    int64_t batch = 0;
    if (!slice_to_whole(item, &batch) || batch < 0 || batch > MAX_TENSOR_ELEMENTS) {
        return fail(out, "'%.*s' is not a whole number from 0 to 2^48", SLICE_ARGS(item));
    }
    text_add_axes(text, &batch, 1);
    return true;
}

static SPELLER(spell_flag) {
    bool flag = false;
    if (!slice_to_flag(item, &flag)) {
        return fail(out, "'%.*s' is neither true nor false", SLICE_ARGS(item));
    }
    text_add(text, flag ? "true" : "false");
    return true;
}

static SPELLER(spell_scales) {
    for (slice rest = item; item.length > 0 && rest.start != nullptr;) {
        slice link = slice_cut_link(&rest);
        const int arg = name_find(NAMES_ARG, slice_cut(&link, ':'));
        double scale = 0;
        if (arg < 0 || !slice_is(slice_cut(&link, ':'), "common") || !slice_to_real(link, &scale)) {
            return fail(out,
                        "'%.*s' is not one common scale for each tensor; write it as "
                        "src:common:0.5+src1:common:0.25",
                        SLICE_ARGS(item));
        }
        text_format(text, "%s%s:common:%.*s", text->length > 0 ? "+" : "", arg_name((rb_arg)arg),
                    (int)link.length, link.start);
    }
    return true;
}

/* The core reads the rest of each post-op, once it knows the problem. */
static SPELLER(spell_post_ops) {
    for (slice rest = item; item.length > 0 && rest.start != nullptr;) {
        slice link = slice_cut_link(&rest);
        const slice name = slice_cut(&link, ':');
        const int alg = name_find(NAMES_ALG, name);
        if (alg < 0 || !(POST_OP_NAMES & NAME_BIT(alg))) {
            return fail(out, "'%.*s' is not a post-op that ridgebench has; %s", SLICE_ARGS(name),
                        name_suggest(NAMES_ALG, name, POST_OP_NAMES).text);
        }
        text_format(text, "%s%s", text->length > 0 ? "+" : "", alg_name((rb_alg)alg));
        while (link.start != nullptr) {
            const slice part = slice_cut(&link, ':');
            if (link.start != nullptr || !slice_is(part, "common") ||
                !rb_alg_is_binary((rb_alg)alg)) {
                text_format(text, ":%.*s", (int)part.length, part.start);
            }
        }
    }
    return true;
}

const swept_option swept_options[SWEPT_COUNT] = {
    [SWEPT_DIR] = {"dir", spell_dir},
    [SWEPT_DT] = {"dt", spell_type},
    [SWEPT_DT_PAIR] = {"dt", spell_types},
    [SWEPT_SDT] = {"sdt", spell_types},
    [SWEPT_DDT] = {"ddt", spell_type},
    [SWEPT_TAG] = {"tag", spell_tag},
    [SWEPT_STAG] = {"stag", spell_tags},
    [SWEPT_DTAG] = {"dtag", spell_tag},
    [SWEPT_STRIDES] = {"strides", spell_strides},
    [SWEPT_ALG] = {"alg", spell_alg},
    [SWEPT_ALPHA] = {"alpha", spell_real},
    [SWEPT_BETA] = {"beta", spell_real},
    [SWEPT_MB] = {"mb", spell_mb},
    [SWEPT_INPLACE] = {"inplace", spell_flag},
    [SWEPT_SCALES] = {"attr-scales", spell_scales},
    [SWEPT_POST_OPS] = {"attr-post-ops", spell_post_ops},
    [SWEPT_DROPOUT] = {"attr-dropout", spell_as_given},
};
