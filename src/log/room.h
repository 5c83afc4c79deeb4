/*
 * Room on a log's disk. Packing must write before it may delete, so the logger holds some room in
 * its lock file, and gives that up when another program has filled the rest.
 */
#ifndef KTICKS_LOG_ROOM_H
#define KTICKS_LOG_ROOM_H

#include "log/folder.h"

struct log_room {
	uint64_t for_packing; /* the bytes to hold */
	uint64_t reserve;     /* the bytes to leave free for others */
	bool is_short;        /* the log must not grow */
};

/* `max_bytes` may be 0. Only a log without any limit leaves a reserve. */
struct log_room log_measure_room(const char *folder, uint64_t max_bytes, bool has_limit);
uint64_t log_held_room(const struct log_writer *writer);
/* Holds that much, or as much of it as the disk has. */
void log_hold_room(const struct log_writer *writer, uint64_t bytes);

#endif
