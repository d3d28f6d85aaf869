/* What the map engine's loops take. A run is a stretch of contiguous output, over which every input
 * is one of a few simple sequences. */
#ifndef KERNELS_MAP_RUN_H
#define KERNELS_MAP_RUN_H

#include "common/output.h"

#include <ridgebench/problem.h>

enum {
    BLOCK_VECTORS = 8,  /* the most vectors that a loop takes at once */
    MAP_BLOCK = 256,    /* and the most elements */
    HALF_BLOCK = 128,   /* more are taken only of bytes */
    SHORTEST_STAIR = 3, /* one vector of values then covers two of elements */
    TREAD_BYTES = 2 * WIDEST_VECTOR,
    MAP_MAX_INPUTS = RB_MAX_POST_OPS + 4,
    MAP_MAX_STEPS = RB_MAX_POST_OPS + 6,
    NO_INPUT = -1
};

/* Steps are rb_alg's binary and element-wise algorithms, and these. v is the running value and x
 * the step's input. RB_SELECT takes v where the held value is not zero, and x elsewhere. */
enum {
    STEP_LOAD = RB_ALG_COUNT,   /* x */
    STEP_HOLD,                  /* v, holding x */
    STEP_PRELU,                 /* v < 0 ? v * x : v */
    STEP_PRELU_GRADIENT,        /* held > 0 ? v : v * x */
    STEP_TIMES_UNLESS_POSITIVE, /* x > 0 ? 0 : v * x */
    STEP_DIVIDE,                /* v / alpha */
    STEP_AND,                   /* of the stored bits */
    STEP_LOOK_UP                /* the run's table at the stored byte */
};

/* The chain's instructions are the steps, and these. */
enum {
    CHAIN_CLAMP = STEP_LOOK_UP + 1, /* within [alpha, beta]; NaN stays */
    CHAIN_ZERO_NANS,
    CHAIN_PACK_8, /* stores the low bits of each lane, whose others are zero */
    CHAIN_PACK_16,
    CHAIN_STORE /* For 8-bit integers it stores v * alpha, and v is not NaN. */
};

/* The chain reads an input as stored elements of a type, or as one of these. */
enum { READ_PATTERN = RB_TYPE_COUNT, READ_STAIRS, READINGS };

/* `reading` is the type for CHAIN_STORE, and 0 for the others that take no input. */
#define CHAIN_CODE(alg, reading) ((int)(alg) * READINGS + (int)(reading))

static inline bool is_function(int alg) {
    return alg >= RB_RELU && alg < RB_ALG_COUNT;
}

static inline bool is_transcendental(int alg) {
    return alg >= RB_SWISH && alg <= RB_GELU_ERF;
}

static inline bool is_comparison(int alg) {
    return alg >= RB_GE && alg <= RB_NE;
}

static inline bool uses_held(int alg) {
    return alg == RB_SELECT || alg == STEP_PRELU_GRADIENT;
}

#define LOOP_KEY(type, alg) ((int)(alg) * RB_TYPE_COUNT + (int)(type))

typedef struct {
    int alg;
    int input;
    float alpha;
    float beta;
} map_step;

/* The real value of x is (x - zero_point) * scale + bias. */
typedef struct {
    double zero_point;
    float scale;
    float bias;
} map_scaling;

static inline bool is_scaled(const map_scaling *scaling) {
    return scaling->zero_point != 0 || scaling->scale != 1 || scaling->bias != 0;
}

typedef enum {
    /* Stored elements, one after another. */
    CURSOR_LINEAR,
    /* Values that repeat with a period of at least a block; a block more than one period is there
     * to read. They are real f32 values for the loops that work in those, and else stored ones. */
    CURSOR_PATTERN,
    /* Values, real or stored in the same way, each of which holds for `period` elements. If they
     * are under 32 bits wide, that is at least MAP_BLOCK bytes.
     *
     * A stair of at least HALF_BLOCK may repeat a few values in turn, as a block of channels does.
     * It then has a tread: TREAD_BYTES of those repeats, whose two halves are the same. */
    CURSOR_STAIRS
} cursor_kind;

typedef struct {
    cursor_kind kind;
    rb_type type;
    const char *data;
    int64_t period;
    int64_t phase;
    const int32_t *stair_of; /* i / period, for periods under HALF_BLOCK */
    bool has_treads;
} map_cursor;

static inline map_cursor linear_cursor(rb_type type, const char *data) {
    return (map_cursor){CURSOR_LINEAR, type, data, .period = INT64_MAX};
}

/* The real value of x is (x - zero_point) * scale + shift. */
typedef struct {
    bool subtracts; /* the zero point */
    bool scales;    /* and shifts */
    float zero_point;
    float scale;
    float shift;
} chain_input;

/* A comparison gives the bits of its step's alpha if it is false, and else those of beta. */
typedef struct {
    int code;
    map_step step;
    chain_input input;
} chain_instruction;

typedef struct {
    /* Each has one byte of the f32 that the first steps make of the first input, itself a byte.
     * STEP_LOOK_UP stands for those steps, which only the widest vectors gain from. */
    alignas(CACHE_LINE) uint8_t tables[4][256];
    chain_instruction code[MAP_MAX_STEPS + 2];
    int length;
} map_chain_code;

/* The part of a run that is the same for a whole problem. The first step loads the first
 * input, and each other input serves one step, in the same order. */
typedef struct {
    map_chain_code chain;
    map_step steps[MAP_MAX_STEPS];
    map_scaling scalings[MAP_MAX_INPUTS];
    int step_count;
    int input_count;
    output_format output;
    bool prefetches;
    bool stores_terms;      /* a fused loop on floats writes them as it does its output */
    bool has_integer_terms; /* s32, rather than f32 */
} map_program;

/* A program in the form that native.h describes. */
typedef struct {
    rb_type type;
    int alg;
    int inputs[3];
    bool clamps;
    int32_t codes[2]; /* stored: the clamp's bounds, or a comparison's false and true */
    int32_t largest;  /* of a float: the last code before the NaNs */
} map_native;

typedef struct map_run {
    const map_program *program;
    const map_native *native;
    map_cursor *cursors; /* the loop may move them */
    char *output;
    int64_t count;
    bool streams; /* the output is then aligned to a cache line */
    const uint8_t *table;
    /* If not null, STEP_PRELU_GRADIENT also writes held > 0 ? 0 : v * held here, in whole blocks.
     */
    char *terms;
} map_run;

/* Turns stored elements into real f32 values, whose NaNs have no payload. Reads and writes up to a
 * vector past the ends. */
typedef struct map_conversion {
    rb_type type;
    const map_scaling *scaling;
    const char *from;
    float *to;
    int64_t count;
} map_conversion;

#endif
