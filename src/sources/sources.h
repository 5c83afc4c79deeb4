/* The table of sources, and the choice among them. */
#ifndef KTICKS_SOURCES_SOURCES_H
#define KTICKS_SOURCES_SOURCES_H

#include "sources/source.h"

/* The one that costs least comes first. Ends with NULL. */
extern const struct source *const sources[];
/* Stands for a sum of ticks from several. */
extern const struct source mixed_source;

/* Stands for another profiler, whose table was read. */
extern const struct source listing_source;

/* Also finds those two. NULL if there is none. */
const struct source *find_source(const char *name);
/* The first that has those abilities, whether or not it is usable here. */
const struct source *first_source_that_can(unsigned abilities);
/*
 * The first usable source with the `needed` abilities, or the first with the `wished` ones too
 * if there is one. If it is NULL, the error says what stops each.
 */
const struct source *choose_source(const char *root, unsigned needed, unsigned wished,
				   struct error *error);

#endif
