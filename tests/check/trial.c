#include "trial.h"

#include "check/cursor.h"
#include "check/encoding.h"

#include <ridgebench/backend.h>
#include <stdlib.h>

void trial_restart(trial *self, data_kind kind, uint64_t seed) {
    checker_free(self->state);
    self->state = checker_create(&self->entry, kind, seed);
    assert_non_null(self->state);
    checker_fill(self->state, self->buffers);
}

void trial_open(trial *self, const char *id, data_kind kind) {
    error problem;
    *self = (trial){.loaded = suite_load(1, (char *[]){(char *)id}, &problem)};
    if (!self->loaded) {
        fail_msg("%s", problem.text);
    }
    suite_get(self->loaded, 0, &self->entry);
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &self->entry.problem.tensors[arg];
        if (arg == RB_DST && self->entry.problem.inplace) {
            self->buffers[arg] = self->buffers[RB_SRC];
        } else if (tensor->access != RB_UNUSED) {
            self->buffers[arg] = malloc(rb_tensor_span(tensor));
        }
    }
    trial_restart(self, kind, 0);
}

void trial_close(trial *self) {
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        if (arg != RB_DST || !self->entry.problem.inplace) {
            free(self->buffers[arg]);
        }
    }
    checker_free(self->state);
    suite_free(self->loaded);
}

void trial_run(trial *self, const char *fault) {
    const rb_request request = {.problem = &self->entry.problem, .threads = 1};
    rb_kernel_info info = {};
    void *kernel = nullptr;
    setenv("FAULT", fault, 1);
    assert_int_equal(ridgebench_backend.create(&request, &kernel, &info), RB_OK);
    assert_int_equal(ridgebench_backend.bind(kernel, self->buffers, &info), RB_OK);
    assert_int_equal(ridgebench_backend.run(kernel), RB_OK);
    ridgebench_backend.destroy(kernel);
}

verdict trial_verify(trial *self, uint32_t relaxations) {
    verdict result;
    checker_verify(self->state, self->buffers, relaxations, &result);
    return result;
}

verdict verdict_on(const char *id, data_kind kind, const char *fault, uint32_t relaxations) {
    trial self;
    trial_open(&self, id, kind);
    trial_run(&self, fault);
    const verdict result = trial_verify(&self, relaxations);
    trial_close(&self);
    return result;
}

double trial_value(const trial *self, rb_arg arg, int64_t index) {
    const rb_tensor *tensor = &self->entry.problem.tensors[arg];
    const cursor element = cursor_over(tensor, LOGICAL_ORDER, index, 1);
    return decoded(tensor->type, load_bits(self->buffers[arg], tensor->type, element.offset));
}
