#include "driver_options.h"

#include "core/layout.h"
#include "core/lookup.h"

#include <inttypes.h>

const char *const driver_names[DRIVER_COUNT] = {"pool", "binary", "prelu"};

#define SPELLER(name)                                                                              \
    bool name(driver owner __attribute__((unused)), slice item, text_buffer *text, error *out)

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
    const char *const choices[] = {"FWD_D", "FWD_I", owner == DRIVER_POOL ? "BWD_D" : "BWD_DW"};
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
    return spell_type(owner, item.start != NULL ? item : first, text, out);
}

/* Whether a tag fits its problem's rank is known only later. */
static SPELLER(spell_tag) {
    static const char *const usual[] = {"any", "abx", "axb"};
    if (add_choice(item, usual, 3, text, out)) {
        return true;
    }
    const char *fault = "";
    for (int rank = 1; rank <= RB_MAX_RANK && fault != NULL; rank++) {
        layout unused;
        fault = layout_parse(item, rank, &unused);
    }
    text_format(text, "%.*s", SLICE_ARGS(item));
    return fault == NULL || fail(out, "'%.*s' %s", SLICE_ARGS(item), fault);
}

static SPELLER(spell_tags) {
    if (!spell_tag(owner, slice_cut(&item, ':'), text, out)) {
        return false;
    }
    text_add(text, ":");
    return spell_tag(owner, item.start != NULL ? item : slice_of("any"), text, out);
}

static SPELLER(spell_strides) {
    slice rest = item;
    for (int i = 0; i < 3 && item.length > 0; i++) {
        int64_t strides[RB_MAX_RANK];
        const slice part = slice_cut(&rest, ':');
        const int count = slice_to_axes(part, strides);
        if ((count == 0 && part.length > 0) || count > RB_MAX_RANK ||
            (rest.start == NULL) != (i == 2)) {
            return fail(out, "'%.*s' is not SRC0:SRC1:DST, each empty or such as 64x8x1",
                        SLICE_ARGS(item));
        }
        text_add(text, i > 0 ? ":" : "");
        text_add_axes(text, strides, count);
    }
    return true;
}

static SPELLER(spell_alg) {
    static const char *const pooling[] = {"max", "avg_np", "avg_p"};
    const uint64_t binary = NAME_RANGE(RB_ADD, RB_SELECT);
    const int alg = name_find(NAMES_ALG, item);
    if (owner == DRIVER_POOL) {
        const bool is_pooling = alg == RB_MAX || alg == RB_AVG || alg == RB_AVG_PAD;
        return add_choice(is_pooling ? slice_of(pooling[(alg == RB_AVG) + 2 * (alg == RB_AVG_PAD)])
                                     : item,
                          pooling, 3, text, out);
    }
    if (alg < 0 || !(binary & NAME_BIT(alg))) {
        return fail(out, "'%.*s' is not an algorithm here; %s", SLICE_ARGS(item),
                    name_suggest(NAMES_ALG, item, binary).text);
    }
    text_add(text, alg_name((rb_alg)alg));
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
    for (slice rest = item; item.length > 0 && rest.start != NULL;) {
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
    for (slice rest = item; item.length > 0 && rest.start != NULL;) {
        slice link = slice_cut_link(&rest);
        const slice name = slice_cut(&link, ':');
        const int alg = name_find(NAMES_ALG, name);
        if (alg < 0 || !(POST_OP_NAMES & NAME_BIT(alg))) {
            return fail(out, "'%.*s' is not a post-op that ridgebench has; %s", SLICE_ARGS(name),
                        name_suggest(NAMES_ALG, name, POST_OP_NAMES).text);
        }
        text_format(text, "%s%s", text->length > 0 ? "+" : "", alg_name((rb_alg)alg));
        while (link.start != NULL) {
            const slice part = slice_cut(&link, ':');
            if (link.start != NULL || !slice_is(part, "common") || !rb_alg_is_binary((rb_alg)alg)) {
                text_format(text, ":%.*s", (int)part.length, part.start);
            }
        }
    }
    return true;
}

const swept_option swept_options[SWEPT_COUNT] = {
    [SWEPT_DIR] = {"dir", {"FWD_D", NULL, "FWD_D"}, spell_dir},
    [SWEPT_DT] = {"dt", {"f32:f32", NULL, NULL}, spell_types},
    [SWEPT_SDT] = {"sdt", {NULL, "f32:f32", "f32:f32"}, spell_types},
    [SWEPT_DDT] = {"ddt", {NULL, "f32", NULL}, spell_type},
    [SWEPT_TAG] = {"tag", {"abx", NULL, NULL}, spell_tag},
    [SWEPT_STAG] = {"stag", {NULL, "abx:any", "abx:any"}, spell_tags},
    [SWEPT_DTAG] = {"dtag", {NULL, "any", NULL}, spell_tag},
    [SWEPT_STRIDES] = {"strides", {NULL, "", NULL}, spell_strides},
    [SWEPT_ALG] = {"alg", {"max", "add", NULL}, spell_alg},
    [SWEPT_MB] = {"mb", {"0", NULL, NULL}, spell_mb},
    [SWEPT_INPLACE] = {"inplace", {NULL, "false", NULL}, spell_flag},
    [SWEPT_SCALES] = {"attr-scales", {"", "", ""}, spell_scales},
    [SWEPT_POST_OPS] = {"attr-post-ops", {"", "", ""}, spell_post_ops},
};
