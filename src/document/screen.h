/* Text for people, kept within the width of a terminal. */
#ifndef KTICKS_DOCUMENT_SCREEN_H
#define KTICKS_DOCUMENT_SCREEN_H

#include "document/table.h"

/* A column of this name holds thousandths, and is drawn as bars where there is room. */
#define BAR_COLUMN "|"

struct style {
	size_t width;
	bool bars, colour, utf8;
};

enum emphasis { PLAIN, BOLD, ALARM, CALM };

struct screen {
	struct text text;
	struct style style;
};

/* Later lines are indented by `hang` more than the first. */
void screen_paragraph(struct screen *screen, const char *text, size_t indent, size_t hang,
		      enum emphasis emphasis);
/* Shortens the widest text until the table fits. Then it empties the table. */
void screen_table(struct screen *screen, struct table *table);
void screen_blank_line(struct screen *screen);

#endif
