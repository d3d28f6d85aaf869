#include "run/worker.h"

#include "run/judge.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

/* Mappings past this size are given back as soon as they have served. */
static constexpr size_t memory_kept = (size_t)1 << 30;

static workbench bench;
static outcome casualties[MAX_CONTENDERS];
static black_box *box;
static struct sigaction earlier_fault_action;

/* Notes the address, and leaves the fault to whatever would have had it, such as a sanitizer. */
static void note_fault(int signal_number, siginfo_t *info, void *) {
    sigaction(signal_number, &earlier_fault_action, nullptr);
    if (info->si_code > 0) {
        box->fault_address = (uintptr_t)info->si_addr; /* the access will now fault again */
    } else {
        raise(signal_number);
    }
}

/* Ctrl-C reaches the whole process group, but only the command decides how a run ends. */
static void set_up_signals() {
    const struct sigaction on_fault = {.sa_sigaction = note_fault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &on_fault, &earlier_fault_action);
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "ridgebench-work");
}

static contender *add_contender(contender_key key) {
    contender *added = workbench_add_contender(&bench, key);
    for (int i = 0; i < bench.job.casualty_count; i++) {
        if (memcmp(&casualties[i].key, &key, sizeof key) == 0) {
            added->result = casualties[i];
            return added;
        }
    }
    contender_create(added);
    return added;
}

/* A plug-in that chooses its own ISA gives the same kernel, or refusal, whichever is asked for. */
static bool repeats_earlier(const contender *last) {
    for (const contender *other = bench.contenders; other < last; other++) {
        if (last->backend != &builtin_backend &&
            other->result.key.backend == last->result.key.backend &&
            other->result.key.variant == 0 &&
            strcmp(other->result.info.isa, last->result.info.isa) == 0 &&
            strcmp(other->result.info.reason, last->result.info.reason) == 0) {
            return true;
        }
    }
    return false;
}

static bool has_unwanted_name(const contender *who) {
    const char *impl = who->result.info.impl;
    return contender_in_play(who) && impl[0] && !impl_is_wanted(&bench.job.how.impls, impl);
}

/* The last contender gives its place to the next variant, for as long as its name is left out. */
static void find_wanted_variant(contender *last) {
    contender_key key = last->result.key;
    const int variants = last->result.info.variants;
    for (key.variant++;
         has_unwanted_name(last) && key.variant < variants && key.variant < MAX_VARIANTS;
         key.variant++) {
        contender_destroy(last);
        bench.contender_count--;
        add_contender(key);
    }
}

static void add_contenders_of(int backend) {
    for (int isa = 0; isa < bench.options.isa_count; isa++) {
        contender *pick = add_contender((contender_key){backend, isa, 0});
        if (pick->result.status != STATUS_CRASH && repeats_earlier(pick)) {
            contender_destroy(pick);
            bench.contender_count--;
            continue;
        }
        if (!bench.options.all_variants) {
            find_wanted_variant(pick);
            continue;
        }
        const int variants = pick->result.info.variants;
        for (int variant = 1; variant < variants && variant < MAX_VARIANTS; variant++) {
            add_contender((contender_key){backend, isa, variant});
        }
    }
}

static void release_if_large(region areas[], int count) {
    size_t bytes = 0;
    for (int i = 0; i < count; i++) {
        bytes += areas[i].bytes;
    }
    for (int i = 0; i < count && bytes > memory_kept; i++) {
        region_release(&areas[i]);
    }
}

static void run_problem() {
    options_take_treatment(&bench.options, &bench.job.how);
    for (int backend = 0; backend < bench.options.backend_count; backend++) {
        if (bench.job.backends & 1U << backend) {
            add_contenders_of(backend);
        }
    }
    check_contenders(&bench);
    release_if_large(bench.guarded, RB_ARG_COUNT);
    if (bench.options.timed) {
        time_contenders(&bench);
    }
    contenders_yield();
    team_read_cpus(bench.report.cpus);
    for (int i = 0; i < bench.contender_count; i++) {
        contender_destroy(&bench.contenders[i]);
    }
    release_if_large(&bench.timed, 1);
    bench.report.outcome_count = bench.contender_count;
}

static void answer_job(FILE *replies) {
    ceilings_table table = {};
    bench.report = (job_report){};
    bench.contender_count = 0;
    const bool ready = workbench_form_team(&bench, &bench.report.failure);
    if (ready && !bench.job.wants_ceilings) {
        run_problem();
    } else if (ready && !ceilings_measure(&bench.team, &bench.memory, bench.job.ceilings, &table)) {
        fail(&bench.report.failure, "not enough memory to measure the ceilings");
    }
    fwrite(&bench.report, sizeof bench.report, 1, replies);
    for (int i = 0; i < bench.contender_count; i++) {
        fwrite(&bench.contenders[i].result, sizeof(outcome), 1, replies);
    }
    if (bench.job.wants_ceilings) {
        fwrite(&table, sizeof table, 1, replies);
    }
}

static bool receive_job(FILE *orders) {
    if (fread(&bench.job, sizeof bench.job, 1, orders) != 1) {
        return false;
    }
    const size_t count = (size_t)bench.job.casualty_count;
    if (fread(casualties, sizeof *casualties, count, orders) != count) {
        return false;
    }
    if (bench.job.new_entry) {
        judges_release(&bench);
        entry_release(&bench.entry);
        return entry_receive(orders, &bench.entry);
    }
    return true;
}

static bool greet(FILE *replies) {
    greeting hello = {};
    const bool ok = topology_load(&bench.machine, &hello.failure) && workbench_open(&bench, &hello);
    fwrite(&hello, sizeof hello, 1, replies);
    return ok;
}

static int inherited_descriptor(const char *text) {
    const int descriptor = (int)strtol(text, nullptr, 10);
    return fcntl(descriptor, F_SETFD, FD_CLOEXEC) == 0 ? descriptor : -1;
}

int worker_main(int argc, char **argv) {
    static char reply_buffer[64 << 10]; /* so that a reply wakes the command once */
    if (argc != 4) {
        return EXIT_FAILURE;
    }
    const int channel = inherited_descriptor(argv[2]);
    box = mmap(nullptr, sizeof *box, PROT_READ | PROT_WRITE, MAP_SHARED,
               inherited_descriptor(argv[3]), 0);
    if (channel < 0 || box == MAP_FAILED) {
        return EXIT_FAILURE;
    }
    FILE *orders = fdopen(channel, "r");
    FILE *replies = fdopen(channel, "w");
    if (!orders || !replies || fread(&bench.options, sizeof bench.options, 1, orders) != 1) {
        exit(EXIT_FAILURE);
    }
    setvbuf(replies, reply_buffer, _IOFBF, sizeof reply_buffer);
    set_up_signals();
    contenders_report_to(box);
    const bool ready = greet(replies);
    while (fflush(replies) == 0 && ready && receive_job(orders)) {
        answer_job(replies);
    }
    exit(EXIT_SUCCESS); /* which closes the two streams */
}
