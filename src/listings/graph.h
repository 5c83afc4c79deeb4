/* The call graphs that perf report prints under its rows. */
#ifndef KTICKS_LISTINGS_GRAPH_H
#define KTICKS_LISTINGS_GRAPH_H

#include "base/limits.h"
#include "base/tally.h"

/* A function in a row's graph. Shares are in thousandths of a percent. */
struct branch {
	const char *name;
	size_t row, parent; /* the parent is a number plus one, or 0 */
	size_t column;      /* of its mark in the line */
	uint64_t stated;    /* its share as printed, or UINT64_MAX where it has its parent's */
	uint64_t share, own_share; /* of the whole listing: with and without its branches */
	bool may_have_sibling;
	bool is_cut_off; /* its last branch says that more follow */
};

/* A zeroed struct is empty. */
struct graphs {
	struct branch *branches;
	size_t count;
	struct tally names;
};

void graphs_deinit(struct graphs *graphs);
/* False if the line is no part of a graph. */
bool graphs_take_line(struct graphs *graphs, const char *line, size_t row);
/* Works out the shares, from those of the rows, whether they were printed of the whole or of each
 * parent. */
void graphs_weigh(struct graphs *graphs, const uint64_t *row_shares);
/* Above 0 if callers seem to come before what they call, and below 0 if after. */
int graphs_order(const struct graphs *graphs);
/* Fills in the names from a branch back to its root, and returns how many there are. */
size_t graphs_path(const struct graphs *graphs, size_t number, const char *names[MAX_CHAIN_DEPTH]);

#endif
