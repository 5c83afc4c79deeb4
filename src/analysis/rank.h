/* The aggregator: the samples that a view shows, as a row for each label. */
#ifndef KTICKS_ANALYSIS_RANK_H
#define KTICKS_ANALYSIS_RANK_H

#include "analysis/view.h"

struct row {
	const char *label;
	const struct function *function; /* NULL unless the rows are functions */
	uint64_t ticks, shared;
	uint64_t total;      /* with its callees, where the rows follow from functions */
	size_t counted_spot; /* the last that went into that, plus one */
};

/* Borrows from the profile. */
struct ranking {
	struct row *rows;
	size_t count;
	uint64_t ticks; /* of all the rows */
	uint64_t base;  /* what their percentages are of */
};

/* With call chains, what only called others gets a row too. The height is not applied. */
void rank(struct ranking *ranking, const struct profile *profile, const struct view *view);
void ranking_deinit(struct ranking *ranking);

/* As a person reads it, with a function's module. The caller frees it. */
char *row_title(const struct row *row);

#endif
