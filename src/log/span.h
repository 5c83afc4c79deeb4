/* Reads the intervals of a log folder that fall in a span of time. */
#ifndef KTICKS_LOG_SPAN_H
#define KTICKS_LOG_SPAN_H

#include "log/reader.h"

/* Before an interval's number, in the place of a time. */
#define INTERVAL_PREFIX "no."

struct log_span {
	const char *since, *until; /* as parse_time() or parse_interval() takes them, or NULL */
	bool is_inverted;          /* all that is not in it */
};

struct log_visitor {
	void *context;
	/* The entry is the visitor's to change, and lasts for the call. */
	bool (*interval)(void *context, struct log_entry *entry, struct error *error);
	/* A file that is damaged or missing. The sentence names it. */
	void (*gap)(void *context, const char *problem);
	/* The logger has added up intervals of which only some were visited, so all starts anew. */
	void (*restart)(void *context);
	struct warnings *warnings; /* gets the doubts about the span */
};

bool parse_interval(const char *word, uint64_t *number);
/* Whether either end is an age or a number, and not a date. */
bool span_is_by_position(struct log_span span);
/* An empty span is a failure. */
bool log_visit_span(const char *folder, struct log_span span, const struct log_visitor *visitor,
		    struct error *error);
/* Visits at most `count` intervals, evenly spread over the log. It uses only visitor->interval. */
bool log_visit_sample(const char *folder, size_t count, const struct log_visitor *visitor,
		      struct error *error);

#endif
