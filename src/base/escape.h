/* Keeps names from maps and command lines inert wherever they are written. */
#ifndef KTICKS_BASE_ESCAPE_H
#define KTICKS_BASE_ESCAPE_H

#include "base/text.h"

/* A shell takes a word of these as it is. */
#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

/*
 * The length of the character at `string` if it is valid UTF-8 and safe to show,
 * else 0. Controls and the marks that reorder or break lines are not safe.
 */
size_t printable_length(const char *string);

/* Writes unprintable bytes, and every byte listed in `also`, as \xHH. */
void text_escape(struct text *text, const char *string, const char *also);
/* The same, and every byte outside ASCII too. */
void text_escape_to_ascii(struct text *text, const char *string, const char *also);
/* The form used in tables and TSV, where a backslash always starts an escape. */
void text_escape_name(struct text *text, const char *string);
/* The same for a cell of TSV, which is - for NULL or "". */
void text_escape_cell(struct text *text, const char *string);
/* Undoes \xHH in place. False for any other use of a backslash, and for \x00. */
bool unescape(char *string);

#endif
