/* A column is declared once, and its unit decides how a value looks on a screen and in data. */
#ifndef KTICKS_DOCUMENT_COLUMN_H
#define KTICKS_DOCUMENT_COLUMN_H

#include "base/text.h"

enum unit {
	UNIT_TEXT,
	UNIT_PATH, /* a screen has room only for its last part */
	UNIT_BOOLEAN,
	UNIT_COUNT,
	UNIT_BYTES,
	UNIT_NANOSECONDS,
	UNIT_MILLISECONDS, /* shown as seconds */
	UNIT_TIME,         /* local on a screen, and UTC in data */
	UNIT_PERCENT,      /* a share of ticks */
	UNIT_LOAD,         /* a share of a CPU's time */
	UNIT_POINTS,       /* a change of share, given in millionths */
	UNIT_DIFFERENCE,   /* a change of count */
	UNIT_PER_SECOND,   /* a count, per so many milliseconds */
	UNIT_ADDRESS,
	UNIT_BAR, /* a share, drawn where a screen has room */
};

/* Where a table is shown. People read the last two, and get the same digits in both. */
enum medium { FOR_DATA, FOR_SCREEN, FOR_PAGE };

/* What the data formats make of a unit. */
enum column_type { COLUMN_TEXT, COLUMN_NUMBER, COLUMN_BOOLEAN };

/* A zeroed one does not apply, and is shown as - or null. */
struct value {
	const char *text;
	uint64_t amount;
	uint64_t per;   /* the whole of a share, or the time of a rate */
	uint8_t digits; /* of an address */
	bool applies, is_negative;
	bool stands_out; /* a change beyond noise */
};

/* A row is a struct of values. A list of columns ends with a zeroed one. */
struct column {
	const char *name;    /* in TSV and JSON; NULL to leave it out there */
	const char *heading; /* on a screen; the same */
	enum unit unit;
	const char *words;  /* its heading on a page, with any unit but percent; the same */
	uint16_t offset;    /* of its value in a row */
	uint8_t conditions; /* a page's own bits, all of which it needs in order to appear */
	uint8_t width;      /* the least on a screen, or 0 for the usual */
	bool hides_zero;    /* for people */
	int8_t lateness; /* on a page, columns are in the order of this; -1 is for what names a row
			  */
};

/* A first column of counts keeps this much, so that a table does not shift between frames. */
#define LEADING_WIDTH 6

/* A bar's cell holds its length, in this many steps. */
#define BAR_STEPS 1000

enum column_type type_of_unit(enum unit unit);
bool is_percent(enum unit unit);
/* Adds nothing for a value that does not apply. */
void add_value(struct text *out, const struct value *value, enum unit unit, bool for_people);

/* NULL and "" do not apply. */
struct value text_value(const char *text);
struct value number_value(uint64_t amount);
struct value number_if(bool applies, uint64_t amount);
struct value signed_value(int64_t amount);
struct value share_value(uint64_t part, uint64_t whole);
/* It does not apply if the time is 0. */
struct value rate_value(uint64_t count, uint64_t milliseconds);
struct value address_if(bool applies, uint64_t address, uint64_t digits);

#endif
