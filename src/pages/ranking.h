/* The ranked table, for the pages that have it among other things. */
#ifndef KTICKS_PAGES_RANKING_H
#define KTICKS_PAGES_RANKING_H

#include "analysis/rank.h"
#include "document/document.h"

/* Of the document's profile, with what its call chains say. */
void add_ranked_table(struct document *document);

/* The rows of a ranking that a screen has in sight. */
struct excerpt {
	const struct profile *profile;
	const struct profile *previous; /* adds each row's change since then; may be NULL */
	const struct ranking *ranking;
	size_t first, count, cursor;
	bool shows_totals; /* with what each function called */
};

void screen_excerpt(struct document *document, const struct excerpt *excerpt);

#endif
