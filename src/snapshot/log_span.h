/* Reads the intervals of a log folder that fall in a span of time. */
#ifndef KTICKS_SNAPSHOT_LOG_SPAN_H
#define KTICKS_SNAPSHOT_LOG_SPAN_H

#include "profile/profile.h"

struct log_visitor {
	void *context;
	/* The profile is the visitor's to change, and lasts for the call. */
	bool (*interval)(void *context, struct profile *profile, const char *path,
			 struct error *error);
	/* A file that is damaged or missing. The sentence names it. */
	void (*gap)(void *context, const char *problem);
	struct warnings *warnings; /* gets the doubts about the span */
};

/* `since` and `until` are as parse_time() takes them, or NULL. An empty span is a failure. */
bool log_visit_span(const char *folder, const char *since, const char *until,
		    const struct log_visitor *visitor, struct error *error);

/* When an interval began, by the clock as it was at its end. */
static inline uint64_t interval_start_ms(const struct profile *profile)
{
	return profile->end.wall_ms - min_u64(profile->end.wall_ms, profile->facts.duration_ms);
}

#endif
