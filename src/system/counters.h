/*
 * Numbers and settings that the kernel keeps anyway. A reading has them since boot, a window has
 * the difference of two readings, and a span has the sum of its windows.
 */
#ifndef KTICKS_SYSTEM_COUNTERS_H
#define KTICKS_SYSTEM_COUNTERS_H

#include "base/clock.h"
#include "base/error.h"
#include "base/warnings.h"
#include "system/counter_files.h"

enum counter_id {
	COUNTER_UPTIME,
	COUNTER_CPU_TIMES,
	COUNTER_INTERRUPTS,
	COUNTER_SOFTIRQS,
	COUNTER_INTERFACES,
	COUNTER_SOFTNET,
	COUNTER_DEV_STAT,
	COUNTER_MODULES,
	COUNTER_CONNTRACK_COUNT,
	COUNTER_CONNTRACK_MAX,
	COUNTER_IP_CONNTRACK_COUNT,
	COUNTER_IP_CONNTRACK_MAX,
	COUNTER_MAX_BACKLOG,
	COUNTER_BUDGET,
	COUNTER_CLOCKSOURCE,
	COUNTER_NET_PROFILE,
	/* The next eight are walked as one range, and so are the first four of them. */
	COUNTER_SNMP,
	COUNTER_SNMP6,
	COUNTER_NETSTAT,
	COUNTER_XFRM,
	COUNTER_ARP_CACHE,
	COUNTER_NDISC_CACHE,
	COUNTER_CONNTRACK,
	COUNTER_IP_CONNTRACK,
	COUNTER_QDISCS,
	/* The next three are walked as one range. */
	COUNTER_UDP,
	COUNTER_UDP6,
	COUNTER_RAW,
	COUNTER_PACKET_SOCKETS,
	COUNTER_NFQUEUE,
	COUNTER_NEIGHBOUR_LIMIT,
	COUNTER_LINKS,
	COUNTER_CIPHERS,
	COUNTER_TASKS,
	COUNTER_OWNERS,
	COUNTER_FORKS,
	COUNTER_DROP_SITES,
	COUNTER_CARDS,
	COUNTER_STATIONS,
	COUNTER_WIRELESS,
	COUNTER_ROUTES,
	COUNTER_FLOWS,
	COUNTER_CLOCKS,
	COUNTER_COOLING,
	COUNTER_VMSTAT,
	COUNTER_MEMINFO,
	COUNTER_KERNEL_LOG,
	COUNTER_FIRMWARE,
	COUNTER_STALLS,
	COUNTER_COUNT
};

/* How much a reading takes in. Each includes those before it. */
enum counter_scope {
	SCOPE_BASIC,
	SCOPE_TRIAGE,   /* those that only triage shows, some of which take a walk of /proc */
	SCOPE_CLEARING, /* those that a reading clears */
};

/* The first row of a counter that leaves out its zeros, so that it is never empty if it exists. */
#define PRESENCE_ROW "."

#define CONNTRACK_COUNT_PATH "proc/sys/net/netfilter/nf_conntrack_count"
/* The rows that stand for the rest. The second is for interfaces whose packets pass another too. */
#define OTHER_ROW "[other]"
#define STACKED_ROW "[stacked]"

/* When something was read. Each is 0 if unknown. */
struct instant {
	uint64_t wall_ms, uptime_ms;
	uint64_t boot_time; /* in seconds since 1970 */
};

/* A zeroed struct has none. */
struct counters {
	struct warnings warnings; /* about the reading or the window; a profile takes them over */
	uint64_t duration_ms;     /* how long they counted; 0 if unknown */
	/* How far apart those that count packets were read, where that is notable. A window has
	 * both ends'. */
	uint64_t skew_ms;
	/* Set these before a reading: if its gauges and settings will not be needed, and if many
	 * will follow. */
	bool is_only_start, is_series;

	struct grid grids[COUNTER_COUNT]; /* of those that count */
	char *texts[COUNTER_COUNT];       /* of gauges and settings; NULL where missing */
	uint64_t read_ms[COUNTER_COUNT];  /* when each was read, by steady_ms(); 0 for a copy */
};

/* Fills a counter's rows, given the counters before it. */
typedef void counter_gatherer(struct grid *grid, const char *root, const struct counters *before);

/* What becomes of a counter's smallest rows in a log. */
enum counter_rest { REST_IS_KEPT, REST_IS_ADDED_UP, REST_IS_DROPPED };

enum counter_rest counter_rest(enum counter_id id);
/* As a snapshot stores it. For a file, that is its path. */
const char *counter_name(enum counter_id id);
bool find_counter(const char *name, enum counter_id *id);

void counters_deinit(struct counters *counters);
/* Sets *text, which the caller frees, to one counter as it is now, or to NULL. */
bool counter_fetch(enum counter_id id, const char *root, char **text, struct error *error);
/* Replaces both results. */
void counters_read(struct counters *counters, struct instant *when, const char *root,
		   enum counter_scope scope);
/* Finishes a reading of which only the texts are filled in, as they were fetched. */
void counters_parse(struct counters *counters, struct instant *when);

/*
 * Replaces `window` with what happened between two readings. The caller sets its duration, which is
 * the uptime's gain. A counter whose own two reads lay nearer or further apart is scaled to that.
 */
void counters_between(struct counters *window, const struct counters *older,
		      const struct counters *newer);
/* Adds what the interfaces have gained to `gains`, and lets `start` count on from now. */
void counters_carry_interfaces(struct grid *gains, struct counters *start, const char *root,
			       uint64_t elapsed_ms);
/* `part` is the later. Adding it to an empty sum makes a copy. */
void counters_add(struct counters *sum, const struct counters *part);

static inline bool counter_was_seen(const struct counters *counters, enum counter_id id)
{
	return counters->texts[id] || counters->grids[id].labels.count > 0;
}

/* Whether a row of /proc/net/dev is a way in or out, whose traffic may stop. */
bool is_way_in_or_out(const char *label);
/* The first number in the row of that label, or 0. */
uint64_t counters_row(const struct counters *counters, enum counter_id id, const char *label);
/* A gauge or setting as a number; 0 if unknown. */
uint64_t counters_number(const struct counters *counters, enum counter_id id);

#endif
