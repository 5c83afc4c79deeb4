/* The findings that know a costly activity by its ticks. checks.c has their advice. */
#ifndef KTICKS_TRIAGE_TICK_TESTS_H
#define KTICKS_TRIAGE_TICK_TESTS_H

#include "triage/diagnosis.h"

finding_test test_console, test_bridge_filter, test_new_flows, test_packet_sockets, test_crypto,
	test_offloads, test_unaligned, test_locks, test_clock;

advice_test has_faster_cipher, uses_plain_aes, names_offload;

#endif
