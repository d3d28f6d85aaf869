/* The naive reference: which stored values are right for one output element, as
 * docs/arithmetic.md defines them. It sees each input as dense doubles in logical order, and holds
 * only a few pages of them at a time. A `reference` serves one thread. */
#ifndef REF_REFERENCE_H
#define REF_REFERENCE_H

#include "ref/formats.h"

#include <ridgebench/backend.h>

/* Gives `count` stored values of an input, from logical index `first` on. For RB_DST they are the
 * values that it held before the call. */
typedef void ref_reader(void *source, rb_arg arg, int64_t first, int64_t count, double *values);

/* All in stored units. */
typedef struct {
    double exact;   /* saturated and clamped, but not rounded */
    double nearest; /* `exact` as stored: always a right answer */
    double low;     /* every value from low to high is right; there is none if low > high */
    double high;
    bool may_be_nan; /* whether `stored_nan` is right too */
    double stored_nan;
} ref_answer;

typedef struct reference reference;

/* The problem must outlive the reference. Null when out of memory. */
reference *ref_create(const rb_problem *problem, ref_reader *read, void *source);
void ref_free(reference *ref);

/* The element of `output` at logical coordinates `at`, with the rb_relaxation bits given. Cheapest
 * when elements are asked for in logical order. */
ref_answer ref_element(reference *ref, rb_arg output, const int64_t *at, uint32_t relaxations);

/* The same, with no relaxation and in less time, for up to REF_BATCH elements in a row. */
enum { REF_BATCH = 64 };
void ref_elements(reference *ref, rb_arg output, int64_t first_index, int count,
                  ref_answer answers[]);

/* Call it when the reader's values for an input have changed. */
void ref_forget(reference *ref, rb_arg input);

/* About how many input elements go into one element of `output`. */
int64_t ref_terms(const rb_problem *problem, rb_arg output);

/* Longer sums of floats are held to their exact value when no order of adding could round. */
enum { REF_LONG_SUM = 1024 };

static inline bool ref_accepts(const ref_answer *answer, double stored) {
    if (stored >= answer->low && stored <= answer->high) {
        return true;
    }
    return answer->may_be_nan && (isnan(stored) || stored == answer->stored_nan);
}

#endif
