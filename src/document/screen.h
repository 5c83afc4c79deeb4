/* Text for people, kept within the width of a terminal. */
#ifndef KTICKS_DOCUMENT_SCREEN_H
#define KTICKS_DOCUMENT_SCREEN_H

#include "document/table.h"

struct style {
	size_t width;
	size_t height; /* that a page may fill; 0 unless it is redrawn in place */
	bool bars, colour, utf8;
};

/* A first column of numbers keeps this much, so that a table does not shift between frames. */
#define LEADING_WIDTH 6

enum emphasis { PLAIN, BOLD, ALARM, CALM, SELECTED };

struct screen {
	struct text text;
	struct style style;
};

/* Later lines are indented by `hang` more than the first. An empty text adds no line. */
void screen_paragraph(struct screen *screen, size_t indent, size_t hang, enum emphasis emphasis,
		      const char *format, ...) PRINTF_LIKE(5);

/* A plain one for each key. */
void screen_paragraphs(struct screen *screen, const struct tally *texts);
/* One line, with what does not fit left off. */
void screen_line(struct screen *screen, enum emphasis emphasis, const char *format, ...)
	PRINTF_LIKE(3);
/* One that can be pasted: where it is too long, backslashes break it. It may be empty. */
void screen_command(struct screen *screen, const char *command, size_t indent);
/*
 * Draws its first `rows`, and shortens the widest text until they fit. To save a line, the first
 * heading says how many are left out. A column of bars must be the last.
 */
void screen_table(struct screen *screen, const struct table *table, size_t rows);
/* All of it behind a margin, in which one row is marked. */
void screen_table_with_cursor(struct screen *screen, const struct table *table, size_t cursor);
void screen_blank_line(struct screen *screen);
size_t count_lines(const struct text *text);

#endif
