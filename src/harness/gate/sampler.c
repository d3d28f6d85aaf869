#include "gate/sampler.h"

#include "gate/scatter.h"
#include "run/arena.h"
#include "run/plan.h"
#include "run/rows.h"

#include <alloca.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

static constexpr double long_call = 1e-3;
static constexpr double settling_seconds = 100e-6;
static constexpr double batch_seconds = 150e-6;

typedef struct {
    workbench bench;
    greeting hello;
    black_box box;
    suite *problem;
    checker *filler;
    arena buffers;
    void *volatile stack_padding; /* volatile, or the compiler would drop them */
    void *volatile heap_padding;
} sampler;

enum { FIELD_ID, FIELD_BACKEND, FIELD_THREADS, FIELD_CACHE, FIELD_VARIANT, FIELD_ISA, FIELDS };

static bool set_up(sampler *self, const run_options *options, error *out) {
    workbench *bench = &self->bench;
    bench->options = *options;
    contenders_report_to(&self->box);
    if (!topology_load(&bench->machine, out) ||
        !options_resolve(&bench->options, &bench->machine, thread_limits_here(), out)) {
        return false;
    }
    if (!workbench_open(bench, &self->hello)) {
        return fail(out, "%s", self->hello.failure.text);
    }
    scatter_code();
    return true;
}

static void close_case(sampler *self) {
    if (self->bench.contender_count > 0) {
        contenders_yield();
        contender_destroy(&self->bench.contenders[0]);
    }
    checker_free(self->filler);
    if (self->problem) {
        suite_free(self->problem);
    }
    self->bench.contender_count = 0;
    self->filler = nullptr;
    self->problem = nullptr;
}

/* A row names a backend by its path if two share a name, and may name an ISA of its own choice. */
static contender_key key_for(const sampler *self, char *const fields[FIELDS]) {
    const run_options *options = &self->bench.options;
    contender_key key = {.variant = (int)strtol(fields[FIELD_VARIANT], nullptr, 10)};
    for (int i = 0; i < options->backend_count; i++) {
        if (strcmp(fields[FIELD_BACKEND], options->backends[i]) == 0 ||
            strcmp(fields[FIELD_BACKEND], self->hello.backends[i].name) == 0) {
            key.backend = i;
        }
    }
    for (int i = 0; i < options->isa_count; i++) {
        key.isa = strcmp(fields[FIELD_ISA], options->isas[i]) == 0 ? i : key.isa;
    }
    return key;
}

/* Cold runs keep their own memory, as one side would warm the other's next set, and so do those
 * that care where or how their pages lie. */
static void choose_memory(workbench *bench) {
    const bool shares =
        !bench->job.cold && !bench->options.small_pages && bench->machine.numa_nodes <= 1;
    const int file = shares ? SAMPLER_MEMORY : PRIVATE_MEMORY;
    if (file != bench->memory.file) {
        region_release(&bench->timed);
        bench->memory.file = file;
    }
}

/* The other side has had the CPUs, so a short call is first repeated until it has settled. */
static double time_turn(arena *buffers, contender *kernel) {
    const double start = seconds_now();
    double seconds = arena_time(buffers, kernel, 1);
    if (seconds >= long_call) {
        return seconds;
    }
    for (int64_t calls = 2;
         contender_in_play(kernel) && (calls <= 4 || seconds_now() - start < settling_seconds);
         calls *= 2) {
        seconds = arena_time(buffers, kernel, calls / 2) * 2 / (double)calls;
    }
    const int64_t calls = (int64_t)ceil(batch_seconds / fmax(seconds, 1e-9));
    return arena_time(buffers, kernel, calls) / (double)calls;
}

static bool open_case(sampler *self, char *const fields[FIELDS], error *out) {
    workbench *bench = &self->bench;
    close_case(self);
    bench->job = (job){.threads = (int)strtol(fields[FIELD_THREADS], nullptr, 10),
                       .cold = strcmp(fields[FIELD_CACHE], cache_mode_name(true)) == 0};
    self->problem = suite_load(1, &fields[FIELD_ID], out);
    if (!self->problem || !workbench_form_team(bench, out)) {
        return false;
    }
    suite_get(self->problem, 0, &bench->entry);
    contender *kernel = workbench_add_contender(bench, key_for(self, fields));
    contender_create(kernel);
    self->filler = checker_create(&bench->entry, DATA_UNCHECKED, bench->options.seed);
    choose_memory(bench);
    if (!self->filler || !arena_open(&self->buffers, bench, self->filler)) {
        return fail(out, "not enough memory for the tensors");
    }
    return (contender_in_play(kernel) && contender_bind(kernel, self->buffers.buffers)) ||
           fail(out, "%s", kernel->result.note);
}

static bool obey(sampler *self, char *line, double *seconds, error *out) {
    const char *verb = strsep(&line, "\t\n");
    if (strcmp(verb, "time") == 0 && self->bench.contender_count > 0) {
        contender *kernel = &self->bench.contenders[0];
        *seconds = time_turn(&self->buffers, kernel);
        return contender_in_play(kernel) || fail(out, "%s", kernel->result.note);
    }
    char *fields[FIELDS];
    for (int i = 0; i < FIELDS; i++) {
        fields[i] = strsep(&line, "\t\n");
    }
    if (strcmp(verb, "open") != 0 || !fields[FIELDS - 1]) {
        return fail(out, "this version does not know the request '%s'", verb);
    }
    return open_case(self, fields, out);
}

bool sampler_serve(const run_options *options, error *out) {
    static sampler self;
    FILE *requests = fdopen(SAMPLER_CHANNEL, "r");
    if (!requests) {
        return fail(out, "only `ridgebench gate` runs this command");
    }
    /* The gate keeps this process stopped between turns, and might die before it lets it go. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    self.stack_padding = alloca(scatter_padding());
    self.heap_padding = malloc(scatter_padding());
    const bool ready = set_up(&self, options, out);
    char *line = nullptr;
    size_t room = 0;
    while (ready && getline(&line, &room, requests) > 0) {
        error reason;
        double seconds = 0;
        if (obey(&self, line, &seconds, &reason)) {
            dprintf(SAMPLER_CHANNEL, "ok\t%.9g\n", seconds);
        } else {
            dprintf(SAMPLER_CHANNEL, "error\t%.*s\n", (int)strcspn(reason.text, "\n"), reason.text);
        }
    }
    close_case(&self);
    free(self.heap_padding);
    free(line);
    fclose(requests);
    return ready;
}
