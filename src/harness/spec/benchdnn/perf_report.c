#include "perf_report.h"

#include "core/cost.h"
#include "core/suggest.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The words come first, then the numbers. */
static const char *const names[] = {
    "engine", "impl",    "name", "prb",      "driver",  "desc",   "attr", "idx",   "backend",
    "isa",    "threads", "id",   "dir",      "dt",      "sdt",    "ddt",  "tag",   "stag",
    "dtag",   "alg",     "mb",   "time",     "ctime",   "cptime", "ops",  "flops", "ibytes",
    "obytes", "iobytes", "bw",   "roof_pct", "cpdtime", "clocks", "freq"};
enum { FIRST_OPTION = 12, FIRST_NUMBER = 21, NAME_COUNT = sizeof names / sizeof *names };

/* %[-|0|+][K|M|G]name% */
typedef struct {
    char statistic; /* or 0 */
    char unit;      /* or 0 */
    size_t name;
} template_field;

const char *perf_template_of(const char *given, const driver *owner) {
    if (given == nullptr || strcasecmp(given, "def") == 0) {
        return PERF_TEMPLATE("%prb%");
    }
    return strcasecmp(given, "csv") == 0 ? owner->csv_template : given;
}

/* Reads the field whose opening % is at `*text`, and moves past its closing one. */
static bool read_field(const char **text, template_field *spec, error *out) {
    const char *start = *text + 1;
    const char *end = strchr(start, '%');
    if (end == nullptr) {
        return fail(out, "'%.40s' lacks its closing %%", *text);
    }
    *text = end + 1;
    spec->statistic = (char)(strchr("-0+", *start) != nullptr ? *start++ : 0);
    spec->unit = (char)(strchr("KMG", *start) != nullptr ? *start++ : 0);
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)(end - start), start);
    for (spec->name = 0; spec->name < NAME_COUNT; spec->name++) {
        if (strcmp(name, names[spec->name]) == 0) {
            return true;
        }
    }
    return fail(out, "'%s' is not a field; %s", name, suggest(name, names, NAME_COUNT).text);
}

bool perf_check_template(const char *template, error *out) {
    template_field spec;
    while ((template = strchr(template, '%')) != nullptr) {
        if (!read_field(&template, &spec, out)) {
            return false;
        }
    }
    return true;
}

static void write_heading(FILE *stream, template_field spec) {
    fputs(spec.statistic == '-'   ? "min_"
          : spec.statistic == '0' ? "avg_"
          : spec.statistic == '+' ? "max_"
                                  : "",
          stream);
    fprintf(stream, "%.1s%s", &spec.unit, names[spec.name]);
}

static double number_of(template_field spec, const perf_facts *facts) {
    const cost least = problem_cost(&facts->problem->entry.problem);
    double written = (double)least.workspace_written;
    for (rb_arg arg = 0; arg < RB_ARG_COUNT; arg++) {
        written += (double)least.written[arg];
    }
    const double bytes = (double)least.bytes;
    const double ops = (double)least.ops;
    const double ms = spec.statistic == '0'   ? facts->mean_ms
                      : spec.statistic == '+' ? facts->max_ms
                                              : facts->min_ms;
    /* The last three are not measured. */
    const double numbers[NAME_COUNT - FIRST_NUMBER] = {ms,
                                                       facts->create_ms,
                                                       facts->create_ms,
                                                       ops,
                                                       1e3 * ops / ms,
                                                       bytes - written,
                                                       written,
                                                       bytes,
                                                       1e3 * bytes / ms,
                                                       facts->roof_pct,
                                                       NAN,
                                                       NAN,
                                                       NAN};
    const double unit = spec.unit == 'K'   ? 1e3
                        : spec.unit == 'M' ? 1e6
                        : spec.unit == 'G' ? 1e9
                                           : 1;
    return numbers[spec.name - FIRST_NUMBER] / unit;
}

/* A driver's one option for its sources' types answers to both %dt% and %sdt%. */
static const char *option_of(const char *name, const benchdnn_case *given) {
    const bool is_type = strcmp(name, "dt") == 0 || strcmp(name, "sdt") == 0;
    for (swept key = 0; key < SWEPT_COUNT; key++) {
        const bool is_named = is_type ? key >= SWEPT_DT && key <= SWEPT_SDT
                                      : strcmp(name, swept_options[key].name) == 0;
        if (given->values[key] != nullptr && is_named) {
            return given->values[key];
        }
    }
    return "";
}

static void write_word(FILE *stream, size_t name, const perf_facts *facts) {
    const batch_problem *problem = facts->problem;
    const benchdnn_case *given = &problem->given;
    char storage[3][PROBLEM_TEXT_SIZE];
    text_buffer label = text_begin(storage[0]);
    text_buffer shape = text_begin(storage[1]);
    text_buffer attributes = text_begin(storage[2]);
    char index[24];
    char threads[24];
    /* A spreadsheet would take such a name for a formula. */
    text_format(&label, "%s%s",
                problem->name[0] != '\0' && strchr("=+-@", problem->name[0]) ? "'" : "",
                given->shape.name);
    descriptor_write(given->owner, &given->shape, problem->controls->canonical, &shape);
    case_write_options(given, SWEPT_SCALES, false, &attributes);
    snprintf(index, sizeof index, "%" PRId64, facts->index);
    snprintf(threads, sizeof threads, "%" PRId64, facts->threads);
    const char *const words[FIRST_OPTION] = {
        "cpu",       facts->impl,      label.start, facts->reproducer, given->owner->name,
        shape.start, attributes.start, index,       facts->backend,    facts->isa,
        threads,     problem->entry.id};
    const slice word = slice_of(name < FIRST_OPTION ? words[name] : option_of(names[name], given));
    fwrite(word.start, 1, word.length, stream);
}

/* Writes the header if `facts` is null. */
static void write_line(FILE *stream, const char *template, const perf_facts *facts) {
    while (*template != '\0') {
        template_field spec = {};
        error unused;
        if (*template != '%' || !read_field(&template, &spec, &unused)) {
            fputc(*template++, stream);
        } else if (facts == nullptr) {
            write_heading(stream, spec);
        } else if (spec.name >= FIRST_NUMBER) {
            fprintf(stream, "%g", number_of(spec, facts));
        } else {
            write_word(stream, spec.name, facts);
        }
    }
}

void perf_write_header(FILE *stream, const char *template) {
    write_line(stream, template, nullptr);
}

void perf_write_row(FILE *stream, const char *template, const perf_facts *facts) {
    write_line(stream, template, facts);
}
