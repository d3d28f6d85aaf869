#include "common/kernel.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096, HUGE_PAGE = 2 << 20, SCRATCH_HEADER = CACHE_LINE };

struct allocation {
    struct allocation *next;
};

void *kernel_allocate(kernel *k, size_t bytes) {
    const size_t alignment = bytes >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
    /* calloc leaves a large block untouched, so its pages go to the threads that use them. */
    struct allocation *block = calloc(1, sizeof *block + alignment + bytes + WIDEST_VECTOR);
    if (!block) {
        kernel_refuse(k, "not enough memory for the kernel's workspace");
        return nullptr;
    }
    block->next = k->allocations;
    k->allocations = block;
    char *start = (char *)(block + 1);
    start += -(uintptr_t)start % alignment;
#ifdef MADV_HUGEPAGE
    if (alignment == HUGE_PAGE) {
        madvise(start, bytes, MADV_HUGEPAGE);
    }
#endif
    return start;
}

size_t kernel_reserve_scratch(kernel *k, int64_t bytes) {
    const size_t offset = SCRATCH_HEADER + k->scratch_bytes;
    k->scratch_bytes += (size_t)round_up(bytes + WIDEST_VECTOR, CACHE_LINE);
    return offset;
}

void kernel_add_stage(kernel *k, stage added) {
    added.granule = max64(added.granule, 1);
    k->stages[k->stage_count++] = added;
}

bool kernel_refuse(kernel *k, const char *reason) {
    k->status = RB_UNSUPPORTED;
    snprintf(k->info->reason, sizeof k->info->reason, "%s", reason);
    return false;
}

void kernel_name(kernel *k, const char *part) {
    const size_t used = strlen(k->info->impl);
    snprintf(k->info->impl + used, sizeof k->info->impl - used, "%s%s", used ? "+" : "", part);
}

int kernel_choose(kernel *k, int options, int best) {
    const int digit = k->choices_left % options;
    k->choices_left /= options;
    k->info->variants *= options;
    return (best + digit) % options;
}

bool kernel_wants_runner_up(kernel *k) {
    const bool wants = k->choices_left == 1;
    k->choices_left -= k->choices_left > 0;
    k->has_runner_up = true;
    return wants;
}

bool kernel_finish_planning(kernel *k) {
    k->info->variants += k->has_runner_up;
    /* A page apart, so that no prefetcher pulls in another thread's scratch. */
    k->scratch_bytes = (size_t)round_up(SCRATCH_HEADER + (int64_t)k->scratch_bytes, PAGE) + PAGE;
    k->scratch = kernel_allocate(k, k->scratch_bytes * (size_t)k->threads);
    return k->status == RB_OK;
}

void stage_split(const stage *work, int thread, int threads, int64_t *begin, int64_t *end) {
    const int64_t granules = divide_up(work->units, work->granule);
    *begin = min64(granules * thread / threads * work->granule, work->units);
    *end = min64(granules * (thread + 1) / threads * work->granule, work->units);
}

static void run_share(const kernel *k, const stage *work, int thread, int threads) {
    share part = {.end = work->units,
                  .thread = thread,
                  .scratch = k->scratch + k->scratch_bytes * (size_t)thread};
    if (threads > 1) {
        stage_split(work, thread, threads, &part.begin, &part.end);
    }
    ++*(uint64_t *)part.scratch;
    work->run(work->plan, &part);
}

/* Runs stages of one kind in one parallel region. */
static void run_stages(const kernel *k, const stage *first, const stage *end) {
    if (k->threads == 1 || first->kind == ON_CALLER) {
        for (const stage *work = first; work < end; work++) {
            run_share(k, work, 0, 1);
        }
        return;
    }
#pragma omp parallel num_threads(k->threads)
    for (const stage *work = first; work < end; work++) {
        if (work != first) {
#pragma omp barrier
        }
        /* Every share runs, even if the runtime gave a smaller team. */
        for (int thread = omp_get_thread_num(); thread < k->threads;
             thread += omp_get_num_threads()) {
            run_share(k, work, thread, k->threads);
        }
    }
}

static void run_phase(const kernel *k, bool at_bind) {
    const stage *const last = k->stages + k->stage_count;
    for (const stage *first = k->stages, *end = first; first < last; first = end) {
        while (end < last && end->kind == first->kind) {
            end++;
        }
        if ((first->kind == AT_BIND) == at_bind) {
            run_stages(k, first, end);
        }
    }
}

void kernel_bind(kernel *k, void *const buffers[RB_ARG_COUNT]) {
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        k->bound[arg] = buffers[arg];
        if (!k->is_copy[arg]) {
            k->buffers[arg] = buffers[arg];
        }
    }
    run_phase(k, true);
}

void kernel_run(const kernel *k) {
    /* Finding the way through the stages would be a good part of a small problem's time. */
    if (k->threads == 1 && k->stage_count == 1 && k->stages[0].kind != AT_BIND) {
        run_share(k, k->stages, 0, 1);
    } else {
        run_phase(k, false);
    }
}

void kernel_free(kernel *k) {
    while (k->allocations) {
        struct allocation *next = k->allocations->next;
        free(k->allocations);
        k->allocations = next;
    }
    free(k);
}
