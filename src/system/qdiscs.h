/* The queueing disciplines of this machine's interfaces, with their rates, through rtnetlink. */
#ifndef KTICKS_SYSTEM_QDISCS_H
#define KTICKS_SYSTEM_QDISCS_H

#include "system/counters.h"
#include "system/netlink.h"

/*
 * A row's label is INTERFACE/PARENT, with the parent's handle in hex, or for a shaper's class
 * INTERFACE/MAJOR:MINOR. These are its numbers,
 */
enum { QDISC_PACKETS, QDISC_DROPS, QDISC_OVERLIMITS, QDISC_BYTES, QDISC_COLUMNS };
/* and these the words of its description. The rate is in bytes a second, or 0; an ingress has that
 * of its policer. */
enum { QDISC_KIND, QDISC_BACKLOG, QDISC_BACKLOG_BYTES, QDISC_RATE, QDISC_HANDLE, QDISC_WORDS };

#define QDISC_AT_ROOT "ffffffff"
#define QDISC_AT_INGRESS "fffffff1"

/* The context of the first is a grid, and that of the second the lowest rate of a policer, or 0. */
netlink_reader read_qdisc, read_filter;
counter_gatherer gather_qdiscs;

#endif
