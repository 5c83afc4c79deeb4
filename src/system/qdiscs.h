/* The queueing disciplines of this machine's interfaces, through rtnetlink. */
#ifndef KTICKS_SYSTEM_QDISCS_H
#define KTICKS_SYSTEM_QDISCS_H

#include "system/counters.h"

/* A row's label is INTERFACE/PARENT, with the parent's handle in hex. These are its numbers, */
enum { QDISC_PACKETS, QDISC_DROPS, QDISC_OVERLIMITS };
/* and these the words of its description. The backlog is in packets. */
enum { QDISC_KIND, QDISC_BACKLOG, QDISC_WORDS };

#define QDISC_AT_ROOT "ffffffff"
#define QDISC_AT_INGRESS "fffffff1"

/* Adds those of one aligned reply; the socket `link` names their interfaces. False at the end of
 * the list. */
bool qdiscs_parse(struct grid *grid, int link, const char *reply, size_t length);
/* Only for the running kernel. */
void gather_qdiscs(struct grid *grid, const char *root, const struct counters *before);

#endif
