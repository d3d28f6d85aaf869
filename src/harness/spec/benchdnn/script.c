#include "script.h"

#include "core/suggest.h"
#include "spec/files.h"
#include "words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

size_t driver_axes(const driver_state *options, const sweep_axis *axes[SWEPT_COUNT]) {
    size_t count = 0;
    for (swept key = 0; key < SWEPT_COUNT; key++) {
        if (options->axes[key] != nullptr && key != SWEPT_INPLACE) {
            axes[count++] = options->axes[key];
        }
    }
    if (options->axes[SWEPT_INPLACE] != nullptr) {
        axes[count++] = options->axes[SWEPT_INPLACE];
    }
    return count;
}

static bool add_descriptor(script *state, const char *word, position where, error *out) {
    if (state->frozen == nullptr) {
        driver_state *copy = arena_take(&state->memory, 1, sizeof *copy);
        state->frozen = copy != nullptr ? memcpy(copy, &state->current, sizeof *copy) : nullptr;
    }
    state->items =
        arena_grow(&state->memory, state->items, state->item_count, sizeof *state->items);
    const sweep_axis *axes[SWEPT_COUNT];
    const int64_t before = state->combinations;
    if (!allocated(state->frozen, out) || !allocated(state->items, out) ||
        !sweep_count(axes, driver_axes(&state->current, axes), where, &state->combinations, out)) {
        return false;
    }
    state->items[state->item_count++] =
        (script_item){state->frozen, word, where, state->combinations - before};
    state->pending = nullptr;
    return true;
}

static bool apply_swept(script *state, swept key, const char *value, position where, error *out) {
    const swept_option *option = &swept_options[key];
    sweep_axis *axis = arena_take(&state->memory, 1, sizeof *axis);
    if (!allocated(axis, out)) {
        return false;
    }
    axis->key = (int)key;
    state->current.axes[key] = value[0] != '\0' ? axis : nullptr;
    for (slice rest = slice_of(value); value[0] != '\0' && rest.start != nullptr;) {
        char storage[PROBLEM_TEXT_SIZE];
        text_buffer text = text_begin(storage);
        error cause;
        if (!option->spell(state->current.owner, slice_cut(&rest, ','), &text, &cause)) {
            return fail_at(out, where, "--%s: %s", option->name, cause.text);
        }
        if (text.length > PROBLEM_TEXT_SIZE / 4) {
            return fail_at(out, where, "--%s: a value is too long; the limit is %d bytes",
                           option->name, PROBLEM_TEXT_SIZE / 4);
        }
        if (!axis_add(axis, &state->memory, arena_copy(&state->memory, storage, text.length), where,
                      out)) {
            return false;
        }
    }
    return true;
}

static bool is_file(const char *path) {
    struct stat status;
    return path != nullptr && stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

/* As given, then beside the file that names it, then beside the others read so far. */
static const char *locate(script *state, const char *name) {
    const char *path = name;
    if (!is_file(path) && state->depth > 0) {
        path = path_beside(&state->memory, state->open_files[state->depth - 1], name);
    }
    for (size_t i = state->folder_count; i-- > 0 && !is_file(path);) {
        path = path_beside(&state->memory, state->folders[i], name);
    }
    return is_file(path) ? path : nullptr;
}

static bool remember_folder(script *state, const char *path, error *out) {
    const char *folder = path_beside(&state->memory, path, "");
    for (size_t i = 0; folder != nullptr && i < state->folder_count; i++) {
        if (strcmp(state->folders[i], folder) == 0) {
            return true;
        }
    }
    state->folders = arena_grow(&state->memory, state->folders, state->folder_count, sizeof folder);
    if (!allocated(folder, out) || !allocated(state->folders, out)) {
        return false;
    }
    state->folders[state->folder_count++] = folder;
    return true;
}

static bool is_open(const script *state, const char *path) {
    struct stat file;
    struct stat other;
    for (int i = 0; i < state->depth && stat(path, &file) == 0; i++) {
        if (stat(state->open_files[i], &other) == 0 && other.st_ino == file.st_ino &&
            other.st_dev == file.st_dev) {
            return true;
        }
    }
    return false;
}

static bool follow_file(script *state, const char *name, position where, error *out) {
    const char *path = strcmp(name, "-") == 0 ? name : locate(state, name);
    if (path == nullptr) {
        return fail_at(out, where,
                       "--batch: no file '%.200s', here or beside the batch files read so far",
                       name);
    }
    if (is_open(state, path)) {
        return fail_at(out, where, "--batch: %s includes itself; remove this line", path);
    }
    if (state->depth == MAX_BATCH_DEPTH || ++state->reads > MAX_BATCH_READS) {
        return fail_at(out, where,
                       "--batch: too many batch files; the limits are %d deep and %d in all",
                       MAX_BATCH_DEPTH, MAX_BATCH_READS);
    }
    size_t length = 0;
    char *text = remember_folder(state, path, out) ? read_whole_file(path, &length, out) : nullptr;
    state->open_files[state->depth++] = path;
    state->bytes_read += length;
    const bool valid = text != nullptr &&
                       (state->bytes_read <= MAX_BATCH_BYTES ||
                        fail_at(out, where, "--batch: too much text; the limit is %d MiB in all",
                                MAX_BATCH_BYTES >> 20)) &&
                       script_follow_text(state, file_label(path), text, length, out);
    state->depth--;
    free(text);
    return valid;
}

static bool reject_option(const script *state, slice name, position where, error *out) {
    const char *names[SWEPT_COUNT + MAX_CONTROLS + 2] = {"batch", "reset"};
    const driver *owner = state->current.owner;
    size_t count = 2;
    for (swept key = 0; key < SWEPT_COUNT; key++) {
        if (owner == nullptr && slice_is(name, swept_options[key].name)) {
            return fail_at(out, where, "--%s must follow a driver: " DRIVER_OPTIONS,
                           swept_options[key].name);
        }
        names[count] = swept_options[key].name;
        count += owner != nullptr && owner->defaults[key] != nullptr;
    }
    count += control_names(names + count);
    char typed[96];
    snprintf(typed, sizeof typed, "%.*s", SLICE_ARGS(name));
    return fail_at(out, where, "unknown option --%s%s%s; %s", typed,
                   owner != nullptr ? " for the driver " : "", owner != nullptr ? owner->name : "",
                   suggest(typed, names, count).text);
}

static bool follow_option(script *state, const char *word, slice name, const char *value,
                          position where, error *out) {
    const driver *owner = state->current.owner;
    control_result result = CONTROL_UNKNOWN;
    error cause;
    for (swept key = 0; key < SWEPT_COUNT && owner != nullptr; key++) {
        if (owner->defaults[key] != nullptr && slice_is(name, swept_options[key].name)) {
            if (!apply_swept(state, key, value, where, out)) {
                return false;
            }
            result = CONTROL_FOR_LATER;
        }
    }
    result = result == CONTROL_UNKNOWN ? apply_control(state, name, value, &cause) : result;
    if (result == CONTROL_UNKNOWN) {
        return reject_option(state, name, where, out);
    }
    if (result == CONTROL_BAD) {
        return fail_at(out, where, "--%.*s: %s", SLICE_ARGS(name), cause.text);
    }
    state->frozen = nullptr;
    if (result == CONTROL_FOR_LATER && state->pending == nullptr) {
        state->pending = word;
        state->pending_where = where;
    }
    return true;
}

/* Naming a driver resets it, so that reproducers can stand one after another in a file. */
static bool follow_bare_option(script *state, slice name, position where, error *out) {
    const driver *owner = driver_named(name);
    if (owner == nullptr && !slice_is(name, "reset")) {
        return fail_at(out, where,
                       "--%.*s is not a driver that ridgebench has (" DRIVER_OPTIONS ") or "
                       "an option of benchdnn's command line; those take their value after =, and "
                       "`ridgebench --help` lists the commands",
                       SLICE_ARGS(name));
    }
    const driver_state before = state->current;
    state->frozen = nullptr;
    if (before.owner != nullptr) {
        state->current = (driver_state){.controls = before.controls};
        state->current.controls.impl = state->current.controls.skip_impl = nullptr;
    }
    state->current.owner = owner != nullptr ? owner : before.owner;
    return true;
}

bool script_follow_word(script *state, const char *word, position where, error *out) {
    if (strncmp(word, "-v", 2) == 0) {
        return follow_option(state, word, slice_of("verbose"), word + 2, where, out);
    }
    if (strncmp(word, "--", 2) != 0) {
        return state->current.owner != nullptr
                   ? add_descriptor(state, word, where, out)
                   : fail_at(out, where, "'%.80s' must follow a driver: " DRIVER_OPTIONS, word);
    }
    const char *equals = strchr(word, '=');
    if (equals == nullptr) {
        return follow_bare_option(state, slice_of(word + 2), where, out);
    }
    const slice name = {word + 2, (size_t)(equals - word - 2)};
    return slice_is(name, "batch") ? follow_file(state, equals + 1, where, out)
                                   : follow_option(state, word, name, equals + 1, where, out);
}

bool script_follow_text(script *state, const char *file, const char *text, size_t length,
                        error *out) {
    word_reader reader;
    position where;
    bool valid = words_open(&reader, file, text, length, &state->memory, out);
    for (const char *word = nullptr; valid && (word = words_next(&reader, &where)) != nullptr;) {
        valid = script_follow_word(state, word, where, out);
    }
    return valid;
}

void script_free(script *state) {
    for (; state->filters != nullptr; state->filters = state->filters->older) {
        regfree(&state->filters->pattern);
    }
    arena_free(&state->memory);
}
