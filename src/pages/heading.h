/* The facts about a profile, as lines for people and as keys for programs. */
#ifndef KTICKS_PAGES_HEADING_H
#define KTICKS_PAGES_HEADING_H

#include "analysis/summary.h"
#include "document/document.h"

void describe_profile(struct document *document, const struct profile *profile);
/* In one line, where room is short. */
void describe_briefly(struct document *document, const struct profile *profile);
/* The same for each side of a comparison, with keys that end in _a and _b. */
void describe_both(struct document *document, const struct profile *a, const struct profile *b);

/* On a page, heads the column at `offset` with "Share of busy ticks" or the like. */
void name_share(struct table *table, size_t offset, const struct profile *profile,
		const struct view *view);
/* The same, with words that are to start with a capital. */
void name_column(struct table *table, size_t offset, const char *words);

/* For UNIT_LOAD if it is about a CPU, and else for UNIT_PER_SECOND. */
struct value measured_value(const struct health *health, enum measure measure);

#endif
