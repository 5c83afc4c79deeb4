/* What the parsers of rows, call graphs and stacks share while one listing is read. */
#ifndef KTICKS_LISTINGS_PARSERS_H
#define KTICKS_LISTINGS_PARSERS_H

#include "profile/profile.h"

/* Shares are read in thousandths of a percent. */
#define ALL_SHARES 100000

/* Before a row: a mail's quoting, and the marks with which perf folds its call graphs. */
#define LEADING_MARKS "> \t+-|"

enum listing_kind { LISTING_NONE, LISTING_PERF, LISTING_OPREPORT, LISTING_READPROFILE };

/* The strings point into the line. */
struct listing_line {
	enum listing_kind kind;
	const char *name;          /* NULL if it has only an address */
	const char *object;        /* the file or module, as the tool wrote it; may be NULL */
	const char *command, *cpu; /* may be NULL */
	bool is_user, has_count, has_children;
	uint64_t count;
	uint64_t share, order; /* its own share, and the one that the table is sorted by */
};

/* What the heading of perf's table says of its columns. A zeroed struct has seen none. */
struct perf_heading {
	size_t cpu_place; /* among the whole numbers of a row, from 1; 0 if it has none */
	bool has_command, has_object, lacks_symbol;
};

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

/* False, and changes nothing, if the line is no such heading. */
bool parse_perf_heading(struct perf_heading *heading, const char *line);
/* LISTING_NONE if it is no row. The line is changed in the process. */
struct listing_line parse_listing_line(char *line, const struct perf_heading *heading);
/* Whether a text starts with a percentage; and if it does, its value and the word after it. */
bool starts_with_share(const char *text);
uint64_t share_at(const char *text);
const char *after_share(const char *text);
/* Whether the kernel's call chains begin with that function. */
bool is_outermost(const char *name);
/* The name and the object may be NULL. */
uint32_t add_listed_function(struct profile *profile, const char *name, const char *object,
			     bool is_user);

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
