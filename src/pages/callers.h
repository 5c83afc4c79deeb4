/* What is shown of call chains, under the ranked table. */
#ifndef KTICKS_PAGES_CALLERS_H
#define KTICKS_PAGES_CALLERS_H

#include "analysis/callers.h"
#include "analysis/rank.h"
#include "document/document.h"

/* The time by entry, and for people the paths that lead to the hottest functions. */
void add_callers(struct document *document, const struct ranking *ranking,
		 const struct call_analysis *calls);
/* The main ways to a function and, on the live screen, what it calls: both as shares of its total.
 */
void show_neighbours(struct document *document, const struct function *function, size_t most_paths);

#endif
