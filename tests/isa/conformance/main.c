#include "conformance.h"

int main(int argc, char **argv) {
    isa_to_test(argc, argv);
    check_memory();
    check_floats();
    check_integers();
    check_conversions();
    check_functions();
    return 0;
}
