#include "common/tuning.h"

/* Starting and joining a team takes about as long as one core needs to stream this many bytes. */
static const double team_cost_bytes = 200e3;

int64_t problem_bytes(const rb_problem *problem) {
    int64_t bytes = 0;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &problem->tensors[arg];
        const bool is_shared = arg == RB_DST && problem->inplace;
        if (tensor->access != RB_UNUSED && tensor->access != RB_READ_AT_BIND && !is_shared) {
            bytes += rb_tensor_elements(tensor) * element_size(tensor->type);
        }
    }
    return bytes;
}

static bool exceeds(const kernel *k, double cache_bytes) {
    return k->request->cold || (double)problem_bytes(k->problem) > cache_bytes;
}

static double private_cache_bytes(const kernel *k) {
    return (double)k->request->caches.l2 * k->request->threads;
}

void choose_threads(kernel *k, double effort) {
    const int team = k->request->threads;
    const double bytes = (double)problem_bytes(k->problem) * (k->request->cold ? 4 : 1);
    const bool team_pays = bytes * effort * (team - 1) / team > team_cost_bytes;
    k->threads = 1;
    if (team > 1 && kernel_choose(k, 2, team_pays)) {
        k->threads = team;
    }
}

bool choose_streaming(kernel *k, const rb_tensor *output) {
    /* A line that was just read is in the cache already, so streaming it saves nothing. */
    const bool is_read = k->problem->inplace || output->access == RB_READ_WRITE;
    if (!k->loops->streams || is_read || !exceeds(k, private_cache_bytes(k))) {
        return false;
    }
    const bool streams = kernel_choose(k, 2, exceeds(k, (double)k->request->caches.last_level));
    if (streams) {
        kernel_name(k, "stream");
    }
    return streams;
}

bool choose_prefetch(kernel *k) {
    if (!exceeds(k, private_cache_bytes(k) / 2)) {
        return false;
    }
    const bool prefetches = kernel_choose(k, 2, exceeds(k, (double)k->request->caches.last_level));
    if (prefetches) {
        kernel_name(k, "prefetch");
    }
    return prefetches;
}
