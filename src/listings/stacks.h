/* Text with a whole stack for each count: folded stacks, and what perf script prints. */
#ifndef KTICKS_LISTINGS_STACKS_H
#define KTICKS_LISTINGS_STACKS_H

#include "profile/profile.h"

/* A zeroed struct has seen none. */
struct stacks {
	struct profile profile;
	uint32_t frames[MAX_CHAIN_DEPTH]; /* of the sample in hand, the nearest first */
	size_t depth;
	uint32_t labels;
	bool is_in_sample;
};

/* False if the line is no part of such a text. It may be changed in the process. */
bool stacks_take_line(struct stacks *stacks, char *line);
/* Call it after the last line. */
void stacks_end_sample(struct stacks *stacks);

#endif
