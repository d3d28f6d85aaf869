/* Writes the documents that list ridgebench's commands and options, from the tables behind --help.
 */
#ifndef MANUAL_MANUAL_H
#define MANUAL_MANUAL_H

#include "cli/arguments.h"

void write_man_page(FILE *stream);
void write_bash_completion(FILE *stream);

#endif
