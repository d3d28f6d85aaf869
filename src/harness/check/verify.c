/* Looks for every kind of fault in turn, and words the verdict. */
#include "check/digest.h"
#include "check/relaxations.h"
#include "check/state.h"
#include "core/names.h"

#include <inttypes.h>
#include <stdarg.h>

/* An output smaller than this is too small to call weak. */
enum { WEAK_FROM_ELEMENTS = 16 };

typedef struct {
    checker *state;
    verdict *out;
    FILE *note;
    FILE *detail;
} report;

/* The note tells of the first fault only. */
[[gnu::format(printf, 3, 4)]] static void accuse(report *to, rb_arg arg, const char *format, ...) {
    if (to->out->kind != VERDICT_FAIL) {
        va_list arguments;
        va_start(arguments, format);
        fprintf(to->note, "%s: ", arg_name(arg));
        vfprintf(to->note, format, arguments);
        va_end(arguments);
    }
    to->out->kind = VERDICT_FAIL;
}

static void print_element(const report *to, rb_arg arg, const cursor *element) {
    fputs(arg_name(arg), to->detail);
    for (int axis = 0; axis < element->tensor->rank; axis++) {
        fprintf(to->detail, "%c%" PRId64, axis == 0 ? '[' : ',', element->at[axis]);
    }
    fputs("]: ", to->detail);
}

static void print_answer(FILE *stream, const ref_answer *answer) {
    fprintf(stream, "%.10g", isnan(answer->nearest) ? NAN : answer->nearest);
    if (answer->low < answer->high) {
        fprintf(stream, " (%.10g to %.10g)", answer->low, answer->high);
    }
}

static void print_faults(const report *to, rb_arg arg, const findings *found,
                         const char *answer_label, const char *value_label) {
    const rb_tensor *tensor = &to->state->problem->tensors[arg];
    for (int i = 0; i < found->fault_count && i < SHOWN_FAULTS; i++) {
        const fault *wrong = &found->faults[i];
        const cursor element = cursor_over(tensor, LOGICAL_ORDER, wrong->index, 1);
        print_element(to, arg, &element);
        fprintf(to->detail, "%s ", answer_label);
        print_answer(to->detail, &wrong->answer);
        fprintf(to->detail, ", %s %.10g\n", value_label, isnan(wrong->value) ? NAN : wrong->value);
    }
    to->out->wrong_elements += found->fault_count;
}

static void verify_input(report *to, rb_arg arg, const void *buffer) {
    const tensor_data *data = &to->state->data.tensors[arg];
    const rb_type type = data->tensor->type;
    if (digest_bytes(buffer, rb_tensor_span(data->tensor), 0) == to->state->input_digests[arg]) {
        return;
    }
    for (cursor walk = cursor_over_all(data->tensor); walk.left > 0; cursor_next(&walk)) {
        const uint32_t filled = encoded(type, data_value(data, walk.index));
        const uint32_t bits = load_bits(buffer, type, walk.offset);
        if (bits != filled) {
            accuse(to, arg, "the kernel changed this input");
            print_element(to, arg, &walk);
            fprintf(to->detail, "was %.10g, is now %.10g\n", decoded(type, filled),
                    decoded(type, bits));
            return;
        }
    }
    accuse(to, arg, "the kernel wrote to the padding or gaps of this input");
}

static void verify_padding(report *to, rb_arg arg, const void *buffer) {
    const rb_tensor *tensor = &to->state->problem->tensors[arg];
    rb_tensor padded = *tensor;
    for (int axis = 0; axis < tensor->rank; axis++) {
        padded.dims[axis] = rb_tensor_padded_dim(tensor, axis);
    }
    for (cursor walk = cursor_over_all(&padded); walk.left > 0; cursor_next(&walk)) {
        bool is_padding = false;
        for (int axis = 0; axis < tensor->rank; axis++) {
            is_padding |= walk.at[axis] >= tensor->dims[axis];
        }
        const double value = decoded(tensor->type, load_bits(buffer, tensor->type, walk.offset));
        if (is_padding && value != 0) {
            accuse(to, arg, "block padding is not zero");
            print_element(to, arg, &walk);
            fprintf(to->detail, "padding, expected 0, got %.10g\n", value);
            return;
        }
    }
}

/* Whatever differs from the nearest answers and is not an element is padding or a gap. */
static void verify_between_elements(report *to, rb_arg arg, const void *buffer, int64_t differing) {
    const rb_tensor *tensor = &to->state->problem->tensors[arg];
    const void *nearest = to->state->outputs[arg].nearest;
    const int64_t places = (int64_t)(rb_tensor_span(tensor) / rb_type_size(tensor->type));
    if (places == rb_tensor_elements(tensor)) {
        return;
    }
    int64_t strays = -differing;
    for (int64_t offset = 0; offset < places; offset++) {
        strays +=
            load_bits(buffer, tensor->type, offset) != load_bits(nearest, tensor->type, offset);
    }
    if (strays > 0 && tensor->block_count > 0) {
        verify_padding(to, arg, buffer);
    } else if (strays > 0) {
        accuse(to, arg, "the kernel wrote to %" PRId64 " places in the gaps between strides",
               strays);
    }
}

/* Returns the relaxations that it needed. */
static uint32_t verify_output(report *to, rb_arg arg, void *buffer, uint32_t relaxations) {
    const rb_tensor *tensor = &to->state->problem->tensors[arg];
    const output_state *output = &to->state->outputs[arg];
    const int64_t elements = rb_tensor_elements(tensor);
    findings found = {.out_of_memory = !find_answers(to->state, arg)};
    if (!found.out_of_memory && memcmp(buffer, output->nearest, rb_tensor_span(tensor)) != 0) {
        found = judge_output(to->state, arg, buffer, relaxations);
    }
    if (found.out_of_memory) {
        accuse(to, arg, "not checked: the reference ran out of memory");
        return 0;
    }
    to->out->checked_elements += elements;
    to->out->max_error =
        ref_max(to->out->max_error, ref_max(found.max_error, output->of_nearest.max_error));
    if (found.fault_count > 0) {
        accuse(to, arg, "%" PRId64 " of %" PRId64 " elements are wrong%s", found.fault_count,
               elements, found.unwritten == found.fault_count ? " (as if never written)" : "");
        print_faults(to, arg, &found, "expected", "got");
    } else if (output->of_nearest.fault_count > 0) {
        accuse(to, arg,
               "%" PRId64 " of %" PRId64 " values under 'expect' differ from the reference",
               output->of_nearest.fault_count, elements);
        print_faults(to, arg, &output->of_nearest, "the reference gives", "the suite expects");
    }
    verify_between_elements(to, arg, buffer, found.differing);
    return found.relaxations;
}

/* Null unless the answers are so alike that a faulty kernel could give them too. */
static const char *weakness_of(const checker *state, rb_arg arg) {
    const rb_problem *problem = state->problem;
    const findings *found = &state->outputs[arg].of_nearest;
    const int64_t elements = rb_tensor_elements(&problem->tensors[arg]);
    /* A pooling's gradient varies no more often than the smaller one that it comes from. */
    const int64_t results = rb_tensor_elements(&problem->tensors[RB_DST]);
    const int64_t variety = results < elements ? results : elements;
    const bool is_truth = problem->alg >= RB_GE && problem->alg <= RB_NE;
    if (variety < WEAK_FROM_ELEMENTS) {
        return nullptr;
    }
    if (found->changes < (variety + 99) / 100) {
        return "nearly constant";
    }
    const bool is_sparse = is_truth || variety < elements;
    return !is_sparse && found->saturated > elements - elements / 20 - 1 ? "nearly all saturated"
                                                                         : nullptr;
}

static void note_reservations(report *to, uint32_t needed) {
    const char *separator = "";
    if (needed) {
        to->out->kind = VERDICT_RELAXED;
        fputs("needed ", to->note);
        print_relaxations(to->note, needed);
        separator = "; ";
    }
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const char *weakness =
            is_output(to->state->problem, arg) ? weakness_of(to->state, arg) : nullptr;
        if (weakness) {
            fprintf(to->note, "%sweak data: %s is %s", separator, arg_name(arg), weakness);
            separator = "; ";
        }
    }
}

static void verify_all(report *to, void *const buffers[RB_ARG_COUNT], uint32_t relaxations) {
    uint32_t needed = 0;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        if (is_kept_input(to->state->problem, arg)) {
            verify_input(to, arg, buffers[arg]);
        } else if (is_output(to->state->problem, arg)) {
            needed |= verify_output(to, arg, buffers[arg], relaxations);
        }
    }
    if (to->out->kind != VERDICT_FAIL) {
        note_reservations(to, needed);
    }
}

void checker_verify(checker *state, void *const buffers[RB_ARG_COUNT], uint32_t relaxations,
                    verdict *out) {
    *out = (verdict){};
    report to = {state, out, fmemopen(out->note, sizeof out->note - 1, "w"),
                 fmemopen(out->detail, sizeof out->detail - 1, "w")};
    if (to.note && to.detail) {
        verify_all(&to, buffers, relaxations);
    } else {
        *out = (verdict){.kind = VERDICT_FAIL, .note = "not checked: out of memory"};
    }
    if (to.note) {
        fclose(to.note);
    }
    if (to.detail) {
        fclose(to.detail);
    }
}
