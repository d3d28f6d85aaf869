/* What the tests of the core and of the front ends share. */
#ifndef TESTS_CORE_SUPPORT_H
#define TESTS_CORE_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#undef fail /* the harness has a function of that name */

#include <core/fields.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline void assert_holds(const char *text, const char *part) {
    if (strstr(text, part) == nullptr) {
        assert_string_equal(text, part);
    }
}

static inline rb_problem problem_named(const char *id) {
    rb_problem problem;
    field_fault fault;
    if (!problem_from_id(id, &problem, &fault)) {
        assert_string_equal(id, fault.text);
    }
    return problem;
}

#endif
