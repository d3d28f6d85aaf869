#include "cli/benchdnn.h"

#include "cli/arguments.h"
#include "cli/benchdnn_output.h"
#include "spec/suite_writer.h"

#include <stdlib.h>
#include <string.h>

/* What benchdnn's --mode=F allows a problem. */
static constexpr double FAST_SECONDS = 0.01;

bool is_benchdnn_line(const char *first_argument) {
    return first_argument[0] == '-' || strcmp(first_argument, benchdnn_command.name) == 0;
}

/* How many arguments from `word` on make up one of ridgebench's options; 0 if it is benchdnn's. */
static int own_option_length(const char *word) {
    const option *options[MAX_OPTIONS];
    command_options(&benchdnn_command, options);
    if (strncmp(word, "--impl=", 7) == 0 && strcmp(word + 7, "all") != 0 &&
        strcmp(word + 7, "pick") != 0) {
        return 0;
    }
    for (const option *const *known = options; *known != nullptr && word[0] == '-'; known++) {
        const size_t length = strlen((*known)->name);
        const bool is_short = (*known)->letter != 0 && word[1] == (*known)->letter;
        const bool is_long = word[1] == '-' && strcspn(word + 2, "=") == length &&
                             strncmp(word + 2, (*known)->name, length) == 0;
        if (is_short || is_long) {
            return (*known)->value != nullptr && word[is_short ? 2 : 2 + length] == '\0' ? 2 : 1;
        }
    }
    return 0;
}

char **benchdnn_arguments(int *argc, char **argv) {
    char **sorted = calloc(2 * (size_t)*argc + 3, sizeof *sorted);
    if (sorted == nullptr) {
        return nullptr;
    }
    char **words = sorted + *argc + 3;
    int word_count = 0;
    int count = 2;
    bool lacks_value = false;
    sorted[0] = argv[0];
    sorted[1] = (char *)benchdnn_command.name;
    for (int i = argv[1][0] == '-' ? 1 : 2; i < *argc;) {
        int length = own_option_length(argv[i]);
        if (length == 0) {
            words[word_count] = argv[i];
            word_count += strcmp(argv[i++], "--") != 0;
        }
        for (; length > 0 && i < *argc; length--) {
            sorted[count++] = argv[i++];
        }
        lacks_value = length > 0;
    }
    /* An option that lacks its value stays last, for the parser to report. */
    if (!lacks_value) {
        sorted[count++] = (char *)"--";
        memmove(sorted + count, words, (size_t)word_count * sizeof *words);
        count += word_count;
    }
    sorted[count] = nullptr;
    *argc = count;
    return sorted;
}

static exit_status write_suite(const batch *loaded, error *out) {
    tree_writer *writer = nullptr;
    int64_t left_out = 0;
    for (int64_t index = batch_globals_of(loaded)->start; index < batch_size(loaded); index++) {
        batch_problem problem;
        batch_get(loaded, index, &problem);
        if (problem.entry.skip_reason != nullptr) {
            left_out++;
            continue;
        }
        writer = writer != nullptr ? writer : suite_writer_open(stdout);
        if (writer == nullptr) {
            fail(out, "out of memory");
            return EXIT_BAD;
        }
        suite_writer_add(writer, problem.entry.name, &problem.entry.problem);
    }
    if (left_out > 0) {
        fail(out, "left out %lld problem%s that would be skipped", (long long)left_out,
             left_out == 1 ? "" : "s");
    }
    return writer != nullptr && suite_writer_close(writer, out) ? EXIT_OK : EXIT_BAD;
}

static exit_status list_problems(const batch *loaded, benchdnn_output *report, error *out) {
    bool ok = true;
    for (int64_t index = batch_globals_of(loaded)->start; ok && index < batch_size(loaded);
         index++) {
        batch_problem problem;
        batch_get(loaded, index, &problem);
        benchdnn_begin_problem(report, &problem, index);
        ok = benchdnn_print_listed(report, out);
    }
    benchdnn_print_summary(report);
    return ok ? EXIT_OK : EXIT_BAD;
}

/* ridgebench's own options win over benchdnn's. */
static treatment treatment_of(const batch_controls *controls, const run_options *own) {
    treatment how = {.timed = controls->mode == MODE_TIME || controls->mode == MODE_FAST,
                     .cache_modes = own->cache_modes,
                     .budget_seconds = own->budget_seconds};
    if (how.cache_modes == 0) {
        how.cache_modes = controls->cold ? CACHE_COLD : CACHE_WARM;
    }
    if (how.budget_seconds == 0) {
        how.fixed_calls = controls->fixed_calls;
        how.budget_seconds = controls->max_ms == 0 && controls->mode == MODE_FAST
                                 ? FAST_SECONDS
                                 : 1e-3 * controls->max_ms;
    }
    snprintf(how.impls.only, IMPL_LIST_SIZE, "%s", controls->impl ? controls->impl : "");
    snprintf(how.impls.skip, IMPL_LIST_SIZE, "%s", controls->skip_impl ? controls->skip_impl : "");
    return how;
}

/* Options that cover every problem's treatment, for the record and for the check on threads. */
static void describe_treatments(const batch *loaded, const run_options *own, run_options *run) {
    unsigned cache_modes = 0;
    for (int64_t index = batch_globals_of(loaded)->start; index < batch_size(loaded); index++) {
        const treatment how = treatment_of(batch_controls_at(loaded, index), own);
        cache_modes |= how.cache_modes;
        if (how.timed) {
            run->timing_varies |= run->timed && (run->budget_seconds != how.budget_seconds ||
                                                 run->fixed_calls != how.fixed_calls);
            options_take_treatment(run, &how);
        }
    }
    run->cache_modes = cache_modes;
    run->data_kinds = run->data_kinds != 0 ? run->data_kinds : CHECK_TYPICAL;
}

static bool only_lists(const batch *loaded) {
    int64_t index = batch_globals_of(loaded)->start;
    while (index < batch_size(loaded) && batch_controls_at(loaded, index)->mode == MODE_LIST) {
        index++;
    }
    return index == batch_size(loaded);
}

static bool run_problem(session *state, benchdnn_output *report, int64_t index, error *out) {
    batch_problem problem;
    batch_get(report->loaded, index, &problem);
    benchdnn_begin_problem(report, &problem, index);
    if (problem.controls->mode == MODE_LIST) {
        return benchdnn_print_listed(report, out);
    }
    const treatment how = treatment_of(problem.controls, &report->call->shared.run);
    session_treat(state, &how);
    bool ok = true;
    for (int64_t repeat = 0; ok && repeat <= problem.controls->extra_repeats; repeat++) {
        ok = session_run(state, &problem.entry, benchdnn_print_row, report, out);
    }
    return ok;
}

static exit_status run_problems(const invocation *call, const batch *loaded,
                                benchdnn_output *report, error *out) {
    static settings options;
    options = call->shared;
    describe_treatments(loaded, &call->shared.run, &options.run);
    session *state = session_open(&options, call->argc, call->argv, out);
    if (state == nullptr) {
        return EXIT_BAD;
    }
    report->plan = session_plan(state);
    bool ok = true;
    for (int64_t index = batch_globals_of(loaded)->start; ok && index < batch_size(loaded);
         index++) {
        ok = run_problem(state, report, index, out);
    }
    benchdnn_print_summary(report);
    return session_close(state, ok, out);
}

static exit_status run(const invocation *call, error *out) {
    batch *loaded = batch_load(call->operand_count, (const char *const *)call->operands, out);
    if (loaded == nullptr) {
        return EXIT_BAD;
    }
    out->text[0] = '\0';
    const bool converts = invocation_find(call, "to-yaml") != nullptr;
    const bool lists = only_lists(loaded);
    benchdnn_output report = benchdnn_output_start(call, loaded);
    exit_status status = EXIT_BAD;
    if ((converts || lists) && call->shared.output != nullptr) {
        fail(out, "-o is for results, and nothing runs here; redirect the output with > instead");
    } else if (converts) {
        status = write_suite(loaded, out);
    } else {
        status =
            lists ? list_problems(loaded, &report, out) : run_problems(call, loaded, &report, out);
    }
    batch_free(loaded);
    return status;
}

const command benchdnn_command = {
    .name = "benchdnn",
    .operands = "--DRIVER WORD...",
    .summary = "Run benchdnn's command lines and batch files; this word may be left out.",
    .examples = "ridgebench --pool --dt=s8 --tag=axb --dir=FWD_I mb1ic64ih112kh3sh2ph1\n"
                "ridgebench --binary --mode=P --alg=add,mul 8x256x56x56:1x256x1x1 -o binary.csv\n"
                "ridgebench --eltwise --alg=gelu_erf,tanh --dt=f32,bf16 8x128x3072\n"
                "ridgebench --prelu --batch=my_shapes --to-yaml > my_shapes.yaml\n",
    .groups = OPTIONS_OUTPUT | OPTIONS_PLACE | OPTIONS_BACKEND | OPTIONS_CHECK | OPTIONS_SESSION |
              OPTIONS_TIME,
    .own_options = (const option[]){{.name = "to-yaml",
                                     .help = "print the problems as a YAML suite, and run nothing"},
                                    {0}},
    .run = run};
