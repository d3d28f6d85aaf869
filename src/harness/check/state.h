/* What the checker's files share. */
#ifndef CHECK_STATE_H
#define CHECK_STATE_H

#include "check/cursor.h"
#include "check/data.h"
#include "check/encoding.h"

/* Less work than this, in elements, is done sooner than a team starts. */
enum { PARALLEL_WORK = 1 << 14 };

enum { SHOWN_FAULTS = 5 };

typedef struct {
    int64_t index;
    double value; /* what the element holds, or what the suite expects of it */
    ref_answer answer;
} fault;

/* What a pass over an output's elements found. */
typedef struct {
    int64_t fault_count;
    fault faults[SHOWN_FAULTS]; /* the first, in logical order */
    double max_error;
    uint32_t relaxations;
    int64_t differing;    /* elements whose bits are not the nearest answer's */
    int64_t unwritten;    /* faults that still hold their poison */
    int64_t changes;      /* answers unlike the one before */
    int64_t saturated;    /* answers at an end of the output's range, or not finite */
    bool needs_reference; /* some element's usual poison is a right answer */
    bool out_of_memory;
} findings;

typedef struct {
    void *nearest; /* a whole right buffer, gaps and padding included */
    void *poison;  /* the buffer as a run should find it; null if that is worked out each time */
    findings of_nearest; /* its faults are against the suite's `expect` */
} output_state;

struct checker {
    const suite_entry *entry;
    const rb_problem *problem;
    data_kind kind;
    problem_data data;
    output_state outputs[RB_ARG_COUNT];
    uint64_t input_digests[RB_ARG_COUNT];
    int64_t safe_calls;
};

static inline bool is_output(const rb_problem *problem, rb_arg arg) {
    const rb_access access = problem->tensors[arg].access;
    return access == RB_WRITE || access == RB_READ_WRITE;
}

static inline bool is_dense(const rb_tensor *tensor) {
    return rb_tensor_span(tensor) ==
           (size_t)rb_tensor_elements(tensor) * rb_type_size(tensor->type);
}

/* An output that starts with values, not poison. */
static inline bool is_fed_back(const rb_problem *problem, rb_arg arg) {
    return problem->tensors[arg].access == RB_READ_WRITE || (arg == RB_DST && problem->inplace);
}

/* An input that the kernel must leave as it is. */
static inline bool is_kept_input(const rb_problem *problem, rb_arg arg) {
    return problem->tensors[arg].access != RB_UNUSED && !is_output(problem, arg) &&
           !(arg == RB_SRC && problem->inplace);
}

/* survey.c: one slice of a pass over an output, in logical order, across the team. */
typedef struct {
    checker *state;
    rb_arg arg;
    void *buffer;
    uint32_t relaxations;
    reference *ref;
    findings found;
} survey_slice;

typedef void slice_visitor(survey_slice *part, cursor *walk);
findings survey(survey_slice job, slice_visitor *visit);
void note_fault(findings *found, int64_t index, double value, const ref_answer *answer);
void note_error(findings *found, double value, const ref_answer *answer);

/* answers.c: does the work only once. False when out of memory. */
bool find_answers(checker *state, rb_arg arg);

/* judge.c */
findings judge_output(checker *state, rb_arg arg, void *buffer, uint32_t relaxations);

/* fill.c */
void fill_gaps(const rb_problem *problem, rb_arg arg, void *buffer);

/* poison.c */
void write_poison(checker *state, rb_arg arg, void *buffer);
/* A buffer for output_state.poison, whole but for its elements; null if it is not worth keeping. */
void *begin_kept_poison(const checker *state, rb_arg arg);
uint32_t poison_for(rb_type type, const ref_answer *answer);

/* feedback.c */
int64_t count_safe_calls(const checker *state);

#endif
