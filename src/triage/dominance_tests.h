/* The findings that one part of the kernel takes most of the ticks. checks.c has their advice. */
#ifndef KTICKS_TRIAGE_DOMINANCE_TESTS_H
#define KTICKS_TRIAGE_DOMINANCE_TESTS_H

#include "triage/diagnosis.h"

finding_test test_irqs_off, test_netfilter, test_module, test_outside_text, test_subsystem,
	test_function;

advice_test housekeeping_leads, conntrack_leads, iommu_leads, dma_leads;

#endif
