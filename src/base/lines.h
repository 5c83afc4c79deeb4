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

/* A serial log may start with NULs, as a buffer does. This reads nothing away. */
bool input_is_text_after_nuls(struct input *input);
void input_fail_as_binary(struct input *input);

/* The text after the last line, as far as it has been read in. Blank lines are still in it. */
static inline const char *input_lookahead(const struct input *input, size_t *length)
{
	*length = input->encoding == ENCODING_UNSEEN ? 0 : input->decoded - input->start;
	return input->block + input->start;
}

/* Passes over whole lines of that text. */
static inline void input_skip(struct input *input, size_t bytes, size_t lines)
{
	input->start += bytes;
	input->line_number += lines;
}

/*
 * Sets *content, which the caller frees, to the lines of a file under `root`.
 * It is NULL if the file is missing or forbidden, which is not a failure.
 */
bool read_small_file(const char *root, const char *relative, char **content, struct error *error);
/* The same as read_small_file(), for a file that does not matter enough to fail for. */
char *read_if_there(const char *root, const char *relative);

#endif
