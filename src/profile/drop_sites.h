/* Makes a counter of where packets are dropped, while another source gives the ticks. */
#ifndef KTICKS_PROFILE_DROP_SITES_H
#define KTICKS_PROFILE_DROP_SITES_H

#include "profile/profile.h"
#include "symbols/symbols.h"

/* Ends the label of drops that are known to be of packets for other hosts. */
#define WHILE_FORWARDING " (forwarding)"

/* A zeroed struct watches nothing, and so does one whose kernel lacks the tracepoint. */
struct drop_sites {
	const char *root;               /* NULL unless the kernel has the tracepoint */
	void *state;                    /* NULL while it rests */
	struct samples samples;         /* since the window began */
	uint64_t seen;                  /* the drops among them */
	uint64_t watched_ms, rested_ms; /* how the window has been spent */
	uint64_t tended_ms, due_ms;     /* when it last was, and wants to be next */
	bool has_met_flood;
};

void drop_sites_open(struct drop_sites *sites, const char *root);
void drop_sites_close(struct drop_sites *sites);
/* `online` is as for a source's follow_cpus(), or NULL. */
void drop_sites_tend(struct drop_sites *sites, const bool *online);
/* Adds a row for each function and reason, labelled with both, to an empty grid. */
void drop_sites_count(struct drop_sites *sites, const struct symbols *symbols, struct grid *grid);
void drop_sites_restart(struct drop_sites *sites);

#endif
