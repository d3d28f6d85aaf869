/* Runs a program on integers that f32 cannot hold, in doubles. Sums and differences are exact; so
 * is any product that does not saturate; and a quotient of 33-bit integers is never near enough to
 * a tie to round wrongly. Inputs come as stored, with a zero point but no scale. */
#include "common/loops.h"
#include "map/block.h"

#define REAL vd
#include "map/combine.h"

enum { VECTORS = 4 };

INLINE void read_doubles(rb_type type, const map_run *run, int input, int vectors, int count,
                         vd x[]) {
    const char *from = take_elements(&run->cursors[input], element_size(type), vectors * count);
    UNROLLED
    for (int i = 0; i < vectors; i++) {
        x[i] = load_doubles(type, from + i * DOUBLE_LANES * element_size(type), count) -
               run->program->scalings[input].zero_point;
    }
}

/* RB_ABS, RB_CLIP or STEP_DIVIDE. A plain relu is never a step here: it is the output's clamp. */
INLINE vd apply_exactly(const map_step *step, vd v) {
    if (step->alg == STEP_DIVIDE) {
        return v / (double)step->alpha;
    }
    return step->alg == RB_ABS ? vd_max(v, -v)
                               : vd_min(vd_max(v, vd_splat(step->alpha)), vd_splat(step->beta));
}

INLINE void combine_block(int alg, int vectors, vd v[], const vd x[], vd held[]) {
    switch (alg) {
#define COMBINE(ALG)                                                                               \
    case ALG:                                                                                      \
        EACH_VECTOR(v[i] = combine(ALG, v[i], x[i], held[i]))                                      \
        break;
        EACH_COMBINING_STEP(COMBINE)
        COMBINE(STEP_LOAD)
    default:
        EACH_VECTOR(held[i] = x[i])
    }
}

INLINE void run_block(const map_run *run, int64_t done, int vectors, int count, vd held[]) {
    const map_program *program = run->program;
    vd v[VECTORS] = {};
    for (const map_step *step = program->steps; step < program->steps + program->step_count;
         step++) {
        if (step->input == NO_INPUT) {
            UNROLLED
            for (int i = 0; i < vectors; i++) {
                v[i] = apply_exactly(step, v[i]);
            }
            continue;
        }
        vd x[VECTORS];
        const rb_type type = run->cursors[step->input].type;
        if (type == RB_S32) {
            read_doubles(RB_S32, run, step->input, vectors, count, x);
        } else {
            read_doubles(type, run, step->input, vectors, count, x);
        }
        combine_block(step->alg, vectors, v, x, held);
    }
    const output_format format = program->output;
    char *to = run->output + done * element_size(format.type);
    UNROLLED
    for (int i = 0; i < vectors; i++, to += count * element_size(format.type)) {
        const vi finished = finish_doubles(&format, v[i]);
        if (format.type == RB_S32) {
            store_finished(RB_S32, to, finished, count);
        } else {
            store_finished(RB_U8, to, finished & 0xff, count);
        }
    }
}

void PER_ISA(map_exact)(const map_run *run) {
    vd held[VECTORS] = {};
    int64_t done = 0;
    for (; done + VECTORS * DOUBLE_LANES <= run->count; done += VECTORS * DOUBLE_LANES) {
        run_block(run, done, VECTORS, DOUBLE_LANES, held);
    }
    for (; done < run->count; done += DOUBLE_LANES) {
        run_block(run, done, 1, (int)min64(run->count - done, DOUBLE_LANES), held);
    }
}
