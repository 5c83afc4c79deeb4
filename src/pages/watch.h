/* What watch shows on a terminal. Each of these fills only the document's screen. */
#ifndef KTICKS_PAGES_WATCH_H
#define KTICKS_PAGES_WATCH_H

#include "analysis/trail.h"
#include "document/document.h"

struct watched {
	const struct profile *profile;
	const struct profile *previous; /* may be NULL */
	const struct findings *findings;
	struct trail *trail; /* which is scrolled, to keep its cursor in sight */
};

/* The load, the packets and the first alarm. */
void screen_watch_head(struct document *document, const struct watched *watched);
/* What is at the end of the trail. A table keeps within the screen's height. */
void screen_trail(struct document *document, const struct watched *watched);
void screen_all_notes(struct document *document, const struct watched *watched);

#endif
