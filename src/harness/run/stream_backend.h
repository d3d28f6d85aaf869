/* The stream loop as one more backend, so that it is timed exactly as the kernels are. It reads and
 * writes a problem's own buffers, for as many bytes as the problem's cost names. */
#ifndef RUN_STREAM_BACKEND_H
#define RUN_STREAM_BACKEND_H

#include <ridgebench/backend.h>

/* Its `bind` takes one buffer more, in place of the workspace that a real backend keeps. */
enum { WORKSPACE_BUFFER = RB_ARG_COUNT, TIMED_BUFFERS };

/* It knows how many variants it has once it is bound. */
extern const rb_backend stream_backend;

#endif
