/* Times during which a CPU may have kept packets waiting, from the order of its samples. */
#ifndef KTICKS_SOURCES_HOLDUPS_H
#define KTICKS_SOURCES_HOLDUPS_H

#include "sources/processes.h"

enum holdup_kind {
	HOLDS_SOFTIRQS,     /* one was raised, and none ran */
	HOLDS_THREADS,      /* one task had the CPU, which matters only if a packet thread waited */
	HOLDS_IN_REAL_TIME, /* the same, by a task that is known to go before such threads */
	HOLDS_INTERRUPTS,   /* no sample came, unless the host or a suspension is the reason */
	HOLDS_US,           /* kticks itself was woken late */
	HOLDUP_KINDS
};

/* As kticks.ko and snapshots have them. */
extern const char *const holdup_names[HOLDUP_KINDS];

#define HOLDUP_FRAMES 8

struct holdup {
	enum holdup_kind kind;
	uint32_t cpu;
	uint64_t start_ms, length_ms;
	uint64_t frames[HOLDUP_FRAMES]; /* its place and callers, up to a 0; none in user mode */
	char process[PROCESS_NAME_BYTES];
};

/* The longest of a window. A zeroed struct has looked for none. */
struct holdups {
	struct holdup *list;
	size_t count;
	unsigned sought; /* a bit for each kind that could have been seen */
};

void holdups_add(struct holdups *holdups, const struct holdup *holdup);

/* What the kernel had counted on that CPU at the time of a sample. */
enum { SWITCHES, SOFTIRQS_RUN, SOFTIRQS_RAISED, WATCHED_COUNTS };

struct glimpse {
	struct holdup seen; /* only its CPU, frames and process */
	uint64_t time_ns;
	uint32_t pid;
	const uint64_t *counts; /* NULL while they are not watched */
};

/* Samples in a row. */
struct run_of_samples {
	uint64_t since_ns, proof_since_ns, proof_ns; /* the proof is the part that surely held */
	struct holdup commonest;
	uint32_t lead; /* of that over the others */
};

/* Follows one CPU. Zero it, and again whenever samples were lost. */
struct tracker {
	uint64_t last_ns, spare_ns, counts[WATCHED_COUNTS];
	uint32_t pid;
	bool has_counts;
	struct run_of_samples without_softirqs, without_threads;
	uint32_t samples, spare_samples, events; /* its owner may zero these */
};

void track(struct tracker *tracker, const struct glimpse *glimpse, uint64_t period_ns,
	   struct holdups *holdups);

#endif
