/* The parts of triage's page. The document must have its profile and its findings. */
#ifndef KTICKS_PAGES_TRIAGE_H
#define KTICKS_PAGES_TRIAGE_H

#include "document/document.h"

/* On a screen without -n, a table that has nothing to say gets no rows. */
void add_triage_tables(struct document *document);

/* What to try, and below it the command. */
void screen_advice(struct screen *screen, const struct finding *finding);

/* Whether the screen has room for nothing about ticks, or no need. */
bool triage_screen_is_brief(const struct document *document);

/* Call it once the document has its heading and its notes, for which it leaves room. */
void screen_triage(struct document *document);

#endif
