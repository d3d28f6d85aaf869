/* Finds the fastest of a library's ways to do one problem, by timing them on the host's buffers. */
#ifndef PLUGINS_RACE_H
#define PLUGINS_RACE_H

#include <ridgebench/backend.h>

enum { MAX_WAYS = 8 };

typedef struct {
    const rb_request *request;
    int way_count;
    rb_status (*run)(void *kernel, int way); /* every way is already bound to the buffers */
    void *kernel;
    bool own_pool; /* the ways need OpenMP's threads to fall idle first */
} contest;

/* For rb_kernel_info.variants: the race's pick, then each way by itself. */
static inline int32_t variant_count(int way_count) {
    return way_count > 1 ? way_count + 1 : 1;
}

/* The way that the request names, or else the fastest; -1 if a way fails or memory runs out. The
 * buffers end as they began. The same request gets the same answer until another is raced, so the
 * way that was checked is the way that is timed. */
int choose_way(const contest *entrants, void *const buffers[RB_ARG_COUNT]);

#endif
