/* Reading and writing the small values that fields are made of. */
#ifndef CORE_TEXT_H
#define CORE_TEXT_H

#include "core/id.h"

/* Part of a string. */
typedef struct {
    const char *start;
    size_t length;
} slice;

/* For "%.*s". A message shows only the start of a long value. */
#define SLICE_ARGS(part) (int)((part).length < 80 ? (part).length : 80), (part).start

/* Both drop surrounding white space. slice_cut takes what precedes the next separator off the front
 * of `rest`, whose start is null once the last part is gone. */
slice slice_of(const char *string);
slice slice_cut(slice *rest, char separator);
/* The same for the links of `relu+linear:1e+3`, where the sign of a number separates nothing. */
slice slice_cut_link(slice *rest);

/* These ignore letter case. */
bool slice_is(slice part, const char *word);
bool slice_drop_prefix(slice *part, const char *prefix);

/* Decimal only, since `0x3` is two axes. A real may be nan, .nan, inf or -.inf. */
bool slice_to_real(slice part, double *value);
bool slice_to_whole(slice part, int64_t *value);
bool slice_to_flag(slice part, bool *value);

/* Reads `3x2`, `3X2` or `3 x 2`. Returns how many numbers there are, or 0 if it is not such a list.
 * Only the first RB_MAX_RANK are stored. */
int slice_to_axes(slice part, int64_t values[RB_MAX_RANK]);

/* Appends to a buffer of PROBLEM_TEXT_SIZE bytes, dropping what does not fit. */
typedef struct {
    char *start;
    size_t length;
} text_buffer;

text_buffer text_begin(char storage[PROBLEM_TEXT_SIZE]);
void text_add(text_buffer *text, const char *string);
[[gnu::format(printf, 2, 3)]] void text_format(text_buffer *text, const char *format, ...);
void text_add_axes(text_buffer *text, const int64_t values[], int count);
/* Few digits, but enough to read back as the same value of the type. */
void text_add_real(text_buffer *text, double value, rb_type type);

/* For messages: `axes_text(dims, rank).text`. */
typedef struct {
    char text[PROBLEM_TEXT_SIZE];
} short_text;
short_text axes_text(const int64_t values[], int count);

#endif
