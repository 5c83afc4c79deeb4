/* The fewest VT100 codes, or near it, that turn one screen into another. */
#ifndef KTICKS_CLI_REPAINT_H
#define KTICKS_CLI_REPAINT_H

#include "base/text.h"

/*
 * Both are lines that end in newlines, of which the first `rows` are shown. Each line leaves its
 * emphasis off. `before` is NULL if what the screen holds is not known. The cursor ends on the last
 * row.
 */
void add_repaint(struct text *codes, const char *before, const char *after, size_t rows);

#endif
