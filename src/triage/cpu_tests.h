/* The findings about CPUs, interrupts and processes that come from the counters. checks.c has their
 * advice. */
#ifndef KTICKS_TRIAGE_CPU_TESTS_H
#define KTICKS_TRIAGE_CPU_TESTS_H

#include "triage/diagnosis.h"

finding_test test_starved, test_storm, test_short_lived, test_process_in_kernel, test_not_kernel,
	test_softirq_without_traffic, test_balance, test_saturated, test_not_cpu, test_unknown_load;

advice_test storm_is_from_interface, is_stolen, names_process, rps_would_help,
	has_traffic_to_spread, has_named_ticks;

#endif
