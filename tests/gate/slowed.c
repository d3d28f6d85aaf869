/* Stands between the program and its own kernels, by the linker's --wrap. For the problem whose id
 * is SLOWED_PROBLEM, it adds arithmetic that takes SLOWED_PERCENT of the kernel's time. */
#include "core/id.h"
#include "machine/team.h"

#include <ridgebench/backend.h>
#include <stdlib.h>
#include <string.h>

extern const rb_backend real_backend __asm__("__real_builtin_backend");
extern const rb_backend slowed_backend __asm__("__wrap_builtin_backend");

/* Reading the clock around every short call would cost more than was asked for, so one call in
 * about this time does the extra work of all. */
static constexpr double instalment_seconds = 20e-6;

static int calls_unpaid;
static int calls_an_instalment = 1;
static const void *slowed_kernel;
static double extra_share;
static double owed_seconds; /* below zero after an overshoot, which the next call makes good */

static rb_status create(const rb_request *request, void **kernel, rb_kernel_info *info) {
    const rb_status status = real_backend.create(request, kernel, info);
    const char *victim = getenv("SLOWED_PROBLEM");
    const char *percent = getenv("SLOWED_PERCENT");
    char id[PROBLEM_TEXT_SIZE];
    problem_id(request->problem, id);
    slowed_kernel = status == RB_OK && victim && strcmp(id, victim) == 0 ? *kernel : nullptr;
    extra_share = percent ? strtod(percent, nullptr) / 100 : 0;
    return status;
}

static rb_status run(void *kernel) {
    if (kernel != slowed_kernel || ++calls_unpaid < calls_an_instalment) {
        return real_backend.run(kernel);
    }
    const double start = seconds_now();
    const rb_status status = real_backend.run(kernel);
    double now = seconds_now();
    const double until = now + extra_share * (now - start) * calls_unpaid + owed_seconds;
    calls_an_instalment = 1 + (int)(instalment_seconds / (now - start + 1e-9));
    calls_unpaid = 0;
    volatile double work = 1;
    while (now < until) {
        work = work * 0.5 + 1;
        now = seconds_now();
    }
    /* Being descheduled is no credit. */
    owed_seconds = now - until < 1e-6 ? until - now : 0;
    return status;
}

static const char *version() {
    return real_backend.version();
}

static rb_status bind(void *kernel, void *const buffers[RB_ARG_COUNT], rb_kernel_info *info) {
    return real_backend.bind(kernel, buffers, info);
}

static void destroy(void *kernel) {
    real_backend.destroy(kernel);
}

const rb_backend slowed_backend = {
    RB_INTERFACE_VERSION, "builtin", version, create, bind, run, destroy, nullptr};
