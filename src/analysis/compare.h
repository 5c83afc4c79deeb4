/* Two profiles matched by module and name. */
#ifndef KTICKS_ANALYSIS_COMPARE_H
#define KTICKS_ANALYSIS_COMPARE_H

#include "analysis/rank.h"

struct change {
	const char *label, *module; /* `module` is "" for a group and for [outside-text] */
	const char *subsystem;      /* of a function; else NULL */
	bool is_idle, is_paging;
	uint64_t ticks[2],
		own_ticks[2]; /* with and without the small rows that were joined with it here */
	uint64_t totals[2];   /* with its callees */
	uint64_t doubt[2];    /* how many more each side may have had */
	int64_t change;       /* B's share minus A's, in millionths of the total */
	bool significant;     /* larger than sampling noise, and than what packing may have moved */
};

struct comparison {
	struct change *changes; /* largest first, but idle last */
	size_t count;
	uint64_t totals[2];
	bool knows_callees;
	bool knows_noise; /* without which no change is significant */
	struct tally names;
};

void compare_profiles(struct comparison *comparison, const struct profile *a,
		      const struct profile *b, const struct view *view);
/* The same with only the busy part of each row, still as a share of all that the view has. */
void compare_busy_parts(struct comparison *comparison, const struct profile *a,
			const struct profile *b, const struct view *view);
void comparison_deinit(struct comparison *comparison);

#endif
