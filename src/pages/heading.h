/* What pages share: the facts about a profile, for people and programs, and parts of tables. */
#ifndef KTICKS_PAGES_HEADING_H
#define KTICKS_PAGES_HEADING_H

#include "analysis/summary.h"
#include "document/document.h"

void describe_profile(struct document *document, const struct profile *profile);
/* In one line, where room is short. */
void describe_briefly(struct document *document, const struct profile *profile);
/* The same for each side of a comparison, with keys that end in _a and _b. */
void describe_both(struct document *document, const struct profile *a, const struct profile *b);

/* A key for programs, whose name ends in the suffix. */
void add_fact(struct document *document, const char *name, const char *suffix, struct value value);

/* "Share of busy ticks" or the like, to head a column on a page. */
struct short_text share_words(const struct profile *profile, const struct view *view);

/* "[12 more]". */
struct short_text label_of_rest(size_t rows);

/* In data, a label that comes from the source has a column only where the rows are by it. */
static inline const char *label_column(const struct dimension *by)
{
	return by->of_labels ? by->name : NULL;
}

/* A load if it is about a CPU, and else a rate. */
struct value measured_value(const struct health *health, enum measure measure);

#endif
