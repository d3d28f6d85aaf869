#include "core/names.h"

static const char *const op_names[RB_OP_COUNT] = {"pool", "global_pool", "binary", "prelu"};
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
    return op_names[op];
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
