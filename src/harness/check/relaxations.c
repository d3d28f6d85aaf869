#include "check/relaxations.h"

#include <ridgebench/backend.h>

const relaxation relaxation_table[] = {
    {RB_RELAX_TIES, "ties"},
    {RB_RELAX_FLUSHED_SUBNORMALS, "flushed_subnormals"},
    {RB_RELAX_S32_THROUGH_F32, "s32_through_f32"},
    {RB_RELAX_ONE_UNIT, "one_unit"},
    {RB_RELAX_FAST_FUNCTIONS, "fast_functions"},
    {RB_RELAX_NARROW_FUNCTIONS, "narrow_functions"},
    {RB_RELAX_F16_SUMS, "f16_sums"},
    {RB_RELAX_BF16_SUMS, "bf16_sums"},
    {RB_RELAX_NON_FINITE, "non_finite"},
};

const int relaxation_count = sizeof relaxation_table / sizeof *relaxation_table;

void print_relaxations(FILE *stream, uint32_t bits) {
    const char *separator = "";
    for (int i = 0; i < relaxation_count; i++) {
        if (bits & relaxation_table[i].bit) {
            fprintf(stream, "%s%s", separator, relaxation_table[i].name);
            separator = ", ";
        }
    }
}
