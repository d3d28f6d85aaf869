/* Passes over an output. The slices do not depend on the team, so neither do the findings. */
#include "check/state.h"

static void keep_if_early(findings *found, int64_t kept, const fault *candidate) {
    int64_t place = kept < SHOWN_FAULTS ? kept : SHOWN_FAULTS;
    for (; place > 0 && found->faults[place - 1].index > candidate->index; place--) {
        if (place < SHOWN_FAULTS) {
            found->faults[place] = found->faults[place - 1];
        }
    }
    if (place < SHOWN_FAULTS) {
        found->faults[place] = *candidate;
    }
}

void note_fault(findings *found, int64_t index, double value, const ref_answer *answer) {
    keep_if_early(found, found->fault_count++, &(fault){index, value, *answer});
}

/* A right infinity or NaN has no distance to speak of. */
void note_error(findings *found, double value, const ref_answer *answer) {
    const double distance = fabs(value - answer->exact);
    if (isfinite(distance)) {
        found->max_error = ref_max(found->max_error, distance);
    } else if (!ref_accepts(answer, value)) {
        found->max_error = INFINITY;
    }
}

static void merge(findings *all, const findings *part) {
    for (int i = 0; i < part->fault_count && i < SHOWN_FAULTS; i++) {
        keep_if_early(all, all->fault_count + i, &part->faults[i]);
    }
    all->fault_count += part->fault_count;
    all->max_error = ref_max(all->max_error, part->max_error);
    all->relaxations |= part->relaxations;
    all->differing += part->differing;
    all->unwritten += part->unwritten;
    all->changes += part->changes;
    all->saturated += part->saturated;
    all->needs_reference |= part->needs_reference;
}

findings survey(survey_slice job, slice_visitor *visit) {
    const rb_problem *problem = job.state->problem;
    const rb_tensor *tensor = &problem->tensors[job.arg];
    const int64_t elements = rb_tensor_elements(tensor);
    const int64_t slice_size = PARALLEL_WORK / 2 / ref_terms(problem, job.arg) + 1;
    findings all = {};
#pragma omp parallel firstprivate(job) if (elements > 2 * slice_size)
    {
        job.ref = ref_create(problem, data_read, &job.state->data);
        findings own = {};
#pragma omp for schedule(static) nowait
        for (int64_t first = 0; first < elements; first += slice_size) {
            const int64_t count = elements - first < slice_size ? elements - first : slice_size;
            cursor walk = cursor_over(tensor, LOGICAL_ORDER, first, count);
            job.found = (findings){};
            if (job.ref) {
                visit(&job, &walk);
            }
            merge(&own, &job.found);
        }
#pragma omp critical
        {
            merge(&all, &own);
            all.out_of_memory |= !job.ref;
        }
        ref_free(job.ref);
    }
    return all;
}
