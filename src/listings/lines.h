/* One line of another profiler's table: perf top, perf report, opreport -l or readprofile. */
#ifndef KTICKS_LISTINGS_LINES_H
#define KTICKS_LISTINGS_LINES_H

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

#endif
