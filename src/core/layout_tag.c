/* Layouts as text. A tag lists the axes outermost first, then the blocks. The blocks alone say
 * which axes are blocked, so letter case carries no meaning when a tag is read. */
#include "core/layout.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_TAG = 47, LARGEST_BLOCK = 4096 };

static const char not_a_tag[] =
    "is not a layout; write nchw, nhwc, nChw8c, nChw16c or a oneDNN tag such as acdb or aBx32b";
static const char wrong_rank[] = "does not name each of the shape's axes once; "
                                 "nchw, nhwc and tags with an x, such as axb, fit any rank";

static size_t count_of(const char *tag, const char *letters) {
    size_t count = 0;
    for (; *tag != '\0'; tag++) {
        count += strchr(letters, *tag) != nullptr;
    }
    return count;
}

/* Rewrites n, c, d, h and w as a, b, c... Spatial axes in their usual order become x. */
static bool translate_named_axes(char *tag, int rank) {
    const size_t spatial = count_of(tag, "dhw");
    if (spatial > 3 || count_of(tag, "nc0123456789") + spatial != strlen(tag)) {
        return false;
    }
    char *run = spatial > 0 ? strstr(tag, &"dhw"[3 - spatial]) : nullptr;
    if (run != nullptr) {
        *run = 'x';
        memmove(run + 1, run + spatial, strlen(run + spatial) + 1);
    }
    for (char *letter = tag; *letter != '\0'; letter++) {
        const char *named = strchr("dhw", *letter);
        if (named != nullptr) {
            *letter = (char)('a' + rank - (int)strlen(named));
        } else if (*letter == 'n' || *letter == 'c') {
            *letter = *letter == 'n' ? 'a' : 'b';
        }
    }
    return true;
}

static bool is_axis_letter(char letter) {
    return letter >= 'a' && letter < 'a' + RB_MAX_RANK;
}

/* A tag with an x fits any rank: x is the axes that it does not name, and it drops those that the
 * shape lacks. */
static const char *read_order(const char *letters, size_t length, layout *result) {
    const bool any_rank = memchr(letters, 'x', length) != nullptr;
    int placed = 0;
    for (size_t i = 0; i < length; i++) {
        if (letters[i] != 'x' && !is_axis_letter(letters[i])) {
            return not_a_tag;
        }
        if (memchr(letters, letters[i], i) != nullptr ||
            (!any_rank && letters[i] - 'a' >= result->rank)) {
            return wrong_rank;
        }
        for (int axis = 0; axis < result->rank; axis++) {
            if (letters[i] == 'x' ? !memchr(letters, 'a' + axis, length)
                                  : letters[i] == 'a' + axis) {
                result->order[placed++] = axis;
            }
        }
    }
    return placed == result->rank ? nullptr : wrong_rank;
}

static const char *read_blocks(const char *blocks, bool any_rank, layout *result) {
    while (*blocks != '\0') {
        char *letter = nullptr;
        const long size = strtol(blocks, &letter, 10);
        if (!isdigit((unsigned char)*blocks) || !is_axis_letter(*letter)) {
            return not_a_tag;
        }
        if (size < 2 || size > LARGEST_BLOCK || result->block_count == RB_MAX_BLOCKS) {
            return "has blocks past the limits: at most 4, each of 2 to 4096 elements";
        }
        if (*letter - 'a' < result->rank) {
            result->blocks[result->block_count++] = (rb_block){*letter - 'a', (int32_t)size};
        } else if (!any_rank) {
            return wrong_rank;
        }
        blocks = letter + 1;
    }
    return nullptr;
}

const char *layout_parse(slice tag, int rank, layout *result) {
    *result = layout_row_major(rank);
    if (slice_is(tag, "nchw") || slice_is(tag, "channels_first")) {
        return nullptr;
    }
    if (slice_is(tag, "nhwc") || slice_is(tag, "channels_last")) {
        *result = layout_channels_last(rank);
        return nullptr;
    }
    if (tag.length == 0 || tag.length > LONGEST_TAG) {
        return not_a_tag;
    }
    char letters[LONGEST_TAG + 1] = "";
    for (size_t i = 0; i < tag.length; i++) {
        letters[i] = (char)tolower((unsigned char)tag.start[i]);
    }
    if (strchr(letters, 'n') != nullptr && !translate_named_axes(letters, rank)) {
        return not_a_tag;
    }
    const size_t length = strcspn(letters, "0123456789");
    const bool any_rank = strchr(letters, 'x') != nullptr;
    if (any_rank && length > 1 &&
        (!memchr(letters, 'a', length) || !memchr(letters, 'b', length))) {
        return not_a_tag;
    }
    const char *fault = read_order(letters, length, result);
    return fault != nullptr ? fault : read_blocks(letters + length, any_rank, result);
}

void layout_add_tag(text_buffer *text, const layout *described) {
    for (int place = 0; place < described->rank; place++) {
        bool blocked = false;
        for (int block = 0; block < described->block_count; block++) {
            blocked |= described->blocks[block].axis == described->order[place];
        }
        text_format(text, "%c", (blocked ? 'A' : 'a') + described->order[place]);
    }
    for (int block = 0; block < described->block_count; block++) {
        text_format(text, "%d%c", described->blocks[block].size,
                    'a' + described->blocks[block].axis);
    }
}

static bool same_order(const layout *described, layout other) {
    return memcmp(described->order, other.order, sizeof(int) * (size_t)described->rank) == 0;
}

void layout_add_name(text_buffer *text, const layout *described) {
    const bool row_major = same_order(described, layout_row_major(described->rank));
    if (described->block_count == 0 && row_major) {
        text_add(text, "nchw");
    } else if (described->block_count == 0 &&
               same_order(described, layout_channels_last(described->rank))) {
        text_add(text, "nhwc");
    } else if (described->block_count == 1 && row_major && described->blocks[0].axis == 1) {
        text_format(text, "nChw%dc", described->blocks[0].size);
    } else {
        layout_add_tag(text, described);
    }
}
