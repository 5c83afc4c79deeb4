/* Measures the running kernel, one window after another, from either source. */
#ifndef KTICKS_PROFILE_METER_H
#define KTICKS_PROFILE_METER_H

#include "profile/search.h"
#include "sources/sampler.h"

struct meter_options {
	struct search search;
	struct sampler_options sampler;
	bool survives_reset; /* count from the reset instead of failing */
	bool reads_net_profile;
};

enum meter_source { METER_HISTOGRAM, METER_SAMPLER, METER_COUNTERS_ONLY };

struct meter {
	struct meter_options options;
	enum meter_source source;
	struct sampler sampler;
	struct symbols symbols;
	struct symbols departed; /* modules unloaded during this window */
	struct tally changed;    /* their names, and those of modules loaded */
	char *module_list;       /* as it was when the symbols were read */
	uint64_t list_checked_ms, symbols_read_ms;

	struct reading start, end; /* samples gather in end.ticks */
	uint64_t start_ms, end_ms;
};

/* Does all that can fail for want of a source or symbols, and starts the first window. */
bool meter_open(struct meter *meter, const struct meter_options *options, enum meter_source source,
		struct error *error);
void meter_deinit(struct meter *meter);

/* Call this while waiting, again within the number of milliseconds that it returns. */
uint64_t meter_tend(struct meter *meter);
/* The window from its start until now. It stays open until meter_advance(). */
bool meter_read(struct meter *meter, struct profile *profile, struct error *error);
/* Starts the next window where the last meter_read() ended. */
void meter_advance(struct meter *meter);

#endif
