/* A backend for testing the runner. It adds dense f32 tensors in three equal variants, and on a
 * problem of 13 elements it does what the environment's MOOD says. It also fails whenever the
 * runner breaks a promise that a backend can see. */
#include <ridgebench/backend.h>

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef VERSION
#define VERSION RB_INTERFACE_VERSION
#endif

typedef struct {
    const rb_request *request;
    int64_t elements;
    int64_t calls;
    float *a, *b, *sum;
    uintptr_t lowest, highest; /* of the buffers of the timed calls */
} kernel;

static bool in_mood(const kernel *self, const char *mood) {
    const char *wanted = getenv("MOOD");
    return self->elements == 13 && wanted && strcmp(wanted, mood) == 0;
}

static rb_status create(const rb_request *request, void **made, rb_kernel_info *info) {
    if (request->problem->alg != RB_ADD) {
        snprintf(info->reason, sizeof info->reason, "=only \"add\", \033[31mplease");
        return RB_UNSUPPORTED;
    }
    kernel *self = malloc(sizeof *self);
    if (!self) {
        return RB_FAILED;
    }
    *self = (kernel){.request = request,
                     .elements = rb_tensor_elements(&request->problem->tensors[RB_DST]),
                     .lowest = UINTPTR_MAX};
    *made = self;
    snprintf(info->impl, sizeof info->impl, "way%d", request->variant);
    info->variants = 3;
    info->read_slack = in_mood(self, "read_slack") || in_mood(self, "write_slack") ? 16 : 0;
    return RB_OK;
}

static rb_status bind(void *made, void *const buffers[RB_ARG_COUNT], rb_kernel_info *) {
    kernel *self = made;
    self->a = buffers[RB_SRC];
    self->b = buffers[RB_SRC1];
    self->sum = buffers[RB_DST];
    return RB_OK;
}

static void die_if_asked(const kernel *self) {
    if (in_mood(self, "abort") || (in_mood(self, "abort_late") && self->calls == 5) ||
        (in_mood(self, "abort_variant") && self->request->variant == 1)) {
        abort();
    }
    if (in_mood(self, "stall") && self->calls == 3) {
        usleep(10000);
    }
    if (in_mood(self, "exit")) {
        _exit(0);
    }
    if (in_mood(self, "hang")) {
        fputs("hanging\n", stderr);
        pause();
    }
}

static void stray_if_asked(kernel *self) {
    volatile float *a = self->a;
    if (in_mood(self, "read_before")) {
        (void)a[-1];
    } else if (in_mood(self, "read_after") || in_mood(self, "read_slack")) {
        (void)a[self->elements + 3];
    } else if (in_mood(self, "write_slack")) {
        self->sum[self->elements] = 1;
    } else if (in_mood(self, "change_input_once") && self->calls == 5) {
        a[0] += 1;
    } else if (in_mood(self, "chatter") && self->calls == 1) {
        puts("chatter");
    }
}

/* The environment is what the builds of this file share. */
static bool has_cpus_to_itself() {
#ifdef OWN_POOL
    return getenv("POOL_SPINS") || setenv("POOL_SPINS", "1", 1) == 0;
#else
    return !getenv("POOL_SPINS");
#endif
}

static rb_status run(void *made) {
    kernel *self = made;
    if (++self->calls > 2) {
        const uintptr_t address = (uintptr_t)self->a;
        self->lowest = address < self->lowest ? address : self->lowest;
        self->highest = address > self->highest ? address : self->highest;
    }
    die_if_asked(self);
    bool normal = true;
    for (int64_t i = 0; i < self->elements; i++) {
        normal = normal && (isnormal(self->a[i]) || self->a[i] == 0);
        self->sum[i] = self->a[i] + self->b[i];
    }
    stray_if_asked(self);
    return normal && has_cpus_to_itself() ? RB_OK : RB_FAILED;
}

static void destroy(void *made) {
    kernel *self = made;
    if (in_mood(self, "tell")) {
        const size_t range = self->highest - self->lowest;
        fprintf(stderr, "timed buffers range over %zu caches\n",
                range / self->request->caches.last_level);
    }
    if (in_mood(self, "abort_in_destroy")) {
        abort();
    }
    free(self);
}

#ifdef OWN_POOL
static void rest(void *) {
    unsetenv("POOL_SPINS");
}
#endif

const rb_backend ridgebench_backend = {.interface_version = VERSION,
                                       .name = NAME,
                                       .create = create,
                                       .bind = bind,
                                       .run = run,
#ifdef OWN_POOL
                                       .rest = rest,
#endif
                                       .destroy = destroy};
