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
/* The `most` heaviest ways to a function of the document's profile, which has that many ticks. */
void show_paths(struct document *document, const struct function *function, uint64_t ticks,
		size_t most);

#endif
