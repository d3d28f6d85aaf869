/* A problem as text. An id is canonical: two problems have the same id exactly when their structs
 * are equal byte for byte. It holds only letters, digits and `_ . / : = + -` and starts with a
 * letter, so a shell takes it as one word and a spreadsheet as text. */
#ifndef CORE_ID_H
#define CORE_ID_H

#include <ridgebench/problem.h>

/* Room for any id or column, with its terminator. */
enum { PROBLEM_TEXT_SIZE = 2048 };

/* Such as "pool/max/1x64x112x112/kernel=3/stride=2/dtype=s8/layout=nhwc". */
void problem_id(const rb_problem *problem, char text[PROBLEM_TEXT_SIZE]);

/* Short forms for the results' columns: the source's, then the other tensors' where they differ,
 * such as "s8", "s8:u8:f32", "nhwc" and "1x64x56x56:1x64x1x1". */
void problem_dtype_text(const rb_problem *problem, char text[PROBLEM_TEXT_SIZE]);
void problem_layout_text(const rb_problem *problem, char text[PROBLEM_TEXT_SIZE]);
void problem_shape_text(const rb_problem *problem, char text[PROBLEM_TEXT_SIZE]);

#endif
