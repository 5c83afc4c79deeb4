/* A value with its unit, which decides how it looks to people and in data. */
#ifndef KTICKS_VALUE_H
#define KTICKS_VALUE_H

#include "base/ratio.h"
#include "base/text.h"

enum unit {
	UNIT_TEXT,
	UNIT_PATH, /* people see only its last part */
	UNIT_TIME, /* local for people, and UTC in data */
	UNIT_ADDRESS,
	UNIT_BOOLEAN,
	/* The rest are numbers. */
	UNIT_COUNT,
	UNIT_SUMMED,       /* a count that a page adds up, for the rows that its reader keeps */
	UNIT_MILLISECONDS, /* shown as seconds */
	UNIT_PERCENT,      /* a share of ticks */
	UNIT_LOAD,         /* a share of a CPU's time */
	UNIT_POINTS,       /* a change of share, given in millionths */
	UNIT_DIFFERENCE,   /* a change of count */
	UNIT_PER_SECOND,   /* a count, per so many milliseconds */
	UNIT_BAR,          /* a share, drawn where a screen has room */
};

struct value {
	const char *text; /* if it is set, it is shown in the place of the amount */
	uint64_t amount;
	uint64_t per; /* the whole of a share or a sum, or the time of a rate */
	enum unit unit;
	uint8_t digits; /* of an address */
	bool applies;   /* if not, it is shown as - or null */
	bool is_negative;
	bool stands_out; /* a change beyond noise */
};

/* A bar is written as its length, in this many steps. */
#define BAR_STEPS 1000

/* Adds nothing for a value that does not apply. */
void add_value(struct text *out, struct value value, bool for_people);

struct value ratio_value(enum unit unit, uint64_t amount, uint64_t per);
struct value value_in(enum unit unit, uint64_t amount);
struct value number_value(uint64_t amount);
struct value signed_value(enum unit unit, int64_t amount);
struct value share_value(uint64_t part, uint64_t whole);
struct value address_value(uint64_t address, uint64_t digits);

/* NULL and "" do not apply, and nor does a rate whose time is 0. */
struct value text_value(const char *text);
struct value path_value(const char *path);
struct value rate_value(uint64_t count, uint64_t milliseconds);

/* The same value, or one of its unit that does not apply. */
struct value only_if(bool applies, struct value value);
struct value unless_zero(struct value value);

/* The name of a unit or a dimension, as it starts a heading on a page. */
struct short_text capitalised(const char *name);

#endif
