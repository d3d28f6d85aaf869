/* Writes problems as a YAML suite that loads back to the same ids. */
#ifndef SPEC_SUITE_WRITER_H
#define SPEC_SUITE_WRITER_H

#include "yaml_tree.h"

#include <ridgebench/problem.h>

tree_writer *suite_writer_open(FILE *stream); /* Null when out of memory */
void suite_writer_add(tree_writer *writer, const char *name, const rb_problem *problem);
bool suite_writer_close(tree_writer *writer, error *out);

#endif
