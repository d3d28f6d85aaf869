/* Chooses kernels by the names of their implementations, as benchdnn's --impl and --skip-impl do.
 */
#ifndef RUN_IMPL_FILTER_H
#define RUN_IMPL_FILTER_H

enum { IMPL_LIST_SIZE = 256 };

/* Comma lists of names. An empty list leaves nothing out. */
typedef struct {
    char only[IMPL_LIST_SIZE];
    char skip[IMPL_LIST_SIZE];
} impl_filter;

/* A name must start a word of the implementation's: `ref` is not found in `prefetch`. */
bool impl_is_wanted(const impl_filter *filter, const char *impl);

#endif
