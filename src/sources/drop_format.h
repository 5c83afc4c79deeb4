/* How a kernel lays out the records of its kfree_skb tracepoint. */
#ifndef KTICKS_SOURCES_DROP_FORMAT_H
#define KTICKS_SOURCES_DROP_FORMAT_H

#include "base/common.h"

/* The fields that are read must lie within this many bytes. */
#define LONGEST_DROP_RECORD 128

/* Where the fields are in the record of a dropped packet, and the text that names its reasons. */
struct drop_format {
	uint32_t location_at, location_bytes;
	uint32_t reason_at; /* 0 before Linux 5.17 */
	char *text;
};

/* Takes over the text of the tracepoint's format file. Returns its id, or 0. */
uint64_t drop_format_parse(struct drop_format *format, char *text);
/* The caller frees it. */
char *name_of_reason(const struct drop_format *format, uint32_t reason);

#endif
