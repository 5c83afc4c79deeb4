/* Where a reader has got to in a profile, by opening one row after another, and the way back. */
#ifndef KTICKS_ANALYSIS_TRAIL_H
#define KTICKS_ANALYSIS_TRAIL_H

#include "analysis/rank.h"

struct stop {
	struct view view;
	const char *search;       /* that a row's title must contain, or "" */
	struct function function; /* the one that is open; its name is NULL at a table */
	/* The cursor stays with this title when the rows change places. NULL until it is moved. */
	const char *selected;
	size_t cursor;
	size_t first; /* of the rows in sight */
};

struct trail {
	struct stop *stops;
	size_t count;
	bool lists_callers; /* that have no ticks of their own */
	struct tally strings;
};

void trail_init(struct trail *trail, const struct view *view);
void trail_deinit(struct trail *trail);

static inline struct stop *trail_end(const struct trail *trail)
{
	return &trail->stops[trail->count - 1];
}

/*
 * The rows at the end of the trail, with the cursor put on one of them. Returns how many there
 * would be without the search.
 */
size_t trail_rank(struct ranking *ranking, struct trail *trail, const struct profile *profile);

void trail_move(struct trail *trail, const struct profile *profile, int64_t rows);
/* To the next grouping that the profile's source can give. */
void trail_regroup(struct trail *trail, const struct profile *profile);
void trail_toggle_idle(struct trail *trail);
void trail_search(struct trail *trail, const char *typed);
/* Opens the row at the cursor. */
void trail_open(struct trail *trail, const struct profile *profile);
/* Ends the search, or else leaves what was opened last. */
void trail_go_back(struct trail *trail);

#endif
