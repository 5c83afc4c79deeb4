/* Text for people, kept within the width of a terminal. */
#ifndef KTICKS_DOCUMENT_SCREEN_H
#define KTICKS_DOCUMENT_SCREEN_H

#include "document/table.h"

struct style {
	size_t width;
	size_t height; /* that a page may fill; 0 unless it is redrawn in place */
	bool bars, colour, utf8;
};

enum emphasis { PLAIN, BOLD, ALARM, CALM, SELECTED };

struct screen {
	struct text text;
	struct style style;
};

/* Later lines are indented by `hang` more than the first. */
void screen_paragraph(struct screen *screen, const char *text, size_t indent, size_t hang,
		      enum emphasis emphasis);
/* One line, with what does not fit left off. */
void screen_line(struct screen *screen, const char *text, enum emphasis emphasis);
/* One that can be pasted: where it is too long, a backslash breaks it before --since. */
void screen_command(struct screen *screen, const char *command, size_t indent);
/* Shortens the widest text until the table fits. A column of bars must be the last. */
void screen_table(struct screen *screen, const struct table *table);
/* The same behind a margin, in which one row is marked. */
void screen_table_with_cursor(struct screen *screen, const struct table *table, size_t cursor);
void screen_blank_line(struct screen *screen);
size_t count_lines(const struct text *text);

#endif
