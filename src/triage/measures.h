/* The function of each finding, by the file that it is in. checks.c has their rows. */
#ifndef KTICKS_TRIAGE_MEASURES_H
#define KTICKS_TRIAGE_MEASURES_H

#include "triage/diagnosis.h"

/* A finding is in at most one of these groups. */
enum {
	NO_FULL_CPU = 1 << 0,
	SYSTEM_FILLS = 1 << 1, /* a CPU, without saying with what */
	USER_FILLS = 1 << 2,
	IMBALANCE = 1 << 3,
	OVERFLOW = 1 << 4, /* any overloaded CPU shows these */
	HOG = 1 << 5,
	WAITING = 1 << 6, /* for a lock, a clock or interrupts */
	FIREWALL = 1 << 7,
	A_MODULE = 1 << 8,
	A_SUBSYSTEM = 1 << 9,
	A_FUNCTION = 1 << 10,
	QUEUE = 1 << 11,
	VANISHING = 1 << 12,
	FORWARDING = 1 << 13,
	SOFTIRQS_FILL = 1 << 14, /* as SYSTEM_FILLS, but no program can be the reason */
};

#define KERNEL_FILLS (SYSTEM_FILLS | SOFTIRQS_FILL)

/* Per second. Fewer are no fault, as a rule. */
#define FEWEST_DROPS 10

/* As a magnitude. TCP's speed falls with the square root of its loss. */
unsigned harm_of_loss(uint64_t lost, uint64_t of);
/* Tells a loss on the way of the traffic, of which a little is enough to hold TCP back. */
bool tell_steady_loss(const struct diagnosis *diagnosis, struct finding *finding,
		      const struct loss *loss);

/* losses.c */
finding_measure measure_loss, measure_common_loss, measure_no_listener, measure_conntrack_full,
	measure_conntrack_drops, measure_neighbour_table, measure_silent_neighbours,
	measure_socket_buffer, measure_listen_queue, measure_mtu, measure_unexplained,
	measure_interface_loss, measure_backlog, measure_fragmentation;
/* links.c */
finding_measure measure_carrier, measure_link_full, measure_half_duplex, measure_pauses;

/* queues.c */
finding_measure measure_shaper, measure_qdisc, measure_qdisc_delay, measure_filter;

/* stalls.c */
finding_measure measure_stall;

/* radios.c */
finding_measure measure_airtime, measure_station_retries, measure_radio_retries, measure_channel;

/* machine.c */
finding_measure measure_oom, measure_thrashing, measure_failed_allocations, measure_storage_wait,
	measure_cpu_clock;
/* cpus.c */
finding_measure measure_storm, measure_softirq_without_traffic, measure_poller, measure_balance,
	measure_budget, measure_forwarding, measure_saturated, measure_user_space, measure_no_time,
	measure_not_cpu, measure_unknown_load;
/* processes.c */
finding_measure measure_starved, measure_short_lived, measure_process_in_kernel, measure_hog,
	measure_listed_user_space;
/* activities.c */
finding_measure measure_console, measure_bridge_filter, measure_new_flows, measure_packet_sockets,
	measure_crypto, measure_offloads, measure_unaligned, measure_debugging, measure_classifiers,
	measure_paging, measure_locks, measure_clock;
/* dominance.c */
finding_measure measure_irqs_off, measure_netfilter, measure_module, measure_outside_text,
	measure_subsystem, measure_function;

#endif
