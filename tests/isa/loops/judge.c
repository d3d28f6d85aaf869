/* usage: isa_judge SUITE COMMAND...
 * Hands the suite's problems, with typical and with edge data, to the runner that COMMAND starts,
 * and holds every result to the reference, as `ridgebench check` would. */
#include "check/checker.h"
#include "exchange.h"

#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SEED = 1, TRIALS_A_PROBLEM = 2, MOST_FAULTS_SHOWN = 10 };

typedef struct {
    suite_entry entry;
    checker *state;
    buffer_set set;
} trial;

typedef struct {
    FILE *file;
    attempt next;
    bool has_next;
    long runs;
    long faults;
} results;

static void trial_open(trial *self, suite *problems, int64_t number) {
    suite_get(problems, number / TRIALS_A_PROBLEM, &self->entry);
    const data_kind kind = number % TRIALS_A_PROBLEM ? DATA_EDGE : DATA_TYPICAL;
    self->state = checker_create(&self->entry, kind, SEED);
    require(self->state, "out of memory");
    self->set = buffers_allocate(&self->entry.problem);
    checker_fill(self->state, self->set.buffers);
}

static void trial_close(trial *self) {
    checker_free(self->state);
    buffers_free(&self->set);
}

static void write_trials(suite *problems, FILE *to) {
    for (int64_t number = 0; number < suite_size(problems) * TRIALS_A_PROBLEM; number++) {
        trial next;
        trial_open(&next, problems, number);
        require(fwrite(&next.entry.problem, sizeof next.entry.problem, 1, to) == 1, "cannot write");
        buffers_write(&next.set, to);
        trial_close(&next);
    }
    require(fflush(to) == 0 && fseek(to, 0, SEEK_SET) == 0, "cannot write");
}

/* Returns the exit status, as a shell gives it. */
static int run_command(char *const command[], FILE *input, FILE *output) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    pid_t child = 0;
    int status = 0;
    require(posix_spawnp(&child, command[0], &actions, nullptr, command, environ) == 0 &&
                waitpid(child, &status, 0) == child,
            "cannot run %s", command[0]);
    posix_spawn_file_actions_destroy(&actions);
    require(fseek(output, 0, SEEK_SET) == 0, "cannot read the results");
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void read_attempt(results *from) {
    from->has_next = fread(&from->next, sizeof from->next, 1, from->file) == 1;
}

static void add_fault(results *from, const trial *self, const char *note, const char *detail) {
    const attempt *run = &from->next;
    if (from->faults++ < MOST_FAULTS_SHOWN) {
        printf("%s, %s data, variant %d (%s) of %d threads, at a page's %s: %s\n%s\n",
               self->entry.id, run->trial % TRIALS_A_PROBLEM ? "edge" : "typical", run->variant,
               run->info.impl, run->threads, run->edge == AT_END ? "end" : "start", note, detail);
    }
}

static uint32_t relaxations_for(const rb_problem *problem) {
    for (int arg = 0; arg < RB_ARG_COUNT && f16_ties_are_unreliable(); arg++) {
        const rb_tensor *tensor = &problem->tensors[arg];
        if (tensor->type == RB_F16 &&
            (tensor->access == RB_WRITE || tensor->access == RB_READ_WRITE)) {
            return RB_RELAX_TIES;
        }
    }
    return 0;
}

static void judge_attempt(results *from, trial *self) {
    const int outcome = fgetc(from->file);
    if (outcome == OUTCOME_NEW && buffers_read(&self->set, from->file)) {
        verdict result;
        checker_verify(self->state, self->set.buffers, relaxations_for(&self->entry.problem),
                       &result);
        if (result.kind == VERDICT_FAIL) {
            add_fault(from, self, result.note, result.detail);
        }
    } else if (outcome != OUTCOME_SAME) {
        add_fault(from, self, "the runner stopped here", "");
    }
    from->runs++;
}

/* Returns how many trials have results. */
static int64_t judge_trials(suite *problems, results *from) {
    int64_t number = 0;
    for (read_attempt(from); from->has_next && from->next.trial == number; number++) {
        trial next;
        trial_open(&next, problems, number);
        for (; from->has_next && from->next.trial == number; read_attempt(from)) {
            judge_attempt(from, &next);
        }
        trial_close(&next);
    }
    return number;
}

int main(int argc, char **argv) {
    require(argc >= 3, "usage: %s SUITE COMMAND...", argv[0]);
    error problem;
    suite *problems = suite_load(1, argv + 1, &problem);
    require(problems, "%s", problem.text);
    FILE *trials = tmpfile();
    results outcomes = {.file = tmpfile()};
    require(trials && outcomes.file, "cannot make a temporary file");

    write_trials(problems, trials);
    const int status = run_command(argv + 2, trials, outcomes.file);
    const long wanted = suite_size(problems) * TRIALS_A_PROBLEM;
    const long judged = judge_trials(problems, &outcomes);
    printf("%ld of %ld trials, %ld runs, %ld faults; the runner's status was %d\n", judged, wanted,
           outcomes.runs, outcomes.faults, status);
    suite_free(problems);
    fclose(trials);
    fclose(outcomes.file);
    if (status != 0) {
        return status;
    }
    return judged == wanted && outcomes.faults == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
