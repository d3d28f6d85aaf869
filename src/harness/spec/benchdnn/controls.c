/* The options that say how to run and report problems, rather than which. */
#include "script.h"

#include "perf_report.h"
#include "run/impl_filter.h"

#include <string.h>

/* Every pattern is kept until the end, and compiling one can cost the square of its length. */
enum { LONGEST_PATTERN = 1000 };

#define CONTROL(name)                                                                              \
    static bool name([[maybe_unused]] script *state, const char *value, [[maybe_unused]] error *out)

/* An empty value leaves `number` at its default. */
static bool read_count(const char *value, int64_t least, int64_t *number, error *out) {
    *number = least;
    return value[0] == '\0' ||
           (slice_to_whole(slice_of(value), number) && *number >= least && *number <= INT32_MAX) ||
           fail(out, "'%.80s' is not a whole number from %d to %d", value, (int)least, INT32_MAX);
}

CONTROL(set_mode) {
    static const struct {
        const char *letters;
        batch_mode mode;
    } modes[] = {{"", MODE_CHECK},  {"C", MODE_CHECK}, {"P", MODE_TIME}, {"CP", MODE_TIME},
                 {"PC", MODE_TIME}, {"F", MODE_FAST},  {"L", MODE_LIST}, {"R", MODE_EXECUTE}};
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        if (slice_is(slice_of(value), modes[i].letters)) {
            state->current.controls.mode = modes[i].mode;
            return true;
        }
    }
    return fail(out, "'%.80s' is not a mode; choose from C, P, CP, F, L, R", value);
}

CONTROL(set_max_ms) {
    double *ms = &state->current.controls.max_ms;
    *ms = 0;
    return value[0] == '\0' || (slice_to_real(slice_of(value), ms) && *ms > 0 && *ms <= 1e9) ||
           fail(out, "'%.80s' is not a positive number of milliseconds", value);
}

CONTROL(set_fixed_calls) {
    return read_count(value, 0, &state->current.controls.fixed_calls, out);
}

CONTROL(set_cold) {
    const slice mode = slice_of(value);
    state->current.controls.cold = slice_is(mode, "all");
    return mode.length == 0 || slice_is(mode, "all") || slice_is(mode, "none") ||
           fail(out,
                "'%.80s' is not supported; choose none, or all to keep every tensor out of cache",
                value);
}

CONTROL(set_summary) {
    const slice kind = slice_of(value);
    state->globals.hide_failures = slice_is(kind, "no-failures");
    return kind.length == 0 || slice_is(kind, "failures") || slice_is(kind, "no-failures") ||
           fail(out, "'%.80s' is not a summary; choose from failures, no-failures", value);
}

CONTROL(set_verbosity) {
    return read_count(value, 0, &state->globals.verbosity, out);
}

CONTROL(set_start) {
    return read_count(value, 0, &state->globals.start, out);
}

CONTROL(check_engine) {
    const slice engine = slice_of(value);
    return engine.length == 0 || slice_is(engine, "cpu") || slice_is(engine, "cpu:0") ||
           fail(out, "ridgebench runs on the CPU only, not on '%.80s'; write --engine=cpu", value);
}

CONTROL(set_match) {
    state->current.match = nullptr;
    if (value[0] == '\0') {
        return true;
    }
    if (strlen(value) > LONGEST_PATTERN) {
        return fail(out, "the pattern is too long; the limit is %d bytes", LONGEST_PATTERN);
    }
    line_filter *filter = arena_take(&state->memory, 1, sizeof *filter);
    if (!allocated(filter, out)) {
        return false;
    }
    const int fault = regcomp(&filter->pattern, value, REG_NOSUB);
    if (fault != 0) {
        char cause[128];
        regerror(fault, &filter->pattern, cause, sizeof cause);
        return fail(out, "'%.80s' is not a basic regular expression: %s", value, cause);
    }
    filter->older = state->filters;
    state->current.match = state->filters = filter;
    return true;
}

CONTROL(set_template) {
    state->current.controls.perf_template = value[0] != '\0' ? value : nullptr;
    return perf_check_template(value, out);
}

static bool read_impls(const char *value, const char **list, error *out) {
    *list = value[0] != '\0' ? value : nullptr;
    return strlen(value) < IMPL_LIST_SIZE ||
           fail(out, "the list is too long; the limit is %d bytes", IMPL_LIST_SIZE - 1);
}

CONTROL(set_impl) {
    return read_impls(value, &state->current.controls.impl, out);
}

CONTROL(set_skip_impl) {
    return read_impls(value, &state->current.controls.skip_impl, out);
}

CONTROL(set_repeats) {
    const bool valid = read_count(value, 1, &state->current.controls.extra_repeats, out);
    state->current.controls.extra_repeats--;
    return valid;
}

CONTROL(set_canonical) {
    return slice_to_flag(slice_of(value[0] != '\0' ? value : "false"),
                         &state->current.controls.canonical) ||
           fail(out, "'%.80s' is neither true nor false", value);
}

typedef enum {
    SCOPE_RUN,    /* fixed once the first descriptor is met */
    SCOPE_LATER,  /* the descriptors after it */
    SCOPE_NEUTRAL /* no bearing on what runs, so it may stand anywhere */
} control_scope;

static const struct {
    const char *name;
    control_scope scope;
    bool (*apply)(script *state, const char *value, error *out);
} controls[] = {
    {"mode", SCOPE_LATER, set_mode},
    {"max-ms-per-prb", SCOPE_LATER, set_max_ms},
    {"fix-times-per-prb", SCOPE_LATER, set_fixed_calls},
    {"cold-cache", SCOPE_LATER, set_cold},
    {"start", SCOPE_RUN, set_start},
    {"match", SCOPE_LATER, set_match},
    {"perf-template", SCOPE_LATER, set_template},
    {"impl", SCOPE_LATER, set_impl},
    {"skip-impl", SCOPE_LATER, set_skip_impl},
    {"repeats-per-prb", SCOPE_LATER, set_repeats},
    {"canonical", SCOPE_LATER, set_canonical},
    {"summary", SCOPE_NEUTRAL, set_summary},
    {"verbose", SCOPE_NEUTRAL, set_verbosity},
    {"engine", SCOPE_NEUTRAL, check_engine},
    {"allow-enum-tags-only", SCOPE_NEUTRAL, nullptr},
    {"attr-scratchpad", SCOPE_NEUTRAL, nullptr},
    {"attr-acc-mode", SCOPE_NEUTRAL, nullptr},
    {"check-ref-impl", SCOPE_NEUTRAL, nullptr},
};
enum { CONTROL_COUNT = sizeof controls / sizeof *controls };
static_assert((size_t)CONTROL_COUNT <= (size_t)MAX_CONTROLS, "MAX_CONTROLS is too small");

size_t control_names(const char *names[]) {
    for (size_t i = 0; i < CONTROL_COUNT; i++) {
        names[i] = controls[i].name;
    }
    return CONTROL_COUNT;
}

control_result apply_control(script *state, slice name, const char *value, error *out) {
    for (size_t i = 0; i < CONTROL_COUNT; i++) {
        if (!slice_is(name, controls[i].name)) {
            continue;
        }
        const int64_t start = state->globals.start;
        if (controls[i].apply != nullptr && !controls[i].apply(state, value, out)) {
            return CONTROL_BAD;
        }
        if (state->item_count > 0 && state->globals.start != start) {
            fail(out, "holds for the whole run, so it cannot change here; put it before the first "
                      "descriptor");
            return CONTROL_BAD;
        }
        return controls[i].scope == SCOPE_LATER ? CONTROL_FOR_LATER : CONTROL_FOR_ALL;
    }
    return CONTROL_UNKNOWN;
}
