/* The state of each network interface, from sysfs. */
#ifndef KTICKS_SYSTEM_LINKS_H
#define KTICKS_SYSTEM_LINKS_H

#include "system/counters.h"

/* A row's number is its changes of carrier. These are the words of its description, or "-". */
enum link_word {
	LINK_STATE,
	LINK_MBITS,
	LINK_DUPLEX,
	LINK_MTU,
	LINK_TYPE, /* DEVTYPE=bridge, for example, or else DRIVER=ifb; some have neither */
	LINK_TUN_FLAGS,
	LINK_DEVICE, /* only hardware has one */
	LINK_RPS_CPUS,
	LINK_OFFLOADS_OFF, /* in hex: those that it has, but that are switched off */
	LINK_LOWERS,       /* the interfaces that it runs over, with slashes between them */
	LINK_MASTER,
	LINK_RING,
	LINK_LARGEST_RING,
	LINK_WORDS
};

counter_gatherer gather_links;

#endif
