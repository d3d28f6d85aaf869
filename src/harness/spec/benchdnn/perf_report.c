#include "perf_report.h"

#include "core/cost.h"
#include "core/suggest.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define TIMES "%Gops%,%+ctime%,%-time%,%-Gflops%,%0time%,%0Gflops%"
#define CSV_TEMPLATE(options) "perf,%engine%,%impl%,%name%," options ",%attr%,%desc%," TIMES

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

const char *perf_template_of(const char *given, driver owner) {
    static const char *const csv[DRIVER_COUNT] = {CSV_TEMPLATE("%dir%,%sdt%,%tag%,%alg%"),
                                                  CSV_TEMPLATE("%sdt%,%ddt%,%stag%,%dtag%,%alg%"),
                                                  CSV_TEMPLATE("%dir%,%sdt%,%stag%")};
    if (given == NULL || strcasecmp(given, "def") == 0) {
        return "perf,%engine%,%impl%,%name%,%prb%," TIMES;
    }
    return strcasecmp(given, "csv") == 0 ? csv[owner] : given;
}

/* Reads the field whose opening % is at `*text`, and moves past its closing one. */
static bool read_field(const char **text, template_field *field, error *out) {
    const char *start = *text + 1;
    const char *end = strchr(start, '%');
    if (end == NULL) {
        return fail(out, "'%.40s' lacks its closing %%", *text);
    }
    *text = end + 1;
    field->statistic = (char)(strchr("-0+", *start) != NULL ? *start++ : 0);
    field->unit = (char)(strchr("KMG", *start) != NULL ? *start++ : 0);
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)(end - start), start);
    for (field->name = 0; field->name < NAME_COUNT; field->name++) {
        if (strcmp(name, names[field->name]) == 0) {
            return true;
        }
    }
    return fail(out, "'%s' is not a field; %s", name, suggest(name, names, NAME_COUNT).text);
}

bool perf_check_template(const char *template, error *out) {
    template_field field;
    while ((template = strchr(template, '%')) != NULL) {
        if (!read_field(&template, &field, out)) {
            return false;
        }
    }
    return true;
}

static void write_heading(FILE *stream, template_field field) {
    fputs(field.statistic == '-'   ? "min_"
          : field.statistic == '0' ? "avg_"
          : field.statistic == '+' ? "max_"
                                   : "",
          stream);
    fprintf(stream, "%.1s%s", &field.unit, names[field.name]);
}

static double number_of(template_field field, const perf_facts *facts) {
    const cost least = problem_cost(&facts->problem->entry.problem);
    double written = (double)least.workspace_written;
    for (rb_arg arg = 0; arg < RB_ARG_COUNT; arg++) {
        written += (double)least.written[arg];
    }
    const double bytes = (double)least.bytes;
    const double ops = (double)least.ops;
    const double ms = field.statistic == '0'   ? facts->mean_ms
                      : field.statistic == '+' ? facts->max_ms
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
    const double unit = field.unit == 'K'   ? 1e3
                        : field.unit == 'M' ? 1e6
                        : field.unit == 'G' ? 1e9
                                            : 1;
    return numbers[field.name - FIRST_NUMBER] / unit;
}

/* Pooling's one option for its types answers to both %dt% and %sdt%, and so do the others'. */
static const char *option_of(const char *name, const benchdnn_case *given) {
    if (strcmp(name, "dt") == 0 || strcmp(name, "sdt") == 0) {
        return given->values[given->owner == DRIVER_POOL ? SWEPT_DT : SWEPT_SDT];
    }
    for (swept key = 0; key < SWEPT_COUNT; key++) {
        if (given->values[key] != NULL && strcmp(name, swept_options[key].name) == 0) {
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
        "cpu",       facts->impl,      label.start, facts->reproducer, driver_names[given->owner],
        shape.start, attributes.start, index,       facts->backend,    facts->isa,
        threads,     problem->entry.id};
    const slice word = slice_of(name < FIRST_OPTION ? words[name] : option_of(names[name], given));
    fwrite(word.start, 1, word.length, stream);
}

/* Writes the header if `facts` is NULL. */
static void write_line(FILE *stream, const char *template, const perf_facts *facts) {
    while (*template != '\0') {
        template_field field = {0};
        error unused;
        if (*template != '%' || !read_field(&template, &field, &unused)) {
            fputc(*template ++, stream);
        } else if (facts == NULL) {
            write_heading(stream, field);
        } else if (field.name >= FIRST_NUMBER) {
            fprintf(stream, "%g", number_of(field, facts));
        } else {
            write_word(stream, field.name, facts);
        }
    }
}

void perf_write_header(FILE *stream, const char *template) {
    write_line(stream, template, NULL);
}

void perf_write_row(FILE *stream, const char *template, const perf_facts *facts) {
    write_line(stream, template, facts);
}
