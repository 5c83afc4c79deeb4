/*
 * Numbers and settings that the kernel keeps anyway. A reading has them since boot, a window has
 * the difference of two readings, and a span has the sum of its windows.
 */
#ifndef KTICKS_SYSTEM_COUNTERS_H
#define KTICKS_SYSTEM_COUNTERS_H

#include "base/error.h"
#include "base/warnings.h"
#include "system/counter_files.h"

enum counter_id {
	COUNTER_UPTIME,
	COUNTER_CPU_TIMES,
	COUNTER_INTERRUPTS,
	COUNTER_SOFTIRQS,
	COUNTER_INTERFACES,
	COUNTER_SOFTNET,
	COUNTER_DEV_STAT,
	COUNTER_MODULES,
	COUNTER_CONNTRACK_COUNT,
	COUNTER_CONNTRACK_MAX,
	COUNTER_IP_CONNTRACK_COUNT,
	COUNTER_IP_CONNTRACK_MAX,
	COUNTER_MAX_BACKLOG,
	COUNTER_BUDGET,
	COUNTER_CLOCKSOURCE,
	COUNTER_NET_PROFILE,
	COUNTER_COUNT
};

/* When something was read. Each is 0 if unknown. */
struct instant {
	uint64_t wall_ms, uptime_ms;
	uint64_t boot_time; /* in seconds since 1970 */
};

/* A zeroed struct has none. */
struct counters {
	struct grid grids[COUNTER_COUNT]; /* of those that count */
	char *texts[COUNTER_COUNT];       /* of gauges and settings; NULL where missing */
	struct warnings warnings; /* about those that could not be read; only a reading has any */
	uint64_t duration_ms;     /* how long they counted; 0 if unknown */
};

/* As a snapshot stores it. For a file, that is its path. */
const char *counter_name(enum counter_id id);
bool find_counter(const char *name, enum counter_id *id);

void counters_deinit(struct counters *counters);
/* Sets *text, which the caller frees, to one counter as it is now, or to NULL. */
bool counter_fetch(enum counter_id id, const char *root, char **text, struct error *error);
/* Replaces both results. Those that a reading would clear are read only if `may_clear`. */
void counters_read(struct counters *counters, struct instant *when, const char *root,
		   bool may_clear);
/* Finishes a reading of which only the texts are filled in, as they were fetched. */
void counters_parse(struct counters *counters, struct instant *when);

/* Replaces `window` with what happened between two readings. The caller sets its duration. */
void counters_between(struct counters *window, const struct counters *older,
		      const struct counters *newer);
/* `part` is the later. Adding it to an empty sum makes a copy. */
void counters_add(struct counters *sum, const struct counters *part);

/* A gauge or setting as a number; 0 if unknown. */
uint64_t counters_number(const struct counters *counters, enum counter_id id);

#endif
