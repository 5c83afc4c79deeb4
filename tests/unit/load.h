/* The program finds a file's kind before it parses it. Tests know that they have a snapshot. */
#ifndef KTICKS_TESTS_UNIT_LOAD_H
#define KTICKS_TESTS_UNIT_LOAD_H

#include "snapshot/snapshot.h"

static inline bool snapshot_load(struct profile *profile, const char *path, struct error *error)
{
	struct input input;

	if (!input_open(&input, path, error))
		return false;
	snapshot_parse(profile, &input);
	return input_close(&input);
}

#endif
