/* Made-up machines, for tests. */
#ifndef TESTS_SYNTHETIC_H
#define TESTS_SYNTHETIC_H

#include "machine/topology.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* cmocka's would hide the harness's function. */
#undef fail

/* 2 sockets x 2 NUMA nodes x 4 L3 domains x 8 cores x 2 threads. As on Linux, CPU n + 128 is the
 * sibling of CPU n. */
#define LARGE_SERVER                                                                               \
    "pack:2 numa:2 l3:4(size=33554432) l2:8(size=1048576) l1d:1(size=49152) core:1 "               \
    "pu:2(indexes=2*128:1*2)"

static inline topology synthetic(const char *description) {
    topology machine;
    error problem;
    setenv("HWLOC_SYNTHETIC", description, 1);
    assert_true(topology_load(&machine, &problem));
    assert_false(machine.is_real);
    return machine;
}

#endif
