/* Reads the values of options. Letter case does not matter. A message gives only the cause. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "error.h"

#include <regex.h>
#include <stddef.h>
#include <stdint.h>

/* true, yes or on; false, no or off. */
bool parse_switch(const char *text, bool *value, error *out);

bool parse_whole(const char *text, int64_t low, int64_t high, int64_t *value, error *out);

/* A positive time with its unit: 500us, 200ms, 1.5s, 2min or 1h. */
bool parse_duration(const char *text, double *seconds, error *out);

/* 2.5% or 5, as a fraction. A bare number below 1 could be either, so it needs its sign. */
bool parse_percent(const char *text, double *fraction, error *out);

/* A POSIX extended one, which the caller gives to regfree after a success. */
bool parse_regex(const char *text, regex_t *pattern, error *out);

/* The index of one of the words, which end with null. */
bool parse_word(const char *text, const char *const words[], int *index, error *out);

/* Calls `take` with each item of a comma list, without the spaces around it. */
bool parse_items(const char *text, bool (*take)(void *target, const char *item, error *out),
                 void *target, error *out);

/* Adds to a list of `capacity` strings of `size` bytes each, unless it is there already. */
bool add_once(char *list, size_t size, int capacity, int *count, const char *item, error *out);

#endif
