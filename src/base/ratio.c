#include "base/ratio.h"

#include <stdio.h>

uint64_t scale(uint64_t value, uint64_t multiplier, uint64_t divisor)
{
	uint64_t whole, rest;

	if (divisor == 0 || multiplier == 0)
		return 0;
	whole = value / divisor;
	rest = value % divisor;
	if (whole >= UINT64_MAX / multiplier)
		return UINT64_MAX;
	while (rest > UINT64_MAX / 2 / multiplier) {
		rest /= 2;
		divisor /= 2;
	}
	return whole * multiplier + (rest * multiplier + divisor / 2) / divisor;
}

unsigned percent_of(uint64_t part, uint64_t whole)
{
	return (unsigned)min_u64(scale(part, 100, whole), 100);
}

static uint32_t power_of_ten(unsigned exponent)
{
	uint32_t power = 1;

	while (exponent-- > 0)
		power *= 10;
	return power;
}

struct short_text fixed_point(uint64_t value, unsigned decimals)
{
	struct short_text digits;
	uint32_t unit = power_of_ten(decimals);
	int length = snprintf(digits.text, sizeof digits.text, "%" PRIu64, value / unit);

	if (decimals > 0)
		digits.text[length++] = '.';
	for (unit /= 10; unit > 0; unit /= 10)
		digits.text[length++] = (char)('0' + value / unit % 10);
	digits.text[length] = '\0';
	return digits;
}

struct short_text percent_digits(uint64_t part, uint64_t whole, unsigned decimals)
{
	return fixed_point(scale(part, power_of_ten(decimals + 2), whole), decimals);
}

struct short_text short_number(uint64_t value)
{
	const char *prefix = "kMGTPE";
	uint64_t unit = 1000;
	struct short_text digits;
	unsigned decimals;

	if (value < 10000)
		return fixed_point(value, 0);
	while (scale(value, 1, unit) >= 1000) {
		unit *= 1000;
		prefix++;
	}
	decimals = scale(value, 10, unit) < 1000;
	snprintf(digits.text, sizeof digits.text, "%.4s%c",
		 fixed_point(scale(value, power_of_ten(decimals), unit), decimals).text, *prefix);
	return digits;
}
