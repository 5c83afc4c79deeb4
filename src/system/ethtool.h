/* What network cards say of themselves, through the ethtool ioctl. */
#ifndef KTICKS_SYSTEM_ETHTOOL_H
#define KTICKS_SYSTEM_ETHTOOL_H

#include "system/counters.h"

/* The kernel's bits for the offloads that matter most. They have never moved. */
enum {
	OFFLOAD_GATHER = 1 << 0,
	OFFLOAD_CHECKSUM = 1 << 1 | 1 << 3,
	OFFLOAD_GSO = 1 << 11,
	OFFLOAD_GRO = 1 << 14,
	OFFLOAD_TSO = 1 << 16
};

/* Drivers name their statistics as they like. These are kept, in lower case. */
#define PAUSE_STATISTICS "*pause* *xoff* *flow_control*"
#define LOSS_STATISTICS_OF_CARDS \
	"*missed* *no_dma* *out_of_buf* *overflow* *overrun* *fifo* *crc* *fcs*"

/* All 0 or empty where the driver does not tell. */
struct card {
	char driver[32];
	uint32_t offloads_off;       /* those that it has, but that are switched off */
	uint32_t ring, largest_ring; /* for receiving */
};

/* The cards of a copied root say nothing. */
struct card ask_card(const char *root, const char *name);
/* A row for each of those statistics, labelled INTERFACE/NAME. */
counter_gatherer gather_card_statistics;

#endif
