/* Moving a stretch of a view between its tensor and a dense tile. A route is the way to do that for
 * one view, which route.c picks. */
#ifndef KERNELS_MAP_ROUTE_H
#define KERNELS_MAP_ROUTE_H

#include "common/view.h"

typedef enum {
    /* Rectangles of the two innermost dimensions, by rows or by elements. Suits any view. */
    ROUTE_BOXES,
    /* To gather: each vector of the tile is shuffled together from a few vectors of the tensor. */
    ROUTE_SHUFFLES,
    /* The tensor is dense along an outer dimension of the view. */
    ROUTE_TRANSPOSE,
    /* To scatter: each vector of the tensor is shuffled from one of the tile, and stored but for
     * its gaps. */
    ROUTE_MASKED_STORES
} route_kind;

enum { SHUFFLED_CELLS = 4 /* done at once */ };

/* One vector of the tensor, and what it gives to one vector of a cell, or takes from it. Offsets
 * are in bytes. */
typedef struct {
    alignas(WIDEST_VECTOR) uint8_t from[WIDEST_VECTOR]; /* lane numbers, each `grain` wide */
    uint8_t keep[WIDEST_VECTOR];                        /* all ones in the lanes that move */
    int64_t tensor_offset;
    int32_t cell_offset;
    bool is_last; /* for this vector of the cell */
} route_window;

typedef struct {
    route_kind kind;
    int element_size;
    int64_t span; /* elements; an offset from here on is padding that the tensor lacks */
    int count;
    view_dim dims[MAX_DIGITS + 1]; /* the view's, and one of size 1 */
    int64_t runs[MAX_DIGITS + 1];  /* offsets are evenly spaced between multiples of this */

    /* Shuffles and transposes step along dims[depth], moving whole slices: all that lies inside. */
    int depth;
    int64_t slice;
    const uint32_t *slice_offsets; /* to transpose: each element's, in bytes */
    const uint32_t *reaches;       /* and the highest of them in each vector of a slice */
    int64_t cell;                  /* to shuffle: how many slices the windows cover */
    int64_t reach;                 /* to gather: the highest offset of a window */
    int grain;
    int window_count;
    const route_window *windows; /* to gather, from the cell's last vector to its first */

    int64_t tile; /* the elements that are best moved at once */
    /* A gather writes whole slices, and may spoil so many bytes after them. */
    int64_t overshoot;
    double cycles; /* for each element, roughly */
    bool prefetches;
} map_route;

typedef enum {
    TRANSFER_GATHER,  /* tensor to tile */
    TRANSFER_SCATTER, /* touches no other element of the tensor */
    /* For map_sum: the tile is added into a tensor whose dimensions are dense and broadcast by
     * turns. Both have four vectors of slack behind them. */
    TRANSFER_ADD_F32,
    TRANSFER_ADD_S32
} transfer_kind;

/* Of elements [begin, begin + count) of the view. */
typedef struct map_transfer {
    transfer_kind kind;
    const map_route *route;
    char *tensor;
    char *tile;
    int64_t begin;
    int64_t count;
} map_transfer;

/* Adds the products of two tiles of s32, as TRANSFER_ADD_S32 adds one tile. The tensor has their
 * sums modulo 2^64, and `highs` those of their high halves. For under 2^32 terms the two give the
 * sum. */
typedef struct map_products {
    map_transfer adding;
    const int32_t *factors; /* the second tile */
    int64_t *highs;
} map_products;

#endif
