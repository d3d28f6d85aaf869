#include "common/tuning.h"

#include <math.h>

enum { COPY_EFFORT = 4 };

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

double shared_cache_bytes(const kernel *k) {
    const rb_caches *caches = &k->request->caches;
    if (this_cpu()->has_mesh) {
        return 1.35 * (double)caches->l2 * k->request->threads;
    }
    return this_cpu()->cache_share * (double)caches->last_level;
}

bool is_beyond_shared_cache(const kernel *k) {
    return exceeds(k, 0.85 * shared_cache_bytes(k));
}

bool crowds_shared_cache(const kernel *k) {
    return exceeds(k, 0.7 * shared_cache_bytes(k));
}

void choose_threads(kernel *k, double effort) {
    const int team = k->request->threads;
    const double vectors = (double)problem_bytes(k->problem) / k->loops->vector_bytes;
    double copied = 0;
    double cost = this_cpu()->team_cost_vectors;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *given = &k->request->problem->tensors[arg];
        if (k->is_copy[arg] && given->access != RB_READ_AT_BIND) {
            const bool is_read = given->access == RB_READ; /* and its padding is not */
            copied += (double)padded_bytes(is_read ? &k->problem->tensors[arg] : given);
            cost += 2 * this_cpu()->team_cost_vectors; /* a barrier, and lines that change hands */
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
 * pays late for a team, which shares that speed; and early for an output that is a small part of
 * the work, where one store fills a line. */
bool streaming_pays(const kernel *k, double effort) {
    const rb_caches *caches = &k->request->caches;
    if (this_cpu()->has_mesh) {
        return is_beyond_shared_cache(k);
    }
    int64_t written = 0;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const rb_tensor *tensor = &k->problem->tensors[arg];
        written += tensor->access == RB_WRITE || tensor->access == RB_READ_WRITE
                       ? padded_bytes(tensor)
                       : 0;
    }
    /* On one thread, about a third of the bytes: two inputs to an output. */
    const bool writes_little = (2 * k->request->threads + .9) * (double)written <=
                               (double)problem_bytes(k->problem) * effort;
    if (writes_little && this_cpu()->has_line_wide_vectors) {
        return exceeds(k, 1.2 * (double)caches->l2 * k->request->threads);
    }
    /* A team may have more than one shared cache. The less it stores, the sooner that stops
     * mattering. */
    const double stored = (double)written / (double)problem_bytes(k->problem) / effort;
    const double caches_full = k->request->threads > 1 ? fmin(fmax(3.2 * stored, 1.25), 1.6) : 0.85;
    return exceeds(k, caches_full * shared_cache_bytes(k));
}

bool may_stream(const kernel *k, const rb_tensor *output) {
    /* A line that was just read is in the cache already, so streaming it saves nothing. */
    const bool is_read = k->problem->inplace || output->access == RB_READ_WRITE;
    return k->loops->streams && !is_read && is_beyond_private_caches(k);
}

/* Of a mesh Xeon's shared cache, a team can count on about a quarter. */
bool hardware_fetches_ahead(const kernel *k) {
    return this_cpu()->has_mesh && !exceeds(k, (double)k->request->caches.last_level / 4);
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
