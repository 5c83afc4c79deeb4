#include "document/value.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/parse.h"

static void add_change(struct text *out, struct value value, bool for_people)
{
	bool is_count = value.unit == UNIT_DIFFERENCE;
	uint64_t size = is_count ? value.amount : scale(value.amount, 1, for_people ? 1000 : 100);
	unsigned decimals = for_people ? 1 : 2;

	if (size > 0 && (value.is_negative || for_people))
		text_add_char(out, value.is_negative ? '-' : '+');
	text_add(out, fixed_point(size, is_count ? 0 : decimals).text);
}

static struct short_text digits_of(struct value value, bool for_people)
{
	switch (value.unit) {
	case UNIT_MILLISECONDS:
		return fixed_point(value.amount, 3);
	case UNIT_TIME:
		return for_people ? local_time(value.amount) : utc_time(value.amount);
	case UNIT_PERCENT:
		return percent_digits(value.amount, value.per, for_people ? 1 : 2);
	case UNIT_LOAD:
		return percent_digits(value.amount, value.per, 1);
	case UNIT_PER_SECOND:
		return for_people ? short_number(scale(value.amount, 1000, value.per))
				  : fixed_point(scale(value.amount, 100000, value.per), 2);
	case UNIT_BAR:
		return fixed_point(scale(value.amount, BAR_STEPS, value.per), 0);
	default:
		return fixed_point(value.amount, 0);
	}
}

void add_value(struct text *out, struct value value, bool for_people)
{
	if (!value.applies)
		return;
	if (value.text)
		text_add(out, value.unit == UNIT_PATH && for_people ? base_name(value.text)
								    : value.text);
	else if (value.unit == UNIT_BOOLEAN)
		text_add(out, value.amount ? "yes" : "no");
	else if (value.unit == UNIT_ADDRESS)
		text_printf(out, "%0*" PRIx64, value.digits, value.amount);
	else if (value.unit == UNIT_DIFFERENCE || value.unit == UNIT_POINTS)
		add_change(out, value, for_people);
	else
		text_add(out, digits_of(value, for_people).text);
}

struct value ratio_value(enum unit unit, uint64_t amount, uint64_t per)
{
	return (struct value){ .unit = unit, .amount = amount, .per = per, .applies = true };
}

struct value value_in(enum unit unit, uint64_t amount)
{
	return ratio_value(unit, amount, 0);
}

struct value number_value(uint64_t amount)
{
	return value_in(UNIT_COUNT, amount);
}

struct value signed_value(enum unit unit, int64_t amount)
{
	struct value value = value_in(unit, amount < 0 ? 0 - (uint64_t)amount : (uint64_t)amount);

	value.is_negative = amount < 0;
	return value;
}

struct value share_value(uint64_t part, uint64_t whole)
{
	return ratio_value(UNIT_PERCENT, part, whole);
}

struct value address_value(uint64_t address, uint64_t digits)
{
	struct value value = value_in(UNIT_ADDRESS, address);

	value.digits = (uint8_t)digits;
	return value;
}

struct value text_value(const char *text)
{
	return (struct value){ .unit = UNIT_TEXT, .text = text, .applies = text && text[0] };
}

struct value path_value(const char *path)
{
	return (struct value){ .unit = UNIT_PATH, .text = path, .applies = path && path[0] };
}

struct value rate_value(uint64_t count, uint64_t milliseconds)
{
	return only_if(milliseconds > 0, ratio_value(UNIT_PER_SECOND, count, milliseconds));
}

struct value only_if(bool applies, struct value value)
{
	value.applies &= applies;
	return value;
}

struct value unless_zero(struct value value)
{
	return only_if(value.amount != 0, value);
}

struct short_text capitalised(const char *name)
{
	struct short_text heading;

	snprintf(heading.text, sizeof heading.text, "%s", equal(name, "cpu") ? "CPU" : name);
	if (heading.text[0] >= 'a' && heading.text[0] <= 'z')
		heading.text[0] = (char)(heading.text[0] - 'a' + 'A');
	return heading;
}
