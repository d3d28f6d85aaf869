/* A fuzz target: libFuzzer calls it, and so does replay.c with the files of the corpus. It aborts
 * if the parser accepts something and then breaks a promise about it. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <core/cost.h>
#include <core/fields.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Whatever was accepted has an id that leads back to it, and a cost. */
static inline void require_sound(const rb_problem *problem) {
    char id[PROBLEM_TEXT_SIZE];
    rb_problem parsed;
    field_fault fault = {.text = "another problem"};
    problem_id(problem, id);
    if (!problem_from_id(id, &parsed, &fault) || !problems_equal(problem, &parsed) ||
        problem_cost(problem).bytes <= 0) {
        fprintf(stderr, "%s reads back as: %s\n", id, fault.text);
        abort();
    }
}

#endif
