/* Adds intervals to a log folder, as its only writer. */
#ifndef KTICKS_LOG_FOLDER_H
#define KTICKS_LOG_FOLDER_H

#include "profile/profile.h"

struct log_writer {
	const char *folder;
	int lock; /* -1 while the folder is not ours */
	uint64_t next_number;
};

/* Set the folder first. Creates it, and fails if another logger has it. */
bool log_open(struct log_writer *writer, struct error *error);
/* After a failure the folder is as it was. */
bool log_append(struct log_writer *writer, const struct profile *profile, struct error *error);
void log_close(struct log_writer *writer);

#endif
