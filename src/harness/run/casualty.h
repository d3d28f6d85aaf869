/* Works out from a lost worker's black box what happened to it. */
#ifndef RUN_CASUALTY_H
#define RUN_CASUALTY_H

#include "run/link.h"

/* The `crash` outcome of the contender whose call the worker was in. */
outcome casualty_of(const worker_link *link, const rb_problem *problem);

#endif
