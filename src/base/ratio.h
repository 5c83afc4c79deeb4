/* Shares and rates in integers, so that every machine prints the same digits. */
#ifndef KTICKS_BASE_RATIO_H
#define KTICKS_BASE_RATIO_H

#include "base/common.h"

/* value * multiplier / divisor, rounded. 0 when the divisor is 0; saturates. */
uint64_t scale(uint64_t value, uint64_t multiplier, uint64_t divisor);
/* In whole percent. */
unsigned percent_of(uint64_t part, uint64_t whole);

/* A short string returned by value, for use within one expression. */
struct short_text {
	char text[48];
};

/* fixed_point(1234, 2) is "12.34". */
struct short_text fixed_point(uint64_t value, unsigned decimals);
struct short_text percent_digits(uint64_t part, uint64_t whole, unsigned decimals);
/* At most five characters: 950, 12.3k, 4.5M. */
struct short_text short_number(uint64_t value);

#endif
