#include "document/column.h"

#include "base/clock.h"
#include "base/files.h"

enum column_type type_of_unit(enum unit unit)
{
	switch (unit) {
	case UNIT_TEXT:
	case UNIT_PATH:
	case UNIT_TIME:
	case UNIT_ADDRESS:
		return COLUMN_TEXT;
	case UNIT_BOOLEAN:
		return COLUMN_BOOLEAN;
	default:
		return COLUMN_NUMBER;
	}
}

static void add_change(struct text *out, const struct value *value, uint64_t size,
		       unsigned decimals, bool for_people)
{
	if (size > 0 && (value->is_negative || for_people))
		text_add_char(out, value->is_negative ? '-' : '+');
	text_add(out, fixed_point(size, decimals).text);
}

static struct short_text digits_of(const struct value *value, enum unit unit, bool for_people)
{
	switch (unit) {
	case UNIT_MILLISECONDS:
		return fixed_point(value->amount, 3);
	case UNIT_TIME:
		return for_people ? local_time(value->amount) : utc_time(value->amount);
	case UNIT_PERCENT:
		return percent_digits(value->amount, value->per, for_people ? 1 : 2);
	case UNIT_LOAD:
		return percent_digits(value->amount, value->per, 1);
	case UNIT_PER_SECOND:
		return for_people ? short_number(scale(value->amount, 1000, value->per))
				  : fixed_point(scale(value->amount, 100000, value->per), 2);
	case UNIT_BAR:
		return fixed_point(scale(value->amount, BAR_STEPS, value->per), 0);
	default:
		return fixed_point(value->amount, 0);
	}
}

bool is_percent(enum unit unit)
{
	return unit == UNIT_PERCENT || unit == UNIT_LOAD;
}

void add_value(struct text *out, const struct value *value, enum unit unit, bool for_people)
{
	if (!value->applies)
		return;
	if (value->text)
		text_add(out,
			 unit == UNIT_PATH && for_people ? base_name(value->text) : value->text);
	else if (unit == UNIT_BOOLEAN)
		text_add(out, value->amount ? "yes" : "no");
	else if (unit == UNIT_ADDRESS)
		text_printf(out, "%0*" PRIx64, value->digits, value->amount);
	else if (unit == UNIT_DIFFERENCE)
		add_change(out, value, value->amount, 0, for_people);
	else if (unit == UNIT_POINTS)
		add_change(out, value, scale(value->amount, 1, for_people ? 1000 : 100),
			   for_people ? 1 : 2, for_people);
	else
		text_add(out, digits_of(value, unit, for_people).text);
}

struct value text_value(const char *text)
{
	return (struct value){ .text = text, .applies = text && text[0] };
}

struct value number_if(bool applies, uint64_t amount)
{
	return (struct value){ .amount = amount, .applies = applies };
}

struct value number_value(uint64_t amount)
{
	return number_if(true, amount);
}

struct value signed_value(int64_t amount)
{
	return (struct value){ .amount = amount < 0 ? 0 - (uint64_t)amount : (uint64_t)amount,
			       .applies = true,
			       .is_negative = amount < 0 };
}

struct value share_value(uint64_t part, uint64_t whole)
{
	return (struct value){ .amount = part, .per = whole, .applies = true };
}

struct value rate_value(uint64_t count, uint64_t milliseconds)
{
	return (struct value){ .amount = count, .per = milliseconds, .applies = milliseconds > 0 };
}

struct value address_if(bool applies, uint64_t address, uint64_t digits)
{
	return (struct value){ .amount = address, .digits = (uint8_t)digits, .applies = applies };
}
