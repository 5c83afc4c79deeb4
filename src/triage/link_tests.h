/* The findings about the state and speed of links. checks.c has their advice. */
#ifndef KTICKS_TRIAGE_LINK_TESTS_H
#define KTICKS_TRIAGE_LINK_TESTS_H

#include "triage/diagnosis.h"

finding_test test_carrier, test_link_full, test_half_duplex;

#endif
