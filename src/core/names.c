#include "core/lookup.h"

#include "operator.h"

static const char *const dir_names[] = {"forward", "train", "backward"};
static const char *const type_names[RB_TYPE_COUNT] = {"f32", "f16", "bf16",    "s32",
                                                      "s8",  "u8",  "f8_e5m2", "f8_e4m3"};
static const char *const alg_names[RB_ALG_COUNT] = {
    "",    "avg",  "avg_pad",   "add",      "sub",      "mul",   "div",   "min",
    "max", "ge",   "gt",        "le",       "lt",       "eq",    "ne",    "select",
    "sum", "relu", "linear",    "clip",     "abs",      "round", "swish", "logistic",
    "exp", "tanh", "gelu_tanh", "gelu_erf", "hardswish"};
static const char *const arg_names[RB_ARG_COUNT] = {
    "src",   "src1",  "cond",  "dst",    "diff_dst", "diff_src", "diff_src1",
    "post0", "post1", "post2", "post3",  "post4",    "post5",    "post6",
    "post7", "post8", "post9", "post10", "post11"};

const char *op_name(rb_op op) {
    return operators[op]->name;
}

const char *alg_name(rb_alg alg) {
    return alg_names[alg];
}

const char *dir_name(rb_dir dir) {
    return dir_names[dir];
}

const char *type_name(rb_type type) {
    return type_names[type];
}

const char *arg_name(rb_arg arg) {
    return arg_names[arg];
}

static const struct {
    const char *word;
    name_kind kind;
    int value;
} synonyms[] = {
    {"pooling", NAMES_OP, RB_POOL},
    {"globalpool", NAMES_OP, RB_GLOBAL_POOL},
    {"global_pooling", NAMES_OP, RB_GLOBAL_POOL},
    {"global-pool", NAMES_OP, RB_GLOBAL_POOL},
    {"unary", NAMES_OP, RB_ELTWISE},
    {"activation", NAMES_OP, RB_ELTWISE},
    {"avg_np", NAMES_ALG, RB_AVG},
    {"average", NAMES_ALG, RB_AVG},
    {"mean", NAMES_ALG, RB_AVG},
    {"avg_exclude_padding", NAMES_ALG, RB_AVG},
    {"avg_p", NAMES_ALG, RB_AVG_PAD},
    {"avg_include_padding", NAMES_ALG, RB_AVG_PAD},
    {"maximum", NAMES_ALG, RB_MAX},
    {"minimum", NAMES_ALG, RB_MIN},
    {"subtract", NAMES_ALG, RB_SUB},
    {"multiply", NAMES_ALG, RB_MUL},
    {"divide", NAMES_ALG, RB_DIV},
    {"greater_equal", NAMES_ALG, RB_GE},
    {"greater", NAMES_ALG, RB_GT},
    {"less_equal", NAMES_ALG, RB_LE},
    {"less", NAMES_ALG, RB_LT},
    {"equal", NAMES_ALG, RB_EQ},
    {"not_equal", NAMES_ALG, RB_NE},
    {"where", NAMES_ALG, RB_SELECT},
    {"sigmoid", NAMES_ALG, RB_LOGISTIC},
    {"gelu", NAMES_ALG, RB_GELU_ERF},
    {"hard_swish", NAMES_ALG, RB_HARDSWISH},
    {"fwd", NAMES_DIR, RB_FORWARD},
    {"inference", NAMES_DIR, RB_FORWARD},
    {"fwd_i", NAMES_DIR, RB_FORWARD},
    {"training", NAMES_DIR, RB_TRAIN},
    {"fwd_d", NAMES_DIR, RB_TRAIN},
    {"bwd", NAMES_DIR, RB_BACKWARD},
    {"bwd_d", NAMES_DIR, RB_BACKWARD},
    {"bwd_dw", NAMES_DIR, RB_BACKWARD},
    {"float32", NAMES_TYPE, RB_F32},
    {"fp32", NAMES_TYPE, RB_F32},
    {"float", NAMES_TYPE, RB_F32},
    {"float16", NAMES_TYPE, RB_F16},
    {"fp16", NAMES_TYPE, RB_F16},
    {"half", NAMES_TYPE, RB_F16},
    {"bfloat16", NAMES_TYPE, RB_BF16},
    {"int32", NAMES_TYPE, RB_S32},
    {"i32", NAMES_TYPE, RB_S32},
    {"int8", NAMES_TYPE, RB_S8},
    {"i8", NAMES_TYPE, RB_S8},
    {"uint8", NAMES_TYPE, RB_U8},
    {"e5m2", NAMES_TYPE, RB_F8_E5M2},
    {"fp8_e5m2", NAMES_TYPE, RB_F8_E5M2},
    {"float8_e5m2", NAMES_TYPE, RB_F8_E5M2},
    {"e4m3", NAMES_TYPE, RB_F8_E4M3},
    {"fp8_e4m3", NAMES_TYPE, RB_F8_E4M3},
    {"float8_e4m3", NAMES_TYPE, RB_F8_E4M3},
    {"float8_e4m3fn", NAMES_TYPE, RB_F8_E4M3},
    {"src0", NAMES_ARG, RB_SRC},
};

static const int name_counts[] = {RB_OP_COUNT, RB_ALG_COUNT, RB_BACKWARD + 1, RB_TYPE_COUNT,
                                  RB_ARG_COUNT};

static const char *name_of(name_kind kind, int value) {
    static const char *const *const tables[] = {nullptr, alg_names, dir_names, type_names,
                                                arg_names};
    return kind == NAMES_OP ? op_name((rb_op)value) : tables[kind][value];
}

int name_find(name_kind kind, slice word) {
    if (kind == NAMES_ALG) {
        (void)(slice_drop_prefix(&word, "pooling_") || slice_drop_prefix(&word, "binary_") ||
               slice_drop_prefix(&word, "eltwise_"));
    }
    for (int value = 0; value < name_counts[kind] && word.length > 0; value++) {
        if (slice_is(word, name_of(kind, value))) {
            return value;
        }
    }
    for (size_t i = 0; i < sizeof synonyms / sizeof *synonyms; i++) {
        if (synonyms[i].kind == kind && slice_is(word, synonyms[i].word)) {
            return synonyms[i].value;
        }
    }
    return -1;
}

suggestion name_suggest(name_kind kind, slice word, uint64_t allowed) {
    const char *choices[64];
    size_t count = 0;
    for (int value = 0; value < name_counts[kind]; value++) {
        if (allowed & NAME_BIT(value)) {
            choices[count++] = name_of(kind, value);
        }
    }
    /* A short name is one edit from many others, so a guess would mislead. */
    char typed[96];
    snprintf(typed, sizeof typed, "%.*s", SLICE_ARGS(word));
    return suggest(word.length > 3 ? typed : "", choices, count);
}
