/* One line of another profiler's table: perf top, perf report, opreport -l or readprofile. */
#ifndef KTICKS_LISTINGS_LINES_H
#define KTICKS_LISTINGS_LINES_H

#include "base/common.h"

enum listing_kind { LISTING_NONE, LISTING_PERF, LISTING_OPREPORT, LISTING_READPROFILE };

/* The strings point into the line. */
struct listing_line {
	enum listing_kind kind;
	const char *name;   /* NULL if it has only an address */
	const char *object; /* the file or module, as the tool wrote it; may be NULL */
	bool is_user, has_count;
	uint64_t count;
	uint64_t share, order; /* in thousandths of a percent: its own, and the one that the table
				  is sorted by */
};

/* LISTING_NONE if it is no row. The line is changed in the process. */
struct listing_line parse_listing_line(char *line);
/* Whether it could be the first half of a row that a mail program has broken. */
bool starts_like_a_row(const char *line);

#endif
