/* benchdnn's command line, in which `ridgebench --pool ...` stands for the command `benchdnn`. */
#ifndef CLI_BENCHDNN_H
#define CLI_BENCHDNN_H

bool is_benchdnn_line(const char *first_argument);

/* The same arguments as `ridgebench benchdnn OPTION... -- WORD...`, with ridgebench's own options
 * apart from benchdnn's words. The caller frees the array. Null when out of memory. */
char **benchdnn_arguments(int *argc, char **argv);

#endif
