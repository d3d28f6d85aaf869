#include "run/casualty.h"

#include <core/names.h>
#include <math.h>

/* Names the tensor whose guard page was hit, if one was. */
static void describe_fault(const black_box *box, const rb_problem *problem, char *text,
                           size_t size) {
    uintptr_t nearest = 1 << 20;
    for (int arg = 0; arg < RB_ARG_COUNT && box->fault_address; arg++) {
        const uintptr_t start = box->buffers[arg];
        const uintptr_t end = start ? start + rb_tensor_span(&problem->tensors[arg]) : 0;
        const bool before = box->fault_address < start;
        const uintptr_t gap = before ? start - box->fault_address : box->fault_address - end + 1;
        if (start && gap < nearest) {
            nearest = gap;
            snprintf(text, size, ": it touched byte %zu %s of %s", (size_t)gap,
                     before ? "before the start" : "past the end", arg_name(arg));
        }
    }
}

outcome casualty_of(const worker_link *link, const rb_problem *problem) {
    static const char *const places[] = {[IN_CREATE] = "create",
                                         [IN_BIND] = "bind",
                                         [IN_RUN] = "run",
                                         [IN_REST] = "rest",
                                         [IN_DESTROY] = "destroy"};
    const black_box *box = &link->last_seen;
    outcome lost = {.key = box->key, .info = box->info, .status = STATUS_CRASH, .max_error = NAN};
    char fault[96] = "";
    describe_fault(box, problem, fault, sizeof fault);
    snprintf(lost.note, sizeof lost.note, "%s in the backend's %s%s", link->ending,
             places[box->place], fault);
    return lost;
}
