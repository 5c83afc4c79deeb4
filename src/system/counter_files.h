/*
 * The formats of the kernel's counter files, whatever their age. Each parser may change its
 * text, and leaves out the lines that it does not understand.
 */
#ifndef KTICKS_SYSTEM_COUNTER_FILES_H
#define KTICKS_SYSTEM_COUNTER_FILES_H

#include "system/grid.h"

/* The columns of each file. */
enum {
	CPU_USER,
	CPU_NICE,
	CPU_SYSTEM,
	CPU_IDLE,
	CPU_IOWAIT,
	CPU_IRQ,
	CPU_SOFTIRQ,
	CPU_STEAL,
	/* Not in the file: the part of a window that is in no other column. */
	CPU_UNCOUNTED,
	CPU_COLUMNS
};
enum {
	RX_BYTES,
	RX_PACKETS,
	RX_ERRORS,
	RX_DROPS,
	RX_FIFO,
	TX_BYTES = 8,
	TX_PACKETS,
	TX_ERRORS,
	TX_DROPS,
	TX_FIFO,
	TX_COLLISIONS,
};
enum { SOFTNET_PROCESSED, SOFTNET_DROPPED, SOFTNET_SQUEEZED };
enum { SLOT_HITS, SLOT_HIGH, SLOT_LOW, SLOT_IRQ_HIGH, SLOT_IRQ_LOW };

typedef void counter_parser(struct grid *grid, char *text);

counter_parser parse_cpu_times, parse_per_cpu_counts, parse_interfaces, parse_dev_stat,
	parse_net_profile;
/* `online` lists the CPUs, since older kernels do not name them here. The text may be NULL. */
void parse_softnet(struct grid *grid, char *text, const struct tally *online);

/* "eth0, wlan0" from a row of /proc/interrupts, without the controller. Borrowed. */
const char *interrupt_devices(const struct grid *grid, size_t row);

#endif
