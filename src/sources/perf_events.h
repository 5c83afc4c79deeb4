/* An event of perf_event_open on each CPU, with its ring. Sources differ only in which event. */
#ifndef KTICKS_SOURCES_PERF_EVENTS_H
#define KTICKS_SOURCES_PERF_EVENTS_H

#include "sources/dither.h"
#include "sources/ring.h"
#include "sources/source.h"

/* Other architectures unwind by reading tables or instructions, which their slow CPUs feel. */
#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__) || defined(__powerpc__) || \
	defined(__s390__) || defined(__riscv)
#define UNWINDS_CHEAPLY true
#else
#define UNWINDS_CHEAPLY false
#endif

/* A source allocates it, sets the first four members, and opens it. */
struct perf_events {
	struct ring model;         /* of each ring: what its records hold, and its period */
	struct drop_format drops;  /* zeroed for the CPU's clock */
	uint64_t tracepoint;       /* the id of kfree_skb, for drops */
	uint64_t bytes_per_second; /* that one CPU's samples may take */

	struct ring *rings;
	size_t count;
	struct processes processes;
	int watcher;      /* readable when a ring is half full; may be -1 */
	const char *cpus; /* as in source_options */
	uint64_t drains;
	uint64_t adjusted_ms;      /* when its owner last looked at the periods or the counters */
	uint64_t resting_until_ms; /* the counters stay closed */
	struct dither dither;      /* of the clock */
};

/* Returns it, or on failure frees it and returns NULL. */
struct perf_events *perf_events_open(struct perf_events *perf, const struct source_options *options,
				     struct error *error);
/* It does nothing on a CPU that is only watched. */
void perf_events_set_period(struct ring *ring, uint64_t period);
/* Opens the counters of one CPU, given the config of each, or with NULL closes them. */
void perf_events_count(struct ring *ring, const uint64_t *configs);
/* A file of a tracepoint, such as skb/kfree_skb/format, or NULL. The caller frees it. */
char *read_tracepoint(const char *root, const char *file);
void perf_events_drain(struct perf_events *perf, struct samples *samples);

/* These suit a struct source whose state is a struct perf_events. */
void perf_events_start(void *state);
void perf_events_follow_cpus(void *state, const bool *online);
struct read_by perf_events_read_by(const void *state);
void perf_events_close(void *state);

#endif
