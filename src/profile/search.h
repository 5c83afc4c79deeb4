/* Finds the symbols that belong to a reading, and refuses those that do not. */
#ifndef KTICKS_PROFILE_SEARCH_H
#define KTICKS_PROFILE_SEARCH_H

#include "profile/given_maps.h"
#include "profile/reading.h"

struct search {
	const char *root; /* this machine */
	struct given_maps maps;
	size_t margin;        /* symbols kept on each side of a bucket with ticks; 0 keeps all */
	bool kernel_optional; /* modules alone will do */
	bool names_can_wait;  /* where there is no map at all, addresses will do */
};

/*
 * `older` may be NULL. If `newer` has no source of ticks, any kernel fits.
 * If nothing fits, the error lists each place that was tried and why it failed, and
 * its number is ENOENT.
 */
bool symbols_search(struct symbols *symbols, const struct search *search,
		    const struct reading *newer, const struct reading *older, struct error *error);

#endif
