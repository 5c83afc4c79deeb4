/* The records of a snapshot that hold counters. */
#ifndef KTICKS_SNAPSHOT_COUNTER_RECORDS_H
#define KTICKS_SNAPSHOT_COUNTER_RECORDS_H

#include "profile/profile.h"

void write_counters(struct text *out, const struct counters *counters);

/* Zero it, and set `profile`. */
struct counter_reader {
	struct profile *profile;
	struct counters start; /* version 1 has the files from both ends of a window */
	/* Where the next lines or rows go. Both are NULL for a counter that is not known. */
	char **file;
	struct grid *grid;
	bool has_alarms; /* the rows in hand are those of the alarms, as kticks 0.2.0 kept them */
	struct text lines;
};

/* False for a record that is not valid. Other kinds of record are passed over. */
bool read_counter_record(struct counter_reader *reader, const char *name, char *rest);
/* Call it after the last record. It frees the reader. */
void finish_counters(struct counter_reader *reader, uint64_t version);

#endif
