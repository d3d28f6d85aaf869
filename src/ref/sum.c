#include "sum.h"

double exact_quotient(wide_integer dividend, int64_t divisor) {
    if (dividend < 0) {
        return -exact_quotient(-dividend, divisor);
    }
    if (dividend < (wide_integer)1 << 50) {
        return (double)(int64_t)dividend / (double)divisor;
    }
    const int64_t whole = (int64_t)(dividend / divisor);
    const int64_t rest = (int64_t)(dividend % divisor);
    const double fraction = (double)rest / (double)divisor;
    const double margin = 0x1p-20; /* shows beside any 32-bit integer */
    if (rest == divisor - rest) {
        return (double)whole + 0.5;
    }
    return (double)whole + (rest < divisor - rest ? ref_min(fraction, 0.5 - margin)
                                                  : ref_max(fraction, 0.5 + margin));
}
