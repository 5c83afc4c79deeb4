/*
 * The outer layer of a snapshot, which gets records through a console or a mail: the
 * first and last line, the folding of long lines, and the checksum.
 */
#ifndef KTICKS_SNAPSHOT_ENVELOPE_H
#define KTICKS_SNAPSHOT_ENVELOPE_H

#include "base/input.h"

/* The version that is written. Every earlier one is read too. */
#define SNAPSHOT_VERSION 2

/* A pack of many intervals has the same envelope, and starts with this record. */
#define PACK_ENTRY_RECORD "interval"

/* Someone who may make sense of a text that holds no snapshot. */
struct other_text {
	void *context;
	/* Returns whether the lines so far make sense. */
	bool (*see)(void *context, const char *line, size_t number);
};

/* `records` is lines of printable ASCII, each ended by a newline. */
void envelope_wrap(struct text *out, unsigned version, const char *records);
/*
 * Sets `records`, with an empty line for each line of the file that starts no record, so
 * that line numbers are kept. Returns the version, or 0 if there is no snapshot, and reports
 * failure through the input. `other` may be NULL.
 */
uint64_t envelope_unwrap(struct text *records, struct input *input, const struct other_text *other);

/* Hands each of those records, which may be NULL, to `read`. That returns false if it is not valid.
 */
void visit_records(char *records, struct input *input,
		   bool (*read)(void *context, const char *name, char *rest), void *context);

#endif
