#include "check/state.h"
#include "core/names.h"
#include "spec/npy.h"

#include <errno.h>
#include <stdlib.h>

/* Writes the values in `buffer` or, if that is null, those that the tensor was filled with. */
static bool write_values(FILE *stream, const checker *state, rb_arg arg, const void *buffer) {
    const rb_tensor *tensor = &state->problem->tensors[arg];
    bool written = npy_write_header(stream, tensor->rank, tensor->dims);
    for (cursor walk = cursor_over_all(tensor); written && walk.left > 0; cursor_next(&walk)) {
        const double value =
            buffer ? decoded(tensor->type, load_bits(buffer, tensor->type, walk.offset))
                   : data_value(&state->data.tensors[arg], walk.index);
        written = fwrite(&value, sizeof value, 1, stream) == 1;
    }
    return written;
}

static bool dump_tensor(const checker *state, rb_arg arg, const void *buffer, const char *prefix,
                        const char *suffix, error *out) {
    char *path = nullptr;
    if (asprintf(&path, "%s.%s%s.npy", prefix, arg_name(arg), suffix) < 0) {
        return fail(out, "out of memory");
    }
    FILE *stream = fopen(path, "wb");
    bool written = stream && write_values(stream, state, arg, buffer);
    if (stream && fclose(stream) != 0) {
        written = false;
    }
    if (!written) {
        fail(out, "cannot write %s: %s", path, strerror(errno));
    }
    free(path);
    return written;
}

static bool dump_output(checker *state, rb_arg arg, const void *buffer, const char *prefix,
                        error *out) {
    if (!find_answers(state, arg)) {
        return fail(out, "out of memory");
    }
    const bool reads_old = state->problem->tensors[arg].access == RB_READ_WRITE;
    return dump_tensor(state, arg, buffer, prefix, "", out) &&
           dump_tensor(state, arg, state->outputs[arg].nearest, prefix, "_expected", out) &&
           (!reads_old || dump_tensor(state, arg, nullptr, prefix, "_before", out));
}

bool checker_dump(checker *state, void *const buffers[RB_ARG_COUNT], const char *prefix,
                  error *out) {
    bool written = true;
    for (int arg = 0; written && arg < RB_ARG_COUNT; arg++) {
        if (is_output(state->problem, arg)) {
            written = dump_output(state, arg, buffers[arg], prefix, out);
        } else if (state->problem->tensors[arg].access != RB_UNUSED) {
            written = dump_tensor(state, arg, nullptr, prefix, "", out);
        }
    }
    return written;
}
