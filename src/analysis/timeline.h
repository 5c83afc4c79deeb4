/* A log folder, one summary per interval. A zeroed struct is empty. */
#ifndef KTICKS_ANALYSIS_TIMELINE_H
#define KTICKS_ANALYSIS_TIMELINE_H

#include "analysis/rank.h"

/* What came before an interval, or stands in its place. */
enum event { EVENT_NONE, EVENT_REBOOT, EVENT_RESET, EVENT_PAUSE, EVENT_GAP, EVENT_COUNT };

extern const char *const event_names[EVENT_COUNT];

struct slice {
	const char *subsystem;
	uint64_t ticks;
};

struct interval {
	uint64_t start_ms, end_ms;
	uint64_t ticks, busy;
	uint64_t period_ns;     /* 0 if unknown */
	bool is_led_by_reading; /* its hottest function is where kticks reads the histogram */
	enum event event;
	char *top;            /* the hottest rows that are not idle, or what is wrong with a gap */
	struct slice *slices; /* the busy ticks by subsystem */
	size_t slice_count;
};

struct timeline {
	struct interval *intervals;
	size_t count;
	struct tally subsystems; /* holds the slices' names */
	struct profile previous; /* only its identity and uptime */
	bool has_previous;
};

void timeline_deinit(struct timeline *timeline);
void timeline_add(struct timeline *timeline, const struct profile *profile,
		  const struct view *view);
void timeline_add_gap(struct timeline *timeline, const char *problem);
/* Brings the counts to that period, as those of their sum were. */
void timeline_rescale(struct timeline *timeline, uint64_t period_ns);
bool interval_is_gap(const struct interval *interval);

#endif
