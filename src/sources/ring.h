/* The records that the kernel writes into the rings of perf events, one for each CPU. */
#ifndef KTICKS_SOURCES_RING_H
#define KTICKS_SOURCES_RING_H

#include "base/ratio.h"
#include "sources/drop_format.h"
#include "sources/holdups.h"
#include "sources/processes.h"
#include "sources/samples.h"

struct ring {
	const unsigned char *data;
	uint32_t size; /* a power of two */
	/* The unread records. Positions are modulo 2^32, because a 32-bit machine cannot read more
	 * of them at once. */
	uint32_t tail, head;
	struct short_text cpu;
	bool has_chains, is_tracked;
	struct tracker tracker;
	bool times_every_record;         /* from Linux 2.6.38; before, a new name has no time */
	const struct drop_format *drops; /* NULL if its samples are ticks */
	uint64_t period;                 /* in nanoseconds, or in packets */
	uint32_t records;                /* of samples, read or lost; its owner may zero it */
	uint64_t last_time;
	uint64_t throttled_at; /* 0 while samples flow */
};

/* Counts the unread records of all the rings. A sample has its address, process, time and any
 * chain. */
void rings_consume(struct ring *rings, size_t count, struct processes *processes,
		   struct samples *samples);

#endif
