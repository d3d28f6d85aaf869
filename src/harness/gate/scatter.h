/* Where a process's code, stack and heap lie can move a short kernel by a few percent. Whatever is
 * the same in every process of one side would pass for a change in its speed, so each sampler draws
 * these afresh, and they become noise that the statistics can see. */
#ifndef GATE_SCATTER_H
#define GATE_SCATTER_H

#include <stddef.h>

/* Gives this process its own copy of the code and constants of the program and of every library
 * loaded so far. Otherwise they stay on whichever physical pages the system cached their files in.
 * A system that forbids writable code leaves them there. */
void scatter_code();

/* A random number of bytes, up to a page, by which to shift the stack or the heap. Their offsets
 * within a page otherwise follow the lengths of paths and options. */
size_t scatter_padding();

#endif
