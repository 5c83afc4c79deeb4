/* The findings about packets that are lost or held up. checks.c has their advice. */
#ifndef KTICKS_TRIAGE_LOSS_TESTS_H
#define KTICKS_TRIAGE_LOSS_TESTS_H

#include "triage/diagnosis.h"

/* For the finding whose id is a cause in the ledger. The second is for what every network has a
 * little of. */
finding_test test_loss, test_common_loss;
finding_test test_conntrack_full, test_conntrack_drops, test_neighbour_table,
	test_silent_neighbours, test_qdisc, test_qdisc_delay, test_socket_buffer, test_listen_queue,
	test_mtu, test_discards, test_unexplained, test_interface_loss, test_backlog, test_budget,
	test_fragmentation;

advice_test has_old_conntrack, is_shaped, is_dropped_by_firewall, is_tun_device, is_virtual_device,
	has_more_errors_than_drops, backlog_is_small;

#endif
