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
	STAGE_COUNT
};

struct loss {
	const char *cause; /* the id of its finding */
	enum stage stage;
	uint64_t count;
	uint64_t of;             /* the packets that it could have been */
	const char *where;       /* an interface, a socket or the name of a counter */
	const struct link *link; /* where that is an interface; else NULL */
	const char *owner;       /* a process, or NULL */
	bool is_harmless;        /* its counter may count only what was never meant to pass */
};

/* Counts are for the whole span. Borrows from the traffic's profile. */
struct ledger {
	uint64_t in, delivered, out, lost, unexplained; /* `lost` has no harmless losses */
	uint64_t ignored;                               /* those instead */
	uint64_t lost_at[STAGE_COUNT];                  /* both */
	uint64_t offered;       /* the larger of what the interfaces and IP received */
	uint64_t queued;        /* at the end; they may all have come in during the span */
	uint64_t missing_bytes; /* more in than out; UINT64_MAX if not known */
	bool knows_delivered;   /* without which nothing can be called unexplained */
	struct loss *losses;    /* the largest first */
	size_t loss_count;
	struct tally places; /* holds each loss's `where` */
};

void ledger_draw_up(struct ledger *ledger, const struct traffic *traffic);
void ledger_deinit(struct ledger *ledger);

/* The packets that the firewall dropped while they were being forwarded. */
uint64_t stopped_while_forwarded(const struct traffic *traffic);
/* The missing bytes, without the headers that receive offload took off the packets it joined. */
uint64_t missing_beyond_headers(const struct ledger *ledger, const struct traffic *traffic);
/* Whether so many missing packets are like those of scans: small, few, and for this machine. */
bool look_like_scans(const struct ledger *ledger, const struct traffic *traffic, uint64_t count);
/* The function and reason that best explain what is unexplained, or NULL. */
const char *likeliest_drop_site(const struct ledger *ledger, const struct traffic *traffic);
#define FIREWALL_SITES "nf_hook* *NETFILTER*"
bool is_filter_site(const char *label);

#endif
