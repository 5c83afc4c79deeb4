/* The records that the kernel writes into the rings of perf events, one for each CPU. */
#ifndef KTICKS_SOURCES_RING_H
#define KTICKS_SOURCES_RING_H

#include "base/ratio.h"
#include "sources/samples.h"

/* Where the fields are in the record of a dropped packet, and the text that names its reasons. */
struct drop_format {
	uint32_t location_at, location_bytes;
	uint32_t reason_at; /* 0 before Linux 5.17 */
	char *text;
};

/* Takes over the text of the tracepoint's format file. Returns its id, or 0. */
uint64_t drop_format_parse(struct drop_format *format, char *text);

struct ring {
	const unsigned char *data;
	uint32_t size; /* a power of two */
	/* The unread records. Positions are modulo 2^32, because a 32-bit machine cannot read more
	 * of them at once. */
	uint32_t tail, head;
	uint32_t cpu;
	struct short_text cpu_label;
	bool has_chains, is_tracked;
	bool times_every_record; /* from Linux 2.6.38; before, a new name has no time */
	uint32_t records;        /* of samples, read or lost; its owner may zero it */
	struct tracker tracker;
	const struct drop_format *drops; /* NULL if its samples are ticks */
	uint64_t period;                 /* in nanoseconds, or in packets */
	uint64_t last_time;
	uint64_t throttled_at; /* 0 while samples flow */

	/* The event that fills it, as perf_events.c keeps it. */
	int descriptor;
	bool is_sampled;              /* or else only watched */
	int counters[WATCHED_COUNTS]; /* that each of its samples reads; 0 while they are closed */
	unsigned char *mapping;
	uint64_t whole_head;             /* all 64 bits of `head` */
	uint64_t checked_head, clock_ns; /* when it was last checked for life */
	bool was_full;                   /* at the last drain */
	uint32_t full_head;              /* the record that is written there tells the loss */
};

/* Counts the unread records of all the rings. */
void rings_consume(struct ring *rings, size_t count, struct processes *processes,
		   struct samples *samples);

#endif
