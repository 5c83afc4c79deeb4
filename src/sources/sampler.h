/* Exact program counters from the CPU clock of perf_event_open, on Linux 2.6.32 and later. */
#ifndef KTICKS_SOURCES_SAMPLER_H
#define KTICKS_SOURCES_SAMPLER_H

#include "sources/ring.h"

/*
 * A prime, so that it drifts against every HZ instead of beating with it. A higher rate costs
 * more, and under-counts code that holds up interrupts for longer than a period.
 */
#define DEFAULT_RATE_HZ 491
#define HIGHEST_RATE_HZ 100000

struct sampler_options {
	const char *root;
	uint64_t rate_hz;
	const char *cpus; /* a list such as 0,2-3; NULL for all */
	bool callers;
};

struct cpu_event {
	int descriptor;
	unsigned char *mapping;
	size_t mapped_bytes;
	struct ring ring;
};

struct sampler {
	struct cpu_event *events;
	size_t count;
	uint64_t period_ns;
	uint64_t drain_ms; /* draining this often keeps the rings from filling */
};

/* Opens the events, stopped. The error says what is missing and what to do. */
bool sampler_open(struct sampler *sampler, const struct sampler_options *options,
		  struct error *error);
void sampler_start(struct sampler *sampler);
/* Adds the samples taken since the last call. */
void sampler_drain(struct sampler *sampler, struct ticks *ticks);
void sampler_deinit(struct sampler *sampler);

/* Sets members[CPU] for each CPU in a list such as 0,2-3. There are MAX_CPUS members. */
bool parse_cpu_list(const char *list, bool *members);

#endif
