/*
 * Text as people save it. Byte-order marks, UTF-16, any kind of line end, blank
 * lines, trailing blanks and a terminal's control sequences are dealt with here,
 * so that no parser meets them.
 */
#ifndef KTICKS_BASE_LINES_H
#define KTICKS_BASE_LINES_H

#include "base/input.h"

/*
 * The next line that is not blank, or NULL at the end and on failure. The caller
 * may change it. It is valid until the next call.
 */
char *input_line(struct input *input);

/*
 * Sets *content, which the caller frees, to the lines of a file under `root`.
 * It is NULL if the file is missing or forbidden, which is not a failure.
 */
bool read_small_file(const char *root, const char *relative, char **content, struct error *error);

#endif
