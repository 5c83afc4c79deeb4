/* Whatever passes only so many bits a second, with how much of that it used. */
#ifndef KTICKS_SYSTEM_PIPES_H
#define KTICKS_SYSTEM_PIPES_H

#include "system/network.h"

enum pipe_kind { PIPE_SHAPER, PIPE_POLICER, PIPE_LINK, PIPE_STATION, PIPE_KINDS };

extern const char *const pipe_kinds[PIPE_KINDS];

/* Borrows from the network and the counters. */
struct pipe {
	enum pipe_kind kind;
	const struct link *link;
	char *name;                    /* "cake on wan0", "station 02:00:00:00:01:00 on wlan0" */
	bool is_sending;               /* which way the link is fuller */
	uint64_t bytes, capacity_bits; /* in the span, and in a second */
	uint64_t percent;              /* of the capacity, or of a radio's time; may be over 100 */
	uint64_t delay_ms;             /* that the queue at the end of the span would take */
	uint64_t drops;
	const struct grid_row *station; /* see wifi.h */
	uint64_t signal;                /* of a station, in -dBm; 0 if not known */
};

struct pipes {
	struct pipe *list;
	size_t count;
	uint64_t duration_ms; /* of the span */
};

void find_pipes(struct pipes *pipes, const struct network *network, const struct counters *counters,
		uint64_t duration_ms);
void pipes_deinit(struct pipes *pipes);

/* How long the last packet in a queue has to wait, at the pace of the span. */
uint64_t queue_delay_ms(const struct qdisc *qdisc, uint64_t duration_ms);

#endif
