#include "exchange.h"

#include <stdlib.h>

buffer_set buffers_allocate(const rb_problem *problem) {
    buffer_set set = {};
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        if (arg == RB_DST && problem->inplace) {
            set.buffers[arg] = set.buffers[RB_SRC];
        } else if (problem->tensors[arg].access != RB_UNUSED) {
            set.sizes[arg] = rb_tensor_span(&problem->tensors[arg]);
            set.buffers[arg] = malloc(set.sizes[arg]);
            require(set.buffers[arg], "out of memory");
        }
    }
    return set;
}

void buffers_free(buffer_set *set) {
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        if (set->sizes[arg]) {
            free(set->buffers[arg]);
        }
    }
}

bool buffers_read(buffer_set *set, FILE *from) {
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        if (set->sizes[arg] && fread(set->buffers[arg], set->sizes[arg], 1, from) != 1) {
            return false;
        }
    }
    return true;
}

void buffers_write(const buffer_set *set, FILE *to) {
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        require(!set->sizes[arg] || fwrite(set->buffers[arg], set->sizes[arg], 1, to) == 1,
                "cannot write a buffer");
    }
}
