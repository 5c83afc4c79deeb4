/* What people are shown of call chains, under the ranked table. */
#ifndef KTICKS_PAGES_CALLERS_H
#define KTICKS_PAGES_CALLERS_H

#include "analysis/callers.h"
#include "analysis/rank.h"
#include "document/document.h"

void screen_callers(struct document *document, const struct ranking *ranking,
		    const struct call_analysis *calls);

/* The paths of that, for a page. */
void add_caller_table(struct document *document, const struct ranking *ranking);
/* The main ways to a function and, on the live screen, what it calls: both as shares of its total.
 */
void show_neighbours(struct document *document, const struct function *function, size_t most_paths);

#endif
