#include "run/contender.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <string.h>

static black_box *flight;

/* Whose threads have the CPUs; null for the harness's. */
static contender *holder;

void contenders_report_to(black_box *box) {
    flight = box;
}

static void note_call(const contender *self, worker_place place) {
    flight->key = self->result.key;
    flight->info = self->result.info;
    flight->heartbeat++;
    flight->place = self->result.key.backend == NO_BACKEND ? IN_HARNESS : place;
}

void contender_take_cpus(contender *next) {
    if (next == holder) {
        return;
    }
    if (holder && holder->backend->rest && holder->created) {
        note_call(holder, IN_REST);
        holder->backend->rest(holder->kernel);
        flight->place = IN_HARNESS;
    }
    holder = next;
    if (next && next->backend->rest) {
        team_sleep();
    } else {
        team_wake();
    }
}

void contenders_yield() {
    contender_take_cpus(nullptr);
}

static void enter(contender *self, worker_place place) {
    contender_take_cpus(self);
    note_call(self, place);
}

static void leave(contender *self, rb_status status, const char *function) {
    flight->place = IN_HARNESS;
    rb_kernel_info *info = &self->result.info;
    info->impl[sizeof info->impl - 1] = '\0';
    info->isa[sizeof info->isa - 1] = '\0';
    info->reason[sizeof info->reason - 1] = '\0';
    if (status == RB_UNSUPPORTED) {
        contender_retire(self, STATUS_SKIP, "%s", info->reason[0] ? info->reason : "unsupported");
    } else if (status != RB_OK) {
        contender_retire(self, STATUS_FAIL, "the backend's %s failed%s%s", function,
                         info->reason[0] ? ": " : "", info->reason);
    }
}

bool contender_in_play(const contender *self) {
    return self->created &&
           (self->result.status == STATUS_PASS || self->result.status == STATUS_RELAXED);
}

void contender_retire(contender *self, row_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->result.note, sizeof self->result.note, format, arguments);
    va_end(arguments);
    self->result.status = status;
    self->result.time = (sample_summary){};
}

void contender_create(contender *self) {
    enter(self, IN_CREATE);
    const double start = seconds_now();
    const rb_status status =
        self->backend->create(&self->request, &self->kernel, &self->result.info);
    self->result.create_seconds = seconds_now() - start;
    self->created = status == RB_OK;
    leave(self, status, "create");
}

bool contender_bind(contender *self, void *const buffers[]) {
    enter(self, IN_BIND);
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        flight->buffers[arg] = (uintptr_t)buffers[arg];
    }
    leave(self, self->backend->bind(self->kernel, buffers, &self->result.info), "bind");
    return contender_in_play(self);
}

double contender_run(contender *self, int64_t calls) {
    rb_status (*const run)(void *) = self->backend->run;
    rb_status status = RB_OK;
    enter(self, IN_RUN);
    const double start = seconds_now();
    for (int64_t call = 0; call < calls && status == RB_OK; call++) {
        status = run(self->kernel);
        flight->heartbeat++;
    }
    const double seconds = seconds_now() - start;
    self->call_seconds = seconds / (double)calls;
    /* It is too late to call a problem unsupported. */
    leave(self, status == RB_OK ? RB_OK : RB_FAILED, "run");
    return seconds;
}

void contender_destroy(contender *self) {
    if (holder == self) {
        contenders_yield();
    }
    if (self->created) {
        note_call(self, IN_DESTROY);
        self->backend->destroy(self->kernel);
        flight->place = IN_HARNESS;
    }
    self->created = false;
}

static bool open_plugin(const char *path, const rb_backend **found, error *out) {
    /* Local, as two versions of one library may export the same names. Never closed: its threads
     * may outlive its kernels. */
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        return fail(out, "cannot load the backend: %s", dlerror());
    }
    const rb_backend *backend = dlsym(library, "ridgebench_backend");
    if (!backend) {
        return fail(out, "%s: not a ridgebench plug-in: it does not export ridgebench_backend",
                    path);
    }
    if (backend->interface_version != RB_INTERFACE_VERSION) {
        return fail(out,
                    "%s: built for plug-in interface version %u, but this ridgebench has version "
                    "%d; build it again against this ridgebench's headers",
                    path, backend->interface_version, RB_INTERFACE_VERSION);
    }
    if (!backend->name || !backend->name[0] || !backend->create || !backend->bind ||
        !backend->run || !backend->destroy) {
        return fail(out, "%s: a backend needs a name, create, bind, run and destroy", path);
    }
    *found = backend;
    return true;
}

const rb_backend *backend_load(const char *path, int index, greeting *hello) {
    const rb_backend *backend = &builtin_backend;
    flight->key = (contender_key){.backend = index};
    flight->heartbeat++;
    flight->place = IN_LOAD;
    const bool loaded =
        strcmp(path, "builtin") == 0 || open_plugin(path, &backend, &hello->failure);
    const char *version = loaded && backend->version ? backend->version() : nullptr;
    flight->place = IN_HARNESS;
    snprintf(hello->backends[index].name, sizeof hello->backends[0].name, "%s", backend->name);
    snprintf(hello->backends[index].version, sizeof hello->backends[0].version, "%s",
             version ? version : "unknown");
    return loaded ? backend : nullptr;
}
