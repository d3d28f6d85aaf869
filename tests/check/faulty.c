/* A backend that is wrong on purpose, to test the checker. It copies the reference's answers and
 * spoils them in the way that the environment variable FAULT names; without it, it is right.
 * FAULT_RELAXATIONS gives the rb_relaxation bits that it declares. */
#include "check/cursor.h"
#include "check/encoding.h"
#include "ref/reference.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const rb_problem *problem;
    void *buffers[RB_ARG_COUNT];
    reference *ref;
    const char *fault;
    int64_t calls;
} kernel;

static bool has_fault(const kernel *self, const char *name) {
    return self->fault[0] == name[0] && strcmp(self->fault, name) == 0;
}

/* Whether the fault is to overlook this element of the source. */
static bool is_dropped(const kernel *self, const cursor *element, double value) {
    const rb_tensor *src = element->tensor;
    const int64_t plane = rb_tensor_elements(src) / src->dims[0] / src->dims[1];
    return (has_fault(self, "drop_last_tap") && element->index % plane == plane - 1) ||
           (has_fault(self, "drop_first_tap") && element->index % plane == 0) ||
           (has_fault(self, "drop_middle_tap") && element->index % plane == plane / 3) ||
           (has_fault(self, "drop_row") && element->at[2] == src->dims[2] / 2) ||
           (has_fault(self, "drop_nan") && isnan(value));
}

static void read_buffer(void *source, rb_arg arg, int64_t first, int64_t count, double *values) {
    const kernel *self = source;
    const rb_tensor *tensor = &self->problem->tensors[arg];
    const double nothing = self->problem->alg == RB_MAX ? ref_round(tensor->type, -INFINITY) : 0;
    for (cursor walk = cursor_over(tensor, LOGICAL_ORDER, first, count); walk.left > 0;
         cursor_next(&walk)) {
        const double value =
            decoded(tensor->type, load_bits(self->buffers[arg], tensor->type, walk.offset));
        *values++ =
            arg == RB_SRC && tensor->rank > 2 && is_dropped(self, &walk, value) ? nothing : value;
    }
}

static uint32_t element_bits(const kernel *self, rb_arg arg, const cursor *element) {
    const rb_type type = element->tensor->type;
    const ref_answer answer = ref_element(self->ref, arg, element->at, 0);
    if (has_fault(self, "ties_away") && isfinite(answer.exact)) {
        return encoded(type, ref_convert(type, answer.exact * (1 + 0x1p-45)));
    }
    const bool is_off =
        has_fault(self, "one_unit") ||
        (has_fault(self, "one_in_a_million") && element->index % 1000000 == 765432) ||
        (has_fault(self, "first_call_only") && self->calls > 1);
    return encoded(type, answer.nearest) ^ is_off;
}

static void zero_padding(const kernel *self, rb_arg arg) {
    const rb_tensor *tensor = &self->problem->tensors[arg];
    const bool holds_values = self->problem->inplace || tensor->access == RB_READ_WRITE;
    if (tensor->block_count > 0 && !holds_values && !has_fault(self, "skip_padding")) {
        memset(self->buffers[arg], 0, rb_tensor_span(tensor));
    }
}

static void write_output(const kernel *self, rb_arg arg) {
    const rb_tensor *tensor = &self->problem->tensors[arg];
    zero_padding(self, arg);
    if (has_fault(self, "write_gaps")) {
        memset(self->buffers[arg], 0, rb_tensor_span(tensor));
    }
    cursor walk = cursor_over_all(tensor);
    for (walk.left -= has_fault(self, "skip_tail"); walk.left > 0; cursor_next(&walk)) {
        store_bits(self->buffers[arg], tensor->type, walk.offset, element_bits(self, arg, &walk));
    }
}

static volatile unsigned char *end_of(const kernel *self, rb_arg arg) {
    return (unsigned char *)self->buffers[arg] + rb_tensor_span(&self->problem->tensors[arg]);
}

static void misbehave(const kernel *self) {
    if (has_fault(self, "write_past_end")) {
        *end_of(self, RB_DST) = 1;
    }
    if (has_fault(self, "read_past_end")) {
        (void)*end_of(self, RB_SRC);
    }
    if (has_fault(self, "change_input")) {
        end_of(self, RB_SRC)[-1] ^= 1;
    }
    if (has_fault(self, "crash")) {
        abort();
    }
    while (has_fault(self, "hang")) {
        pause();
    }
}

static rb_status run(void *state) {
    kernel *self = state;
    self->calls++;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        ref_forget(self->ref, arg);
    }
    for (int arg = 0; arg < RB_ARG_COUNT && !has_fault(self, "write_nothing"); arg++) {
        const rb_access access = self->problem->tensors[arg].access;
        if (access == RB_WRITE || access == RB_READ_WRITE) {
            write_output(self, arg);
        }
    }
    misbehave(self);
    return has_fault(self, "refuse_to_run") ? RB_FAILED : RB_OK;
}

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

static rb_status create(const rb_request *request, void **state, rb_kernel_info *info) {
    kernel *self = calloc(1, sizeof *self);
    if (!self) {
        return RB_FAILED;
    }
    *self = (kernel){.problem = request->problem, .fault = setting("FAULT")};
    self->ref = ref_create(request->problem, read_buffer, self);
    if (!self->ref) {
        free(self);
        return RB_FAILED;
    }
    if (has_fault(self, "crash_in_create")) {
        abort();
    }
    snprintf(info->impl, sizeof info->impl, "faulty:%s", self->fault);
    info->threads_used = 1;
    info->relaxations = (uint32_t)strtoul(setting("FAULT_RELAXATIONS"), nullptr, 0);
    *state = self;
    return RB_OK;
}

static rb_status bind(void *state, void *const buffers[RB_ARG_COUNT], rb_kernel_info *) {
    kernel *self = state;
    memcpy(self->buffers, buffers, sizeof self->buffers);
    return RB_OK;
}

static void destroy(void *state) {
    kernel *self = state;
    ref_free(self->ref);
    free(self);
}

static const char *version() {
    return "1";
}

const rb_backend ridgebench_backend = {
    RB_INTERFACE_VERSION, "faulty", version, create, bind, run, destroy, nullptr};
