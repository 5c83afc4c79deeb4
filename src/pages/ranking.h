/* The ranked table and what call chains add to it, for the pages that have them. */
#ifndef KTICKS_PAGES_RANKING_H
#define KTICKS_PAGES_RANKING_H

#include "analysis/callers.h"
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

/* These are in callers.c. */

/* The time by entry, and for people the paths that lead to the hottest functions. */
void add_callers(struct document *document, const struct ranking *ranking,
		 const struct call_analysis *calls);
/* The main ways to a function and, on the live screen, what it calls: both as shares of its total.
 */
void show_neighbours(struct document *document, const struct function *function, size_t most_paths);

#endif
