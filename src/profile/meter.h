/* Measures the running kernel, one window after another, from any source. */
#ifndef KTICKS_PROFILE_METER_H
#define KTICKS_PROFILE_METER_H

#include "profile/drop_sites.h"
#include "profile/live_symbols.h"
#include "sources/source.h"

struct meter_options {
	struct profile *window; /* the caller's; it must be empty at first */
	struct search search;
	struct source_options source;
	bool survives_reset; /* count from the reset instead of failing */
	enum counter_scope scope;
};

struct meter {
	struct meter_options options;
	const struct source *source; /* NULL for the counters alone */
	void *state;                 /* the source's */
	struct live_symbols names;
	struct drop_sites drops;
	uint64_t list_checked_ms;

	struct reading start, end; /* samples gather in end.samples until they are named */
	uint64_t start_ms, end_ms;
	uint64_t own_start_ms, own_end_ms; /* our time in the kernel by then */
	bool *online;              /* for each CPU, as last seen; NULL if none can come or go */
	struct tally changed_cpus; /* during this window */
};

/* Does all that can fail for want of a source or symbols, and starts the first window. */
bool meter_open(struct meter *meter, const struct meter_options *options,
		const struct source *source, struct error *error);
void meter_deinit(struct meter *meter);

/* Call this while waiting, and again when it says. */
struct read_by meter_tend(struct meter *meter);
/* Completes the window, from its start until now. It stays open until meter_advance(). */
bool meter_read(struct meter *meter, struct error *error);
/* Empties the window, and starts the next where the last meter_read() ended. */
void meter_advance(struct meter *meter);

#endif
