/* Properties that hold for every problem, tried on seeded random ones. */
#include "support.h"

#include "spec/benchdnn/batch.h"
#include "spec/random_problem.h"
#include "spec/suite_writer.h"

#include <core/cost.h>
#include <stdlib.h>

enum { PROBLEMS = 10000 };

/* Tiny sizes give the axes of size 1 that make layouts hard to tell apart. */
static rb_problem drawn(int64_t index) {
    const random_options options = {.seed = 1, .min_size = 1, .max_size = index % 2 ? 16 : 100000};
    rb_problem problem;
    random_problem(&options, index, &problem);
    return problem;
}

static void an_id_parses_back_to_the_same_problem(void **) {
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEF0123456789_./:=+-";
    for (int64_t index = 0; index < PROBLEMS; index++) {
        const rb_problem problem = drawn(index);
        char id[PROBLEM_TEXT_SIZE];
        problem_id(&problem, id);
        const rb_problem parsed = problem_named(id);
        assert_string_equal(problems_equal(&problem, &parsed) ? "" : id, "");
        assert_int_equal(strspn(id, safe), strlen(id));
    }
}

static void a_written_suite_loads_back(void **) {
    char *text = nullptr;
    size_t length = 0;
    error cause = {""};
    FILE *stream = open_memstream(&text, &length);
    tree_writer *writer = suite_writer_open(stream);
    for (int64_t index = 0; index < PROBLEMS / 4; index++) {
        const rb_problem problem = drawn(index);
        suite_writer_add(writer, "a: \"name\", {x} # \xc3\xa9", &problem);
    }
    assert_true(suite_writer_close(writer, &cause));
    fclose(stream);
    suite *loaded = suite_parse("written.yaml", text, length, &cause);
    assert_string_equal(cause.text, "");
    assert_int_equal(suite_size(loaded), PROBLEMS / 4);
    for (int64_t index = 0; index < suite_size(loaded); index++) {
        const rb_problem problem = drawn(index);
        suite_entry entry;
        suite_get(loaded, index, &entry);
        assert_true(problems_equal(&problem, &entry.problem));
        assert_string_equal(entry.name, "a: \"name\", {x} # \xc3\xa9");
    }
    suite_free(loaded);
    free(text);
}

/* benchdnn has no global pooling or `ceil`, and derives the trailing pad. */
static void forget_spelling(rb_problem *problem) {
    problem->op = problem->op == RB_GLOBAL_POOL ? RB_POOL : problem->op;
    problem->ceil = false;
    for (int axis = 0; axis < RB_MAX_SPATIAL; axis++) {
        problem->windows[axis].pad_end = 0;
    }
}

static void a_benchdnn_line_runs_the_same_problem(void **) {
    int compared = 0;
    for (int64_t index = 0; index < PROBLEMS / 2; index++) {
        rb_problem problem = drawn(index);
        char storage[PROBLEM_TEXT_SIZE];
        text_buffer line = text_begin(storage);
        error cause;
        if (!problem_to_benchdnn(&problem, "a b", &line, &cause)) {
            continue;
        }
        batch *loaded = batch_parse("line", storage, line.length, &cause);
        assert_string_equal(loaded != nullptr ? "" : cause.text, "");
        batch_problem result;
        batch_get(loaded, 0, &result);
        if (result.entry.skip_reason == nullptr) {
            forget_spelling(&problem);
            forget_spelling(&result.entry.problem);
            assert_string_equal(problems_equal(&problem, &result.entry.problem) ? "" : storage, "");
            compared++;
        }
        batch_free(loaded);
    }
    assert_true(compared > PROBLEMS / 5);
}

static void no_cost_exceeds_its_tensor(void **) {
    for (int64_t index = 0; index < PROBLEMS / 4; index++) {
        const rb_problem problem = drawn(index);
        const cost total = problem_cost(&problem);
        assert_true(total.ops > 0 && total.bytes > 0);
        for (rb_arg arg = 0; arg < RB_ARG_COUNT; arg++) {
            assert_in_range(total.read[arg], 0, rb_tensor_span(&problem.tensors[arg]));
            assert_in_range(total.written[arg], 0, rb_tensor_span(&problem.tensors[arg]));
        }
    }
}

static void random_problems_use_every_field_and_algorithm(void **) {
    uint64_t fields = UINT64_C(1) << FIELD_BATCH | UINT64_C(1) << FIELD_CHANNELS; /* in no id */
    uint64_t algs = 0;
    for (int64_t index = 0; index < PROBLEMS / 4; index++) {
        const rb_problem problem = drawn(index);
        for (field key = 0; key < FIELD_COUNT; key++) {
            char text[PROBLEM_TEXT_SIZE];
            fields |= (uint64_t)problem_field_text(&problem, key, text) << key;
        }
        algs |= UINT64_C(1) << problem.alg | UINT64_C(1) << problem.post_ops[0].alg;
    }
    assert_int_equal(fields, (UINT64_C(1) << FIELD_COUNT) - 1);
    assert_int_equal(algs, (UINT64_C(1) << RB_ALG_COUNT) - 1);
}

static void random_problems_meet_even_a_prime_size(void **) {
    const random_options options = {.seed = 2, .min_size = 100003, .max_size = 100003};
    for (int64_t index = 0; index < 20; index++) {
        rb_problem problem;
        random_problem(&options, index, &problem);
        const int64_t src = rb_tensor_elements(&problem.tensors[RB_SRC]);
        const int64_t dst = rb_tensor_elements(&problem.tensors[RB_DST]);
        assert_int_equal(src > dst ? src : dst, 100003);
    }
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_id_parses_back_to_the_same_problem),
        cmocka_unit_test(a_written_suite_loads_back),
        cmocka_unit_test(a_benchdnn_line_runs_the_same_problem),
        cmocka_unit_test(no_cost_exceeds_its_tensor),
        cmocka_unit_test(random_problems_use_every_field_and_algorithm),
        cmocka_unit_test(random_problems_meet_even_a_prime_size),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
