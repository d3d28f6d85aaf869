#include "cli/command.h"
#include "cli/values.h"
#include "spec/random_problem.h"
#include "spec/suite_writer.h"
#include "spec/sweep.h"

#include <inttypes.h>

enum { DEFAULT_COUNT = 100, DEFAULT_MAX_SIZE = 4096 };

/* Leaves the value as it is if the option was not given. */
static bool read_number(const invocation *call, const char *name, int64_t low, int64_t high,
                        int64_t *value, error *out) {
    const given_option *given = invocation_find(call, name);
    return given == nullptr || parse_whole(given->text, low, high, value, out) ||
           fail_option(out, given, out->text);
}

static bool read_options(const invocation *call, int64_t *count, random_options *options,
                         error *out) {
    int64_t seed = 0;
    if (call->operand_count > 0) {
        return fail(out, "`random` takes only options, not '%s'; try --count", call->operands[0]);
    }
    if (!read_number(call, "count", 1, MAX_PROBLEMS, count, out) ||
        !read_number(call, "seed", 0, INT64_MAX, &seed, out) ||
        !read_number(call, "min-size", 1, RANDOM_MAX_SIZE, &options->min_size, out)) {
        return false;
    }
    options->seed = (uint64_t)seed;
    options->max_size =
        2 * options->min_size > DEFAULT_MAX_SIZE ? 2 * options->min_size : DEFAULT_MAX_SIZE;
    return read_number(call, "max-size", options->min_size, RANDOM_MAX_SIZE, &options->max_size,
                       out);
}

static exit_status print_suite(const invocation *call, error *out) {
    int64_t count = DEFAULT_COUNT;
    random_options options = {.min_size = 1};
    if (!read_options(call, &count, &options, out)) {
        return EXIT_BAD;
    }
    tree_writer *writer = suite_writer_open(stdout);
    if (writer == nullptr) {
        fail(out, "out of memory");
        return EXIT_BAD;
    }
    for (int64_t index = 0; index < count && !ferror(stdout); index++) {
        rb_problem problem;
        char name[64];
        random_problem(&options, index, &problem);
        snprintf(name, sizeof name, "random/%" PRIu64 ".%" PRId64, options.seed, index);
        suite_writer_add(writer, name, &problem);
    }
    return suite_writer_close(writer, out) ? EXIT_OK : EXIT_BAD;
}

const command random_command = {
    .name = "random",
    .operands = "",
    .summary = "Print a suite of seeded random problems of every kind.",
    .examples = "ridgebench random --count 1000 --seed 7 | ridgebench check - --isa all\n"
                "ridgebench random --min-size 100000 --max-size 4000000 > large.yaml\n",
    .own_options =
        (const option[]){{.name = "count", .value = "N", .help = "how many problems (default 100)"},
                         {.name = "seed",
                          .value = "N",
                          .help = "the same seed gives the same problems (default 0)"},
                         {.name = "min-size",
                          .value = "N",
                          .help = "fewest elements in a problem's largest tensor (default 1)"},
                         {.name = "max-size",
                          .value = "N",
                          .help = "most elements (default 4096, or twice --min-size if more)"},
                         {0}},
    .run = print_suite};
