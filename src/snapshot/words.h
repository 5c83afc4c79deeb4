/* Any string as a field of a record, and back. */
#ifndef KTICKS_SNAPSHOT_WORDS_H
#define KTICKS_SNAPSHOT_WORDS_H

#include "base/text.h"

/* Adds a space, and the string as one word. */
void add_word(struct text *out, const char *word);
/* Adds a record whose text is the rest of its line, unless that is NULL or empty. */
void add_text_record(struct text *out, const char *name, const char *text);
/* Undoes add_word() in place. NULL if there is no word, or it is badly escaped. */
const char *next_string(char **cursor);

#endif
