/* Reads the values of options. Letter case does not matter. A message gives only the cause. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "error.h"

#include <stddef.h>
#include <stdint.h>

/* true, yes or on; false, no or off. */
bool parse_switch(const char *text, bool *value, error *out);

bool parse_whole(const char *text, int64_t low, int64_t high, int64_t *value, error *out);

/* A positive time with its unit: 500us, 200ms, 1.5s, 2min or 1h. */
bool parse_duration(const char *text, double *seconds, error *out);

/* The index of one of the words, which end with NULL. */
bool parse_word(const char *text, const char *const words[], int *index, error *out);

/* Calls `take` with each item of a comma list, without the spaces around it. */
bool parse_items(const char *text, bool (*take)(void *target, const char *item, error *out),
                 void *target, error *out);

#endif
