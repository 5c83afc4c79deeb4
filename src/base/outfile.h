/*
 * Writes results. "-" is standard output, and a device or FIFO is written in
 * place. A link is never followed to a regular file, nor at all in a folder that
 * others can write to.
 */
#ifndef KTICKS_BASE_OUTFILE_H
#define KTICKS_BASE_OUTFILE_H

#include "base/error.h"

enum outfile_mode {
	OUTFILE_REPLACE, /* atomically, keeping the old file's permissions */
	OUTFILE_PRIVATE, /* atomically, with mode 0600 */
	OUTFILE_APPEND,
};

/* What replacing NAME leaves behind if kticks is killed: .NAME.PID and then this. */
#define OUTFILE_TEMPORARY_SUFFIX ".tmp"

/* After a failure to replace it, the old file is whole. */
bool outfile_write(const char *path, const struct text *content, enum outfile_mode mode,
		   struct error *error);
/* Finds the usual reasons for failure early, before a long measurement. */
bool outfile_check(const char *path, struct error *error);

#endif
