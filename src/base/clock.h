/* Time, in milliseconds. */
#ifndef KTICKS_BASE_CLOCK_H
#define KTICKS_BASE_CLOCK_H

#include "base/ratio.h"

/* The end of the year 9999. No stored time or duration is larger. */
#define LATEST_TIME_MS UINT64_C(253402300799000)

/* The unit of times() and of /proc/stat. */
#define USER_HZ_MS 10

/* Never jumps, even on kernels that have no monotonic clock. */
uint64_t steady_ms(void);

struct own_time {
	uint64_t user_ms, kernel_ms;
};

/* The CPU time that this process has spent. */
struct own_time own_time(void);
struct own_time own_time_between(struct own_time earlier, struct own_time later);
/* Since 1970. */
uint64_t wall_ms(void);

/* "2026-01-31 03:10:00", in the local zone. */
struct short_text local_time(uint64_t wall);
/* "2026-01-31 03:10:00 to 03:15:00", with a second date only if it differs. */
struct short_text local_span(uint64_t start_wall, uint64_t end_wall);
/* How far the local zone is then ahead of UTC. */
long zone_offset_seconds(uint64_t wall);
/* "CET (UTC+01:00)", or "UTC". */
struct short_text zone_name(uint64_t wall);
/* "2026-01-31T03:10:00.000Z". */
struct short_text utc_time(uint64_t wall);

/* "26 hours", in the largest unit of which it has at least two. */
struct short_text rough_duration(uint64_t milliseconds);

/*
 * Reads a date with an optional time and zone, "@SECONDS", a time of day (its
 * last occurrence up to `latest`), or an age such as 10m (counted from `latest`).
 */
bool parse_time(const char *word, uint64_t latest, uint64_t *wall);
bool is_time_of_day(const char *word);
/* Its last occurrence up to `near`, and its first after. */
bool find_time_of_day(const char *word, uint64_t near, uint64_t *last, uint64_t *next);
/* Whether it has a time of day and no zone. */
bool is_local_time(const char *word);
/* The other moment with the same local time, in an hour that came twice. Else 0. */
uint64_t other_occurrence(uint64_t wall);
bool parse_age(const char *word, uint64_t *milliseconds);

#endif
