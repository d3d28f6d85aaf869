/* The race between a peer's ways, run on ways that only sleep and scribble. */
#include "race.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <string.h>
#include <time.h>

enum { ELEMENTS = 64, WAYS = 3 };

typedef struct {
    rb_problem problem;
    rb_request request;
    unsigned char output[ELEMENTS];
    int quick_way;
    int failing_way;
    int calls;
} fixture;

static rb_status run_way(void *kernel, int way) {
    fixture *state = kernel;
    state->calls++;
    memset(state->output, way + 1, ELEMENTS);
    if (way != state->quick_way) {
        nanosleep(&(struct timespec){.tv_nsec = 5L * 1000 * 1000}, nullptr);
    }
    return way == state->failing_way ? RB_FAILED : RB_OK;
}

/* `threads` tells one request from the next. */
static int choose(fixture *state, int32_t threads, int32_t variant) {
    state->problem.tensors[RB_DST] = (rb_tensor){
        .access = RB_WRITE, .type = RB_U8, .rank = 1, .dims = {ELEMENTS}, .strides = {1}};
    state->request =
        (rb_request){.problem = &state->problem, .threads = threads, .variant = variant};
    void *buffers[RB_ARG_COUNT] = {[RB_DST] = state->output};
    return choose_way(&(contest){&state->request, WAYS, run_way, state, false}, buffers);
}

static void picks_the_quick_way_and_restores_the_output(void **) {
    static const unsigned char zeros[ELEMENTS];
    for (int way = 0; way < WAYS; way++) {
        fixture state = {.quick_way = way, .failing_way = -1};
        assert_int_equal(choose(&state, 1 + way, 0), way);
        assert_memory_equal(state.output, zeros, ELEMENTS);
    }
}

static void remembers_its_winner(void **) {
    fixture state = {.quick_way = 2, .failing_way = -1};
    assert_int_equal(choose(&state, 10, 0), 2);
    state.calls = 0;
    assert_int_equal(choose(&state, 10, 0), 2);
    assert_int_equal(state.calls, 0);
}

static void a_variant_names_its_way(void **) {
    fixture state = {.failing_way = -1};
    for (int variant = 1; variant < variant_count(WAYS); variant++) {
        assert_int_equal(choose(&state, 20, variant), variant - 1);
    }
    assert_int_equal(choose(&state, 20, variant_count(WAYS)), -1);
}

static void a_failing_way_fails_the_race(void **) {
    fixture state = {.failing_way = 1};
    assert_int_equal(choose(&state, 30, 0), -1);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(picks_the_quick_way_and_restores_the_output),
        cmocka_unit_test(remembers_its_winner),
        cmocka_unit_test(a_variant_names_its_way),
        cmocka_unit_test(a_failing_way_fails_the_race),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
