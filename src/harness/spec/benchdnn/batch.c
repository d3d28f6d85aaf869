#include "batch.h"

#include "script.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t item;
    uint32_t combination;
} problem_place;

struct batch {
    script words;
    problem_place *places;
    int64_t size;
};

/* Fills in `given` and `line`. */
static bool pick_case(const script_item *item, int64_t combination, picked_value picked[],
                      batch_problem *result, error *out) {
    const driver_state *options = item->options;
    benchdnn_case *given = &result->given;
    error cause;
    if (!descriptor_parse(options->owner, item->descriptor, &given->shape, &cause)) {
        return fail_at(out, item->where, "%.80s: %s", item->descriptor, cause.text);
    }
    const sweep_axis *axes[SWEPT_COUNT];
    sweep_pick(axes, driver_axes(options, axes), combination, picked);
    given->owner = options->owner;
    for (swept key = 0; key < SWEPT_COUNT; key++) {
        given->values[key] =
            options->axes[key] != nullptr ? picked[key].text : given->owner->defaults[key];
    }
    int64_t images = 0;
    if (given->values[SWEPT_MB] != nullptr &&
        slice_to_whole(slice_of(given->values[SWEPT_MB]), &images) && images > 0) {
        given->shape.dims[0] = images;
    }
    text_buffer line = text_begin(result->line);
    case_write(given, options->controls.canonical, &line);
    result->controls = &options->controls;
    return true;
}

static bool translate(const script_item *item, const picked_value picked[], batch_problem *result,
                      error *out) {
    translation outcome;
    error cause;
    if (case_to_problem(&result->given, &result->entry.problem, &outcome, &cause)) {
        result->entry.skip_reason = outcome.skip_reason;
        return true;
    }
    if (outcome.culprit != SWEPT_COUNT && item->options->axes[outcome.culprit] != nullptr) {
        return fail_at(out, picked[outcome.culprit].where, "--%s, for %.80s: %s",
                       swept_options[outcome.culprit].name, item->descriptor, cause.text);
    }
    return fail_at(out, item->where, "%.80s: %s", item->descriptor, cause.text);
}

void batch_write_prefix(const batch_controls *controls, text_buffer *text) {
    static const char *const modes[] = {"", "--mode=P ", "--mode=F ", "--mode=L ", "--mode=R "};
    text_add(text, modes[controls->mode]);
    if (controls->max_ms > 0) {
        text_format(text, "--max-ms-per-prb=%.10g ", controls->max_ms);
    }
    if (controls->fixed_calls > 0) {
        text_format(text, "--fix-times-per-prb=%" PRId64 " ", controls->fixed_calls);
    }
    text_add(text, controls->cold ? "--cold-cache=all " : "");
}

static bool matches(const script_item *item, const char *line) {
    if (item->options->match == nullptr) {
        return true;
    }
    char whole[2 * PROBLEM_TEXT_SIZE];
    text_buffer text = text_begin(whole);
    batch_write_prefix(&item->options->controls, &text);
    text_add(&text, line);
    return regexec(&item->options->match->pattern, whole, 0, nullptr, 0) == 0;
}

static bool expand_item(batch *loaded, size_t index, error *out) {
    const script_item *item = &loaded->words.items[index];
    for (int64_t combination = 0; combination < item->size; combination++) {
        picked_value picked[SWEPT_COUNT];
        batch_problem problem;
        if (!pick_case(item, combination, picked, &problem, out)) {
            return false;
        }
        if (!matches(item, problem.line)) {
            continue;
        }
        if (!translate(item, picked, &problem, out)) {
            return false;
        }
        loaded->places[loaded->size++] = (problem_place){(uint32_t)index, (uint32_t)combination};
    }
    return true;
}

static bool expand(batch *loaded, error *out) {
    script *words = &loaded->words;
    if (words->item_count == 0) {
        return fail(out, "nothing to run; give a driver and a descriptor or a batch file, as in "
                         "--pool mb2ic16ih14kh3");
    }
    loaded->places =
        arena_take(&words->memory, (size_t)words->combinations, sizeof *loaded->places);
    bool valid = allocated(loaded->places, out);
    for (size_t i = 0; valid && i < words->item_count; i++) {
        valid = expand_item(loaded, i, out);
    }
    if (valid && words->pending != nullptr) {
        return fail_at(
            out, words->pending_where,
            "%.80s follows the last descriptor, so it would apply to nothing; move it forward",
            words->pending);
    }
    return valid && (loaded->size > words->globals.start ||
                     fail(out, "nothing to run: %s",
                          loaded->size == 0 ? "no problem fits --match"
                                            : "--start is past the last problem"));
}

static batch *begin(error *out) {
    batch *loaded = calloc(1, sizeof *loaded);
    return allocated(loaded, out) ? loaded : nullptr;
}

static batch *finish(batch *loaded, bool valid, error *out) {
    if (!valid || !expand(loaded, out)) {
        batch_free(loaded);
        return nullptr;
    }
    return loaded;
}

batch *batch_load(int count, const char *const words[], error *out) {
    batch *loaded = begin(out);
    bool valid = loaded != nullptr;
    for (int i = 0; valid && i < count; i++) {
        valid = script_follow_word(&loaded->words, words[i], (position){"command line", 0, 0}, out);
    }
    return finish(loaded, valid, out);
}

batch *batch_parse(const char *file_name, const char *text, size_t length, error *out) {
    batch *loaded = begin(out);
    return finish(
        loaded,
        loaded != nullptr && script_follow_text(&loaded->words, file_name, text, length, out), out);
}

void batch_free(batch *loaded) {
    if (loaded != nullptr) {
        script_free(&loaded->words);
        free(loaded);
    }
}

const batch_globals *batch_globals_of(const batch *loaded) {
    return &loaded->words.globals;
}

int64_t batch_size(const batch *loaded) {
    return loaded->size;
}

const batch_controls *batch_controls_at(const batch *loaded, int64_t index) {
    return &loaded->words.items[loaded->places[index].item].options->controls;
}

void batch_get(const batch *loaded, int64_t index, batch_problem *result) {
    const problem_place place = loaded->places[index];
    const script_item *item = &loaded->words.items[place.item];
    picked_value picked[SWEPT_COUNT];
    error unused;
    result->entry = (suite_entry){.id = result->line, .name = result->name};
    if (!pick_case(item, place.combination, picked, result, &unused) ||
        !translate(item, picked, result, &unused)) {
        return;
    }
    if (result->entry.skip_reason == nullptr) {
        problem_id(&result->entry.problem, result->id);
        result->entry.id = result->id;
    }
    char *end = result->name;
    for (const char *letter = result->given.shape.name; *letter != '\0'; letter++) {
        *end = *letter;
        end += *letter != '"';
    }
    *end = '\0';
}
