/* The process in which one side of a gate times its kernels, a turn of about a millisecond at a
 * time, so that the other side's turns can come between. It checks nothing: the gate has done that.
 *
 * The two sides may be different versions, so this protocol must last. It is lines of text on
 * descriptor SAMPLER_CHANNEL, with tabs between fields:
 *
 *     requests   open ID BACKEND THREADS CACHE VARIANT ISA
 *                time
 *     answers    ok SECONDS (for one call; 0 after `open`)
 *                error REASON
 */
#ifndef GATE_SAMPLER_H
#define GATE_SAMPLER_H

#include "run/options.h"

/* SAMPLER_MEMORY is a file in memory, on which both sides lay their tensors. Which physical pages a
 * tensor gets can move a cache-sized kernel by a tenth, so they must be the same ones. */
enum { SAMPLER_CHANNEL = 3, SAMPLER_MEMORY = 4 };

/* Returns once the gate closes the channel. */
bool sampler_serve(const run_options *options, error *out);

#endif
