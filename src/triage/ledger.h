/* Where the packets went. */
#ifndef KTICKS_TRIAGE_LEDGER_H
#define KTICKS_TRIAGE_LEDGER_H

#include "triage/traffic.h"

#define IP_FORWARDED "IpForwDatagrams Ip6OutForwDatagrams"

/* How far a packet had got, which says what a loss is a share of, and where else it was counted. */
enum stage {
	IN_DEVICE,
	IN_STACK,
	AT_SOCKET, /* IP counts it as delivered */
	IN_QUEUE,
};

struct loss {
	const char *cause;       /* the id of its finding */
	char *where;             /* an interface, a socket or the name of a counter */
	const char *owner;       /* a process, or NULL; borrowed */
	const struct link *link; /* where that is an interface; else NULL */
	enum stage stage;
	uint64_t count;
	uint64_t of;      /* the packets that it could have been */
	bool is_harmless; /* its counter also counts what was never meant to pass, and nothing says
			     otherwise */
};

/* Counts are for the whole span. Borrows from the traffic's profile. */
struct ledger {
	uint64_t in, delivered, out, lost, unexplained; /* `lost` has no harmless losses */
	uint64_t ignored;                               /* those instead */
	uint64_t stopped;       /* by the firewall, while they were being forwarded */
	uint64_t missing_bytes; /* more in than out; UINT64_MAX if not known */
	bool knows_delivered;   /* without which nothing can be called unexplained */
	struct loss *losses;    /* the largest first */
	size_t loss_count;
};

void ledger_draw_up(struct ledger *ledger, const struct traffic *traffic);
void ledger_deinit(struct ledger *ledger);

/* Whether so many missing packets are like those of scans: small, not many, and for this machine.
 */
bool look_like_scans(const struct ledger *ledger, const struct traffic *traffic, uint64_t count);
/* The function and reason that best explain what is unexplained, or NULL. */
const char *likeliest_drop_site(const struct ledger *ledger, const struct traffic *traffic);
#define FIREWALL_SITES "nf_hook* *NETFILTER*"
bool is_filter_site(const char *label);

#endif
