/* What the parsers of rows, call graphs and stacks share while one listing is read. */
#ifndef KTICKS_LISTINGS_PARSERS_H
#define KTICKS_LISTINGS_PARSERS_H

#include "listings/lines.h"

struct row {
	uint32_t function, labels;
	uint64_t count;        /* in the end, the part that no path of a graph has taken */
	uint64_t share, order; /* as in its line; the branches under it are parts of the second */
};

/* Text with a whole stack for each count: folded stacks, and what perf script prints. */
struct stacks {
	struct profile profile;
	uint32_t frames[MAX_CHAIN_DEPTH]; /* of the sample in hand, the nearest first */
	size_t depth;
	uint32_t labels;
	bool is_in_sample;
};

struct listing {
	enum listing_kind kind;
	struct perf_heading heading;
	struct row *rows;
	struct branch *branches; /* of the call graphs that perf report prints under its rows */
	size_t count, branch_count;
	bool lacks_counts, has_children, total_came_first, follows_other_text;
	uint64_t shares;
	uint64_t stated_total;    /* readprofile's, or 0 */
	size_t next_listing_line; /* 0 while the first goes on */
	struct text half;         /* of a broken row */
	struct tally branch_names;
	struct profile profile; /* which has the rows' functions */
	struct stacks stacks;
};

/* For a line under the last row. False if it is no part of a graph. */
bool graphs_take_line(struct listing *listing, const char *line);
/* Moves counts from the rows to the paths of their graphs, and adds those to the profile. `whole`
 * is the count that all shares come to. */
void graphs_add_paths(struct listing *listing, uint64_t whole);

/* False if the line is no part of such a text. It may be changed in the process. */
bool stacks_take_line(struct stacks *stacks, char *line);
/* Call it after the last line. */
void stacks_end_sample(struct stacks *stacks);

#endif
