#include "fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *id = strndup((const char *)data, size);
    rb_problem problem;
    field_fault fault;
    if (id != nullptr && problem_from_id(id, &problem, &fault)) {
        require_sound(&problem);
    }
    free(id);
    return 0;
}
