/*
 * Measures the running kernel, one window after another, from any source.
 *
 * On a full CPU a program may get a hundredth of the time, so a window opens before anything that
 * can wait. The symbols are read inside it, and between their blocks the meter keeps the source
 * drained and closes the window on time.
 */
#ifndef KTICKS_PROFILE_METER_H
#define KTICKS_PROFILE_METER_H

#include "profile/drop_sites.h"
#include "profile/live_symbols.h"

struct meter_options {
	struct profile *window; /* the caller's; it must be empty at first */
	struct search search;
	struct source_options source;
	bool is_series; /* more windows follow, so it counts on from a reset instead of failing */
	enum counter_scope scope;
	uint64_t asked_ms; /* when the first window was wanted, on the steady clock */
};

/* One end of a window. */
struct window_end {
	uint64_t ms;                /* on the steady clock */
	struct own_time all, names; /* that we had spent by then: in all, and on reading symbols */

	struct reading reading;
};

struct meter {
	const struct source *source; /* NULL for the counters alone */
	void *state;                 /* the source's */

	/* Its owner sets these: when the window is to close, and whether to close it at once. */
	uint64_t deadline_ms;
	bool (*is_over)(void *context);
	void *context;

	uint64_t drain_due_ms, check_due_ms;

	bool is_closed; /* `end` is taken, and waits for meter_read() */
	uint64_t late_ms;
	struct holdups own_holdups; /* where the source has none */
	uint64_t wake_due_ms;
	struct grid carried; /* what the interfaces had gained in this window, when last read */
	uint64_t carried_ms;

	bool *online;              /* for each CPU, as last seen; NULL if none can come or go */
	struct tally changed_cpus; /* during this window */

	struct meter_options options;
	struct live_symbols names;
	struct drop_sites drops;
	struct samples overflow;      /* what has come since */
	struct window_end start, end; /* samples gather in `end` until they are named */
};

/* Starts the first window. The meter must not move afterwards. */
bool meter_open(struct meter *meter, const struct meter_options *options,
		const struct source *source, struct error *error);
/* Call it next. It fails for want of symbols. */
bool meter_read_symbols(struct meter *meter, struct error *error);
void meter_deinit(struct meter *meter);

/* Forgets what the window holds, and starts it again. */
bool meter_restart(struct meter *meter, struct error *error);
/* Call this while waiting, and again when it says. */
struct read_by meter_tend(struct meter *meter);
/* Completes the window. It stays open until meter_advance(). */
bool meter_read(struct meter *meter, struct error *error);
/* Empties the window, and starts the next where the last meter_read() ended. */
void meter_advance(struct meter *meter);

#endif
