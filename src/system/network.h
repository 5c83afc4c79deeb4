/* The interfaces and their qdiscs as typed records, made from the rows of the counters. */
#ifndef KTICKS_SYSTEM_NETWORK_H
#define KTICKS_SYSTEM_NETWORK_H

#include "system/counters.h"

#define KIND_BYTES 20
/* A bridge may have more ports, but for a bridge it matters only that it has any. */
#define MOST_LOWERS 16

enum qdisc_place { QDISC_INNER, QDISC_ROOT, QDISC_INGRESS, QDISC_CLASS };

struct qdisc {
	const char *interface;
	const char *parent; /* its handle, in hex; of a class, its own */
	enum qdisc_place place;
	char kind[KIND_BYTES];
	uint64_t packets, drops, overlimits, bytes;
	uint64_t queued, queued_bytes; /* at the end */
	uint64_t rate;                 /* that it is set to, in bytes a second, or 0 */
	struct short_text handle;
};

struct link_losses {
	uint64_t received, sent; /* and dropped */
	uint64_t overruns, errors;
};

/* Numbers are 0, and words empty, where sysfs does not give them. */
struct link {
	const char *name;
	const struct grid_row *counts; /* those of /proc/net/dev */
	bool is_described;             /* by sysfs */
	char state[KIND_BYTES];
	char kind[KIND_BYTES]; /* such as bridge, vlan or ifb */
	uint64_t carrier_changes, mbits, mtu, offloads_off, ring, largest_ring;
	bool is_hardware, is_tun, is_half_duplex;
	bool could_use_rps; /* it is not known to be on, or to be missing */

	const struct link *lowers[MOST_LOWERS]; /* what it runs over, as far as the kernel says */
	size_t lower_count;
	bool is_stacked; /* its packets are counted again by another, or never leave the machine */
	struct link_losses own; /* without those that another link or a qdisc counts too */

	const struct qdisc *root, *ingress; /* may be NULL */
	const struct qdisc *dropper;        /* the inner one with most drops, or else the root */
	bool has_aqm;                       /* a qdisc that keeps its queue short */
	uint64_t card_losses, pauses;       /* the largest of each among the card's statistics, */
	const char *card_loss, *pause;      /* and their names, or NULL */
	const struct grid_row *channel;     /* of a radio; may be NULL */
	const struct qdisc *shaper; /* the qdisc or class that uses most of its rate; may be NULL */
};

/* Borrows from the counters. */
struct network {
	struct tally names; /* numbered as the links; the rows of /proc/net/dev come first */
	struct link *links;
	struct qdisc *qdiscs;
	size_t qdisc_count;
};

/* stacking.h works out the rest. */
void network_parse(struct network *network, const struct counters *counters);
void network_deinit(struct network *network);
/* NULL if there is none. */
const struct link *network_link(const struct network *network, const char *name);

/* The same for the label of a row, INTERFACE/PART. */
const struct link *link_of_label(const struct network *network, const char *label);

static inline uint64_t link_count(const struct link *link, size_t column)
{
	return grid_row_value(link->counts, column);
}

static inline uint64_t link_packets(const struct link *link)
{
	return link_count(link, RX_PACKETS) + link_count(link, TX_PACKETS);
}

/* With overruns of the ring. The column is RX_DROPS or TX_DROPS. */
uint64_t link_drops_of(const struct link *link, size_t drop_column);
uint64_t link_drops(const struct link *link);
uint64_t link_errors(const struct link *link);
/* Those of its root qdisc and at its ingress. A parent counts its children's drops too. */
uint64_t link_qdisc_drops(const struct link *link);

#endif
