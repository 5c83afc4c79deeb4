/*
 * The records of many intervals in one file. Most lines differ from an earlier one only in their
 * numbers, so each is written out once, and then referred to. kticks-snapshot(5) has the format.
 */
#ifndef KTICKS_LOG_PACK_H
#define KTICKS_LOG_PACK_H

#include "base/input.h"
#include "base/tally.h"

struct pack_entry {
	uint64_t first, last; /* the numbers of the intervals that it is the sum of */
	char *records;        /* as in a snapshot; NULL unless the pack keeps them */
};

/* A zeroed struct is empty. */
struct pack {
	bool keeps_records; /* set it first, to read the entries and not only add to them */
	struct pack_entry *entries;
	size_t count;
	struct text body;
	struct tally patterns; /* lines without their numbers */
	char **numbers;        /* for each pattern, those that it had last, each after a comma */
};

void pack_deinit(struct pack *pack);
/* `records` is changed in the process. */
void pack_add(struct pack *pack, uint64_t first, uint64_t last, char *records);
/* Reports failure through the input. */
void pack_parse(struct pack *pack, struct input *input);

#endif
