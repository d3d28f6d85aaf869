#include "ref/formats.h"

#include <float.h>

const ref_format ref_formats[RB_TYPE_COUNT] = {
    [RB_F32] = {-FLT_MAX, FLT_MAX, FLT_MIN, 23},
    [RB_F16] = {-65504, 65504, 0x1p-14, 10},
    [RB_BF16] = {-0x1.fep127, 0x1.fep127, FLT_MIN, 7},
    [RB_S32] = {INT32_MIN, INT32_MAX, 0, 0},
    [RB_S8] = {INT8_MIN, INT8_MAX, 0, 0},
    [RB_U8] = {0, UINT8_MAX, 0, 0},
    [RB_F8_E5M2] = {-57344, 57344, 0x1p-14, 2},
    [RB_F8_E4M3] = {-448, 448, 0x1p-6, 3},
};
