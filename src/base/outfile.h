/*
 * Writes results. "-" is standard output, and a device or FIFO is written in
 * place. A link is never followed to a regular file, nor at all in a folder that
 * others can write to.
 */
#ifndef KTICKS_BASE_OUTFILE_H
#define KTICKS_BASE_OUTFILE_H

#include "base/error.h"

/* A set of these. With none, the file is replaced atomically and keeps its permissions. */
enum outfile_mode {
	OUTFILE_REPLACE = 0,
	OUTFILE_APPEND = 1 << 0,         /* all or nothing */
	OUTFILE_NEW_IS_PRIVATE = 1 << 1, /* a file that did not exist gets mode 0600 */
	OUTFILE_PRIVATE = 1 << 2,        /* any file does */
};

/* What replacing NAME leaves behind if kticks is killed: .NAME.PID and then this. */
#define OUTFILE_TEMPORARY_SUFFIX ".tmp"

/* After a failure, the old file is whole. */
bool outfile_write(const char *path, const struct text *content, unsigned mode,
		   struct error *error);
/* Finds the usual reasons for failure early, before a long measurement. */
bool outfile_check(const char *path, struct error *error);
/* Opens a regular file for reading and appending, unless someone else may have planted it. -1 on
 * failure. */
int outfile_open_own(const char *path, unsigned mode, struct error *error);
/* Fails if the way to the folder leads through another user's symbolic link. */
bool check_way_to(const char *folder, struct error *error);
bool is_standard_output(const char *path);
/* Whether it is a regular file that exists, and not a name for one of our descriptors. */
bool outfile_is_regular(const char *path);

#endif
