/* The records that hold one fact each, listed once for the writer and the reader. */
#ifndef KTICKS_SNAPSHOT_FIELDS_H
#define KTICKS_SNAPSHOT_FIELDS_H

#include "profile/profile.h"

enum field_type { FIELD_STRING, FIELD_DECIMAL, FIELD_TIME, FIELD_HEX };

struct fact_field {
	const char *name;
	uint8_t type;
	uint16_t offset;  /* in struct profile */
	uint32_t largest; /* the value, or the size of a string's array; 0 for the type's limit */
};

/* Ends with a NULL name. */
extern const struct fact_field fact_fields[];

/* The source of a snapshot that has only counters. */
#define NO_SOURCE_NAME "none"

#endif
