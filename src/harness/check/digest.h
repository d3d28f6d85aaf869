/* A fast 64-bit fingerprint of bytes. It is the same on every run and at any team size. */
#ifndef CHECK_DIGEST_H
#define CHECK_DIGEST_H

#include <stddef.h>
#include <stdint.h>

/* Chain calls through `seed`. Large inputs go to the current OpenMP team. */
uint64_t digest_bytes(const void *data, size_t bytes, uint64_t seed);

#endif
