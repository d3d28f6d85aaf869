/* Why a benchdnn line is skipped rather than refused: benchdnn skips it too, or it asks for what
 * ridgebench lacks. Both give null for a line that can run. */
#ifndef BENCHDNN_SKIPS_H
#define BENCHDNN_SKIPS_H

#include "case.h"

const char *skip_for_options(const benchdnn_case *given);
/* `inplace` stands in for the problem's own, which is not yet set when a line is read. */
const char *skip_for_problem(const rb_problem *problem, bool inplace);

#endif
