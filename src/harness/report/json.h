/* Writes JSON values that are safe inside an HTML <script> element. */
#ifndef REPORT_JSON_H
#define REPORT_JSON_H

#include "spec/yaml_tree.h"

/* A control character becomes a space, since SVG cannot hold most of them. */
void json_text(FILE *stream, const char *text);

/* null unless it is finite. */
void json_number(FILE *stream, double value);

/* Scalars become strings. null for null. */
void json_tree(FILE *stream, const tree_node *node);

#endif
