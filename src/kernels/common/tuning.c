#include "common/tuning.h"

#include <math.h>

/* Starting and joining a team takes about as long as one core needs to stream this many vectors. */
enum { TEAM_COST_VECTORS = 3800 };
/* A copy to or from a plain layout also costs a team a barrier, and lines that change hands. */
enum { COPY_EFFORT = 4, COPY_COST_VECTORS = 2 * TEAM_COST_VECTORS };

static int64_t padded_bytes(const rb_tensor *tensor) {
    int64_t bytes = element_size(tensor->type);
    for (int axis = 0; axis < tensor->rank; axis++) {
        bytes *= rb_tensor_padded_dim(tensor, axis);
    }
    return bytes;
}

int64_t problem_bytes(const rb_problem *problem) {
    int64_t bytes = 0;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &problem->tensors[arg];
        const bool is_shared = arg == RB_DST && problem->inplace;
        if (tensor->access != RB_UNUSED && tensor->access != RB_READ_AT_BIND && !is_shared) {
            bytes += padded_bytes(tensor);
        }
    }
    return bytes;
}

static bool exceeds(const kernel *k, double cache_bytes) {
    return k->request->cold || (double)problem_bytes(k->problem) > cache_bytes;
}

bool is_beyond_private_caches(const kernel *k) {
    return exceeds(k, (double)k->request->caches.l2 * k->request->threads);
}

bool is_beyond_shared_cache(const kernel *k) {
    return exceeds(k, 0.85 * (double)k->request->caches.last_level);
}

bool crowds_shared_cache(const kernel *k) {
    return exceeds(k, 0.7 * (double)k->request->caches.last_level);
}

void choose_threads(kernel *k, double effort) {
    const int team = k->request->threads;
    const double vectors = (double)problem_bytes(k->problem) / k->loops->vector_bytes;
    double copied = 0;
    double cost = TEAM_COST_VECTORS;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *given = &k->request->problem->tensors[arg];
        if (k->is_copy[arg] && given->access != RB_READ_AT_BIND) {
            copied += (double)padded_bytes(given);
            cost += COPY_COST_VECTORS;
        }
    }
    const double work = vectors * (k->request->cold ? fmax(effort, 4) : effort) +
                        COPY_EFFORT * copied / k->loops->vector_bytes;
    const double saved = work * (team - 1) / team;
    k->threads = 1;
    if (team > 1 && kernel_choose(k, 2, saved > cost)) {
        k->threads = team;
    }
}

double effort_of_cycles(const kernel *k, double cycles) {
    const double vectors = (double)problem_bytes(k->problem) / k->loops->vector_bytes;
    return fmax(cycles / vectors / 1.5, 1);
}

/* Streaming saves reading each line before it is written, but goes at the speed of memory. So it
 * pays early for an output that is a small part of the work, and late for a team, which shares
 * that speed. */
bool streaming_pays(const kernel *k, double effort) {
    const rb_caches *caches = &k->request->caches;
    int64_t written = 0;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &k->problem->tensors[arg];
        written += tensor->access == RB_WRITE || tensor->access == RB_READ_WRITE
                       ? padded_bytes(tensor)
                       : 0;
    }
    /* On one thread, about a third of the bytes: two inputs to an output. */
    if ((2 * k->request->threads + .9) * (double)written <=
        (double)problem_bytes(k->problem) * effort) {
        return exceeds(k, 1.2 * (double)caches->l2 * k->request->threads);
    }
    /* A team may have more than one shared cache. The less it stores, the sooner that stops
     * mattering. */
    const double stored = (double)written / (double)problem_bytes(k->problem) / effort;
    const double caches_full = k->request->threads > 1 ? fmin(fmax(3.2 * stored, 1.25), 1.6) : 0.85;
    return exceeds(k, caches_full * (double)caches->last_level);
}

bool may_stream(const kernel *k, const rb_tensor *output) {
    /* A line that was just read is in the cache already, so streaming it saves nothing. */
    const bool is_read = k->problem->inplace || output->access == RB_READ_WRITE;
    return k->loops->streams && !is_read && is_beyond_private_caches(k);
}

bool choose_prefetch(kernel *k, bool pays) {
    if (!is_beyond_private_caches(k)) {
        return false;
    }
    const bool prefetches = kernel_choose(k, 2, pays);
    if (prefetches) {
        kernel_name(k, "prefetch");
    }
    return prefetches;
}
