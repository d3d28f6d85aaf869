/* The map engine: a chain of element-wise steps over broadcast inputs of any type and layout. It is
 * the whole of binary, PReLU and eltwise, and the last step of pooling with post-ops or conversion.
 *
 * To plan one: map_begin, a step for each input, map_post_ops if they apply, and map_end. */
#ifndef KERNELS_MAP_H
#define KERNELS_MAP_H

#include "common/space.h"
#include "map/route.h"
#include "map/run.h"

enum { MAP_TILE_BYTES = 8192 }; /* gathered or scattered at once */

/* How an operand reaches the loop. */
typedef enum {
    FEED_DIRECT,  /* straight from or to the tensor */
    FEED_TILE,    /* the caller of map_range holds it, dense */
    FEED_STAGED,  /* through a gathered or scattered tile */
    FEED_PATTERN, /* gathered once for all of its repeats */
    FEED_STAIRS   /* gathered once for each row that it is constant along, or repeats in */
} map_feed;

typedef struct {
    rb_type type;
    int size; /* of an element */
    rb_tensor tensor;
    void *const *buffer;
    view where;
    int64_t span; /* of the tensor, in elements */

    map_feed feed;
    map_route route; /* for stairs, without the constant dimension */
    bool is_real;    /* reaches the loop as real values in f32 */
    bool converts;   /* to those, once it is gathered */
    int64_t segment; /* a run does not cross a multiple of this; not for stairs */
    int64_t length;  /* the most elements gathered at once */
    int64_t period;  /* of the pattern, or the length of a stair */
    int64_t stairs;  /* in the whole space */
    int64_t tread;   /* the elements gathered for each of them: 1, unless they have treads */
    double cycles;   /* that the feed adds to each element, roughly */
    const int32_t *stair_of;
    size_t stored_scratch;
    size_t real_scratch;
} map_operand;

typedef struct {
    void *values; /* Null if no mask is needed */
    map_operand mask;
    map_native masking; /* of the first input, by a cursor that follows the last input's */
    int64_t period;     /* if not 0, each begins with `clear` elements that hold no padding */
    int64_t clear;
} map_padding;

/* The results for every value of the one input that varies, a byte. */
typedef struct {
    int64_t segment; /* for which a table holds; 0 if the map has none */
    int input;
    map_native looking;
    const char *every_byte;
    size_t scratch;
    const uint8_t *fixed; /* made in planning, if there is no other input */
} map_table;

typedef enum { ENGINE_CHAIN, ENGINE_FUSED, ENGINE_NATIVE, ENGINE_EXACT } map_engine;

typedef struct {
    map_program program;
    kernel *owner;
    space order;
    void (*loop)(const map_run *run);
    map_engine engine;
    bool copies; /* stored values, unchanged */
    bool streams;
    bool is_flat;     /* small, and needs no walk */
    bool gives_terms; /* to the tile; map_end clears this if its loop cannot */
    int tile_element_size;
    map_native native;
    size_t walk_scratch;
    map_table table;
    map_operand inputs[MAP_MAX_INPUTS];
    map_operand output;
    map_padding padding;
    void *results; /* the buffer of an output that only another map reads */
} map_plan;

/* Whether the loop works on real values in f32. */
static inline bool takes_reals(const map_plan *plan) {
    return plan->engine == ENGINE_CHAIN || plan->engine == ENGINE_FUSED;
}

/* Whether the problem's results are exact integers: no float operand, scale or post-op. */
bool is_integer_problem(const rb_problem *problem);

/* How the tensor is stored: under the problem's clamp, and before that a last plain relu. */
output_format problem_output_format(const rb_problem *problem, const rb_tensor *tensor,
                                    bool ends_in_relu);

/* `is_exact` computes in doubles, and allows only unscaled integer inputs, abs, clip and
 * STEP_DIVIDE. */
map_plan *map_begin(kernel *k, const space *order, bool is_exact);
/* A step whose input is a tensor's real values. */
void map_input(map_plan *plan, int alg, const rb_tensor *tensor, void *const *buffer);
/* The same, for one of the problem's own tensors. */
void map_argument(map_plan *plan, int alg, rb_arg arg);
/* Loads from the tile that map_range is given. */
void map_tile_input(map_plan *plan, rb_type type, map_scaling scaling);
void map_function(map_plan *plan, int alg, float alpha, float beta);
void map_post_ops(map_plan *plan);
/* Sets the output, applying its scale and zero point and the problem's clamp. It is written to the
 * tile if `buffer` is null. False if any step since map_begin failed. */
bool map_end(map_plan *plan, const rb_tensor *tensor, void *const *buffer);

/* Adds a stage that copies stored values from one layout to another. */
bool map_copy(kernel *k, const rb_tensor *from, void *const *from_buffer, const rb_tensor *to,
              void *const *to_buffer, stage_kind kind);

/* For a map that is a kernel's main work: adds the post-ops, ends it on one of the problem's
 * tensors, tunes it and adds its stage. */
bool map_end_as_kernel(map_plan *plan, rb_arg output);
/* For a map that has ended. */
void map_add_stage(const map_plan *plan, stage_kind kind);
/* For two maps of one space that share inputs: they take turns, so that those are fetched once. */
void map_add_joint_stage(const map_plan *first, const map_plan *second);

/* Computes elements [begin, end) of the space. `tile` starts at element `begin`. The calls of
 * one share may come in any order, and reuse what earlier ones have gathered. */
void map_range(const map_plan *plan, int64_t begin, int64_t end, void *tile, char *scratch);

/* The same, as one of several calls that carry on to `horizon`, and so may gather that far. */
void map_instalment(const map_plan *plan, int64_t begin, int64_t end, int64_t horizon, void *tile,
                    char *scratch);

/* `span` is the tensor's, in elements. */
map_route route_by_boxes(const view *where, int element_size, int64_t span);
map_route route_to_gather(kernel *k, const view *where, int element_size, int64_t span);
map_route route_to_scatter(kernel *k, const view *where, int element_size, int64_t span);

/* The parts of planning, which the engine's files share. */
/* Unscaled and dense, in the order and blocks of `like`. Each of `dims` is 1 or that tensor's. */
rb_tensor shrunk_tensor(const rb_tensor *like, const int64_t dims[]);
map_operand operand_of(const rb_tensor *tensor, void *const *buffer);
void view_operand(const map_plan *plan, map_operand *operand, const rb_tensor *output);
/* Without a scaling, the input stays as it is stored. */
void feed_input(map_plan *plan, map_operand *input, const map_scaling *scaling);
/* Once an input's feed is settled. */
void reserve_tiles(const map_plan *plan, map_operand *operand);
void feed_output(map_plan *plan);
void plan_padding(map_plan *plan, const rb_tensor *output);
/* These two recognise a program that has a loop of its own. */
bool make_native(map_plan *plan, const rb_tensor *output);
bool fuse_program(map_plan *plan, float output_scale);
void compile_chain(const isa_loops *loops, map_program *program, const map_operand inputs[]);
/* An instruction reads one kind of cursor, and a table is filled from stairs alone. */
void read_patterns_as_stairs(map_chain_code *chain);
/* What steps that take no input make of two values: the bits that `format` stores. */
void evaluate_functions(const isa_loops *loops, const map_step steps[], int count,
                        const output_format *format, const float values[2], int32_t codes[2]);
void plan_walk(map_plan *plan);
void map_fill_table(const map_plan *plan, const map_cursor cursors[], uint8_t *table);
map_plan *plan_copy(kernel *k, const rb_tensor *from, void *const *from_buffer, const rb_tensor *to,
                    void *const *to_buffer);
/* Gives the map a table if that is faster than its loop. */
void plan_table(map_plan *plan);
/* That the loop or table takes for each element, roughly. */
double loop_cycles(const map_plan *plan);
/* The same for the whole map, feeds included. */
double map_cycles(const map_plan *plan);
void name_map(const map_plan *plan);
/* `other_cycles` are those of the kernel's other stages. */
void map_tune(map_plan *plan, const rb_tensor *output, double other_cycles);

#endif
