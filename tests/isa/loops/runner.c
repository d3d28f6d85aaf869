/* usage: isa_runner [--few-teams] ISA
 * Runs each trial on standard input through every variant of the builtin backend, with all buffers
 * against unmapped pages, and writes what came of it to standard output.
 *
 * A team doubles a problem's variants, and reaches no other loops. So for a slow emulator,
 * --few-teams gives one only to every fifth problem. */
#include "builtin.h"
#include "exchange.h"

#include <string.h>

/* The second machine's caches are so small that planners stream, prefetch and cut rows up. */
static const rb_request machines[] = {
    {.threads = 1, .caches = {48 << 10, 1 << 20, 32 << 20}},
    {.threads = 3, .caches = {2 << 10, 4 << 10, 8 << 10}, .cold = true}};

enum { MOST_VARIANTS = 256 };

typedef struct {
    rb_request request;
    rb_kernel_info info;
    void *kernel;
} variant;

typedef struct {
    int32_t number;
    rb_problem problem;
    buffer_set inputs;
    buffer_set reported; /* the latest that were written out */
    bool has_reported;
} trial;

static buffer_set place(const trial *self, page_edge edge) {
    buffer_set placed = self->inputs;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        if (placed.sizes[arg]) {
            placed.buffers[arg] = memcpy(guarded(arg, placed.sizes[arg], edge),
                                         self->inputs.buffers[arg], placed.sizes[arg]);
        }
    }
    if (self->problem.inplace) {
        placed.buffers[RB_DST] = placed.buffers[RB_SRC];
    }
    return placed;
}

static void report(trial *self, const buffer_set *placed) {
    bool is_new = !self->has_reported;
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        const size_t size = placed->sizes[arg];
        require(!size || markers_intact(arg), "the kernel wrote beside buffer %d", arg);
        if (size &&
            (is_new || memcmp(self->reported.buffers[arg], placed->buffers[arg], size) != 0)) {
            memcpy(self->reported.buffers[arg], placed->buffers[arg], size);
            is_new = true;
        }
    }
    self->has_reported = true;
    putchar(is_new ? OUTCOME_NEW : OUTCOME_SAME);
    if (is_new) {
        buffers_write(placed, stdout);
    }
}

/* Each problem comes in two trials, one after the other, so every variant meets both edges. The
 * second reuses the first's kernel, since under an emulator planning takes most of the time. */
static void run_variant(trial *self, variant *planned) {
    const rb_request *request = &planned->request;
    const bool is_first = self->number % 2 == 0;
    const rb_status status =
        is_first ? builtin_backend.create(request, &planned->kernel, &planned->info) : RB_OK;
    attempt run = {.trial = self->number,
                   .threads = request->threads,
                   .variant = request->variant,
                   .edge = (self->number + request->variant) % 2 ? AT_START : AT_END,
                   .info = planned->info};
    /* Out before the kernel runs, so that the judge can name one that crashes. */
    require(fwrite(&run, sizeof run, 1, stdout) == 1 && fflush(stdout) == 0, "cannot write");
    require(status == RB_OK, "refused: %s", run.info.reason);
    const buffer_set placed = place(self, run.edge);
    require(builtin_backend.bind(planned->kernel, placed.buffers, &run.info) == RB_OK &&
                builtin_backend.run(planned->kernel) == RB_OK,
            "the kernel failed");
    if (!is_first) {
        builtin_backend.destroy(planned->kernel);
    }
    report(self, &placed);
}

static void run_trial(trial *self, const char *isa, bool has_team) {
    static variant planned[sizeof machines / sizeof *machines][MOST_VARIANTS];
    for (size_t i = 0; i < sizeof machines / sizeof *machines; i++) {
        for (int number = 0; number == 0 || number < planned[i][0].info.variants; number++) {
            require(number < MOST_VARIANTS, "too many variants");
            rb_request *request = &planned[i][number].request;
            *request = machines[i];
            request->problem = &self->problem;
            request->threads = has_team ? request->threads : 1;
            request->isa = isa;
            request->variant = number;
            run_variant(self, &planned[i][number]);
        }
    }
}

int main(int argc, char **argv) {
    const bool has_few_teams = argc > 1 && strcmp(argv[1], "--few-teams") == 0;
    const char *isa = isa_to_test(argc - has_few_teams, argv + has_few_teams);
    static trial next; /* the planned requests point into it */
    for (; fread(&next.problem, sizeof next.problem, 1, stdin) == 1; next.number++) {
        next.inputs = buffers_allocate(&next.problem);
        next.reported = buffers_allocate(&next.problem);
        next.has_reported = false;
        require(buffers_read(&next.inputs, stdin), "the trials are cut short");
        run_trial(&next, isa, !has_few_teams || next.number / 2 % 5 == 0);
        buffers_free(&next.inputs);
        buffers_free(&next.reported);
    }
    return 0;
}
