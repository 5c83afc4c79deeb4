/* Finds the names nearest to a mistyped one. */
#ifndef KTICKS_BASE_SUGGEST_H
#define KTICKS_BASE_SUGGEST_H

#include "base/text.h"

#define SUGGESTION_COUNT 3

/* Zero it, set `typed`, then offer every candidate. The names are borrowed. */
struct suggestions {
	const char *typed;
	const char *names[SUGGESTION_COUNT]; /* nearest first; NULL where unused */
	size_t distances[SUGGESTION_COUNT];
};

void suggestions_offer(struct suggestions *suggestions, const char *name);
/* "; did you mean A or B?", or "" if nothing was near. The caller frees it. */
char *suggestions_phrase(const struct suggestions *suggestions, const char *prefix);

#endif
