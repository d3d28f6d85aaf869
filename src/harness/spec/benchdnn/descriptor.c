#include "descriptor.h"

#include "core/layout.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_BATCH = 2, NOT_GIVEN = -1, LONGEST_DESCRIPTOR = 700 };

/* A pooling key is one of these letters and then one of d, h and w. */
static const char quantities[] = "iokspd";
static const char axis_letters[] = "dhw";
enum { INPUT, OUTPUT, KERNEL, STRIDE, PAD, DILATION, QUANTITY_COUNT };

typedef struct {
    int64_t values[QUANTITY_COUNT];
} pool_axis;

static int64_t *slot_for(const char *key, descriptor *result, pool_axis axes[]) {
    if (strncasecmp(key, "mb", 2) == 0 || strncasecmp(key, "ic", 2) == 0) {
        return &result->dims[tolower((unsigned char)key[0]) == 'i'];
    }
    const char *quantity = strchr(quantities, tolower((unsigned char)key[0]));
    const char *axis =
        key[1] != '\0' ? strchr(axis_letters, tolower((unsigned char)key[1])) : nullptr;
    return quantity != nullptr && axis != nullptr
               ? &axes[axis - axis_letters].values[quantity - quantities]
               : nullptr;
}

static bool read_pool_keys(const char *text, descriptor *result, pool_axis axes[], error *out) {
    for (text += strspn(text, "_"); *text != '\0'; text += strspn(text, "_")) {
        if (tolower((unsigned char)*text) == 'n') {
            result->name = text + 1;
            break;
        }
        int64_t *slot = slot_for(text, result, axes);
        if (slot == nullptr || !isdigit((unsigned char)text[2])) {
            return fail(out,
                        "cannot read it from '%.20s' on; a pooling descriptor reads like "
                        "mb2ic16ih14kh3sh2ph1",
                        text);
        }
        char *end = nullptr;
        *slot = strtoll(text + 2, &end, 10);
        if (*slot > MAX_TENSOR_ELEMENTS) {
            return fail(out, "%.2s is too large; the limit is 2^48", text);
        }
        text = end;
    }
    return true;
}

static int64_t given_or(int64_t value, int64_t fallback) {
    return value == NOT_GIVEN ? fallback : value;
}

/* As in benchdnn, a dilation alone does not make an axis: `ih5kh3dh2dw2` is still square. */
static bool is_given(const pool_axis *axis) {
    const int64_t *values = axis->values;
    return values[INPUT] > 0 || values[OUTPUT] > 0 || values[KERNEL] > 0 || values[PAD] > 0 ||
           given_or(values[STRIDE], 1) != 1;
}

/* The divisions truncate, as benchdnn's do. */
static bool deduce_axis(const pool_axis *axis, char letter, int place, descriptor *result,
                        error *out) {
    const int64_t *values = axis->values;
    const int64_t input = values[INPUT];
    rb_window window = {values[KERNEL], given_or(values[STRIDE], 1),
                        given_or(values[DILATION], 0) + 1, given_or(values[PAD], 0), 0};
    if (input <= 0 || window.kernel <= 0 || window.stride == 0) {
        return fail(out, "i%c, k%c and s%c must each be 1 or more, and only s%c has a default",
                    letter, letter, letter, letter);
    }
    if ((double)window.kernel * (double)window.dilation +
            (double)values[OUTPUT] * (double)window.stride >
        0x1p56) {
        return fail(out, "its sizes along %c are too large", letter);
    }
    const int64_t span = (window.kernel - 1) * window.dilation + 1;
    const int64_t output = values[OUTPUT] > 0
                               ? values[OUTPUT]
                               : (input + 2 * window.pad_begin - span) / window.stride + 1;
    const int64_t padding = (output - 1) * window.stride + span - input;
    if (values[OUTPUT] > 0 && values[PAD] == NOT_GIVEN) {
        window.pad_begin = padding / 2;
    }
    if (output <= 0 || window.pad_begin < 0) {
        return fail(out,
                    output <= 0 ? "the window is larger than the padded input; lower k%c"
                                : "so small an output implies negative padding; give p%c",
                    letter);
    }
    /* Where equal pads give the same windows, use them: the id is then the one that a suite gives.
     */
    const int64_t surplus = 2 * window.pad_begin - padding;
    window.pad_end = window.pad_begin - (surplus >= 0 && surplus < window.stride ? 0 : surplus);
    result->dims[2 + place] = input;
    result->dims1[2 + place] = output;
    result->windows[place] = window;
    return true;
}

static bool parse_pool(const char *text, descriptor *result, error *out) {
    pool_axis axes[RB_MAX_SPATIAL];
    memset(axes, 0xff, sizeof axes); /* NOT_GIVEN */
    result->dims[0] = DEFAULT_BATCH;
    if (!read_pool_keys(text, result, axes, out)) {
        return false;
    }
    const int first = is_given(&axes[0]) ? 0 : is_given(&axes[1]) ? 1 : 2;
    if (result->dims[1] == 0) {
        return fail(out, "it needs channels, as in ic16");
    }
    if (first == 0 && is_given(&axes[1]) != is_given(&axes[2])) {
        return fail(out, "give d alone for a cube, or else all of d, h and w");
    }
    result->rank = 2 + RB_MAX_SPATIAL - first;
    for (int axis = first; axis < RB_MAX_SPATIAL; axis++) {
        const int source = is_given(&axes[axis]) ? axis : first;
        if (!deduce_axis(&axes[source], axis_letters[source], axis - first, result, out)) {
            return false;
        }
    }
    return true;
}

static bool parse_shapes(bool is_pair, const char *text, descriptor *result, error *out) {
    const size_t length = strcspn(text, "nN");
    const bool has_name = text[length] != '\0';
    slice rest = {text, length - (has_name && length > 0 && text[length - 1] == '_')};
    result->name = text + length + has_name;
    for (int axis = 0; axis < RB_MAX_RANK; axis++) {
        result->dims[axis] = result->dims1[axis] = 1;
    }
    const int rank = slice_to_axes(slice_cut(&rest, ':'), result->dims);
    const int rank1 = rest.start != nullptr ? slice_to_axes(rest, result->dims1) : 0;
    result->rank = rank > rank1 ? rank : rank1;
    if (rank == 0 || (is_pair ? rank1 == 0 : rest.start != nullptr)) {
        return fail(out, "expected an option, or %s",
                    is_pair ? "two shapes such as 8x16x7x7:1x16x1x1"
                            : "one shape such as 8x16x7x7");
    }
    return result->rank <= RB_MAX_RANK ||
           fail(out, "it has %d axes; the limit is %d", result->rank, RB_MAX_RANK);
}

bool descriptor_parse(const driver *owner, const char *text, descriptor *result, error *out) {
    *result = (descriptor){.name = ""};
    if (strlen(text) > LONGEST_DESCRIPTOR) {
        return fail(out, "too long; the limit is %d bytes", LONGEST_DESCRIPTOR);
    }
    return owner->op == RB_POOL
               ? parse_pool(text, result, out)
               : parse_shapes(op_has_field(owner->op, FIELD_SHAPE1), text, result, out);
}

static void write_pool(const descriptor *described, bool canonical, text_buffer *text) {
    const int count = described->rank - 2;
    pool_axis axes[RB_MAX_SPATIAL];
    bool shown[QUANTITY_COUNT] = {true, true, true, canonical, true, canonical};
    bool alike = !canonical;
    for (int axis = 0; axis < count; axis++) {
        const rb_window *window = &described->windows[axis];
        axes[axis] =
            (pool_axis){{described->dims[2 + axis], described->dims1[2 + axis], window->kernel,
                         window->stride, window->pad_begin, window->dilation - 1}};
        shown[STRIDE] |= window->stride != 1;
        shown[DILATION] |= window->dilation != 1;
        alike &= memcmp(&axes[axis], &axes[0], sizeof *axes) == 0;
    }
    if (canonical || described->dims[0] != DEFAULT_BATCH) {
        text_format(text, "mb%" PRId64, described->dims[0]);
    }
    text_format(text, "ic%" PRId64, described->dims[1]);
    for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        for (int axis = 0; shown[quantity] && axis < count && (axis == 0 || !alike); axis++) {
            text_format(text, "%c%c%" PRId64, quantities[quantity],
                        axis_letters[RB_MAX_SPATIAL - count + axis], axes[axis].values[quantity]);
        }
    }
}

void descriptor_write(const driver *owner, const descriptor *described, bool canonical,
                      text_buffer *text) {
    if (owner->op == RB_POOL) {
        write_pool(described, canonical, text);
    } else {
        text_add_axes(text, described->dims, described->rank);
    }
    if (op_has_field(owner->op, FIELD_SHAPE1)) {
        text_add(text, ":");
        text_add_axes(text, described->dims1, described->rank);
    }
    if (described->name[0] != '\0') {
        text_format(text, "%s%s", owner->op == RB_POOL ? "n" : "_n", described->name);
    }
}
