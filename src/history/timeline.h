/* A log folder, one summary per interval. A zeroed struct is empty. */
#ifndef KTICKS_HISTORY_TIMELINE_H
#define KTICKS_HISTORY_TIMELINE_H

#include "analysis/catalogue.h"
#include "analysis/rank.h"
#include "history/normal.h"
#include "log/reader.h"

/* What came before an interval, or stands in its place. */
enum event { EVENT_NONE, EVENT_REBOOT, EVENT_RESET, EVENT_PAUSE, EVENT_GAP, EVENT_COUNT };

extern const char *const event_names[EVENT_COUNT];

struct interval {
	uint64_t first, last; /* its numbers in the log */
	uint64_t start_ms, end_ms;
	uint64_t ticks, busy;
	uint64_t period_ns;     /* 0 if unknown */
	bool is_led_by_reading; /* its hottest function is where kticks reads the histogram */
	enum event event;
	char *top; /* the hottest rows that are not idle, or what is wrong with a gap */
	const char *top_subsystem; /* NULL if there are no busy ticks */
	struct portions portions;  /* only for a page */
	struct health health;
};

struct timeline {
	struct interval *intervals;
	size_t count;
	size_t charted_count; /* set it first, if a page will show so many; they keep portions */
	struct catalogue catalogue;
	struct profile previous; /* only its identity and uptime */
	bool has_previous;
	bool may_lack_same_dates; /* not chosen by date, so others in the log may have its dates */
	struct health_names names;
	struct normal normal; /* of the whole log, whatever the span */
};

void timeline_deinit(struct timeline *timeline);
/* Keeps only the normal. */
void timeline_clear(struct timeline *timeline);
/* For the normal. The profiles must be classified. */
void timeline_add_to_normal(struct timeline *timeline, const struct profile *profile);
/* This may thin the profile. */
void timeline_add(struct timeline *timeline, struct log_entry *entry, const struct view *view);
void timeline_add_gap(struct timeline *timeline, const char *problem);
/* Brings the counts to that period, as those of their sum were. */
void timeline_rescale(struct timeline *timeline, uint64_t period_ns);
/* Of each measure before FIRST_FLOW, by time, with the longest stall. The rest is the first's. */
struct health mean_health(const struct interval *intervals, size_t count);
uint64_t interval_ms(const struct interval *interval);
bool interval_is_gap(const struct interval *interval);

#endif
