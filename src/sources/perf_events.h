/* An event of perf_event_open on each CPU, with its ring. The sources that use one differ only in
 * which. */
#ifndef KTICKS_SOURCES_PERF_EVENTS_H
#define KTICKS_SOURCES_PERF_EVENTS_H

#include "sources/dither.h"
#include "sources/holdups.h"
#include "sources/ring.h"
#include "sources/source.h"

/* Other architectures unwind by reading tables or instructions, which their slow CPUs feel. */
#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__) || defined(__powerpc__) || \
	defined(__s390__) || defined(__riscv)
#define UNWINDS_CHEAPLY true
#else
#define UNWINDS_CHEAPLY false
#endif

enum { TYPE_SOFTWARE = 1, TYPE_TRACEPOINT = 2 };

/* What is to be sampled. */
struct event_kind {
	uint32_t type;
	uint64_t config, period;
	uint64_t bytes_per_second; /* that one CPU's samples may take */
	struct drop_format drops;  /* zeroed for the clock; the text becomes the events' */
	bool wants_chains;
	bool is_tracked; /* for holdups, which takes the samples in user mode too */
};

struct cpu_event {
	int descriptor, cpu;
	bool is_sampled;              /* or else only watched */
	int counters[WATCHED_COUNTS]; /* that each of its samples reads; 0 while they are closed */
	unsigned char *mapping;
	size_t mapped_bytes;
	uint64_t head;                   /* as last read */
	uint64_t checked_head, clock_ns; /* when it was last checked for life */
};

struct perf_events {
	struct event_kind kind;
	struct cpu_event *events;
	struct ring *rings; /* numbered as the events */
	size_t count;
	struct processes processes;
	int watcher; /* readable when a ring is half full; may be -1 */
	bool times_every_record;
	const char *cpus; /* as in source_options */
	size_t ring_bytes;
	uint64_t drains;
	uint64_t adjusted_ms;      /* when its owner last looked at the periods or the counters */
	uint64_t resting_until_ms; /* the counters stay closed */
	struct dither dither;      /* of the clock */
	uint64_t drain_ms;         /* draining this often keeps the rings from filling */
};

/* NULL on failure. */
struct perf_events *perf_events_open(const struct event_kind *kind,
				     const struct source_options *options, struct error *error);
void perf_events_set_period(struct perf_events *perf, size_t index, uint64_t period);
/* Opens the counters of one CPU, or with NULL closes them. */
void perf_events_count(struct perf_events *perf, size_t index, const uint64_t *softirq_tracepoints);
/* A file of a tracepoint, such as skb/kfree_skb/format, or NULL. The caller frees it. */
char *read_tracepoint(const char *root, const char *file);
void perf_events_drain(struct perf_events *perf, struct samples *samples);

/* These suit a struct source whose state is a struct perf_events. */
void perf_events_start(void *state);
void perf_events_follow_cpus(void *state, const bool *online);
struct read_by perf_events_read_by(const void *state);
void perf_events_close(void *state);

#endif
