/*
 * A folder of window snapshots. They are numbered, not dated, so that their order
 * survives a clock that jumps.
 */
#ifndef KTICKS_SNAPSHOT_LOG_FOLDER_H
#define KTICKS_SNAPSHOT_LOG_FOLDER_H

#include "profile/profile.h"

struct log_listing {
	uint64_t *numbers; /* ascending; the caller frees it */
	size_t count;
};

bool is_log_folder(const char *folder);
bool log_list(struct log_listing *listing, const char *folder, struct error *error);
/* The caller frees it. */
char *log_file_path(const char *folder, uint64_t number);

struct log_writer {
	const char *folder;
	uint64_t keep, max_bytes; /* 0 for no limit */
	int lock;
	uint64_t next_number;
};

/* Set the first three members. Creates the folder, and fails if another logger has it. */
bool log_open(struct log_writer *writer, struct error *error);
/* After a failure the folder is as it was. */
bool log_append(struct log_writer *writer, const struct profile *profile, struct error *error);
/* Deletes the oldest files that are over the limits, but never the newest. */
bool log_trim(const struct log_writer *writer, struct error *error);
void log_close(struct log_writer *writer);

#endif
