/* Adds intervals to a log, and keeps it within its limits and its disk. */
#ifndef KTICKS_LOGGER_LOGGER_H
#define KTICKS_LOGGER_LOGGER_H

#include "logger/limits.h"

/* Zero it, and set the limits. */
struct logger {
	struct log_limits limits;
	int lock; /* -1 while the folder is not ours */
	uint64_t next_number;
	struct log_space space;
	uint64_t packing_room; /* that it should hold */
};

/* Creates the folder, and fails if another logger has it. */
bool logger_open(struct logger *logger, struct error *error);
void logger_close(struct logger *logger);
/* The bytes that it leaves free for others. */
uint64_t logger_reserve(const struct logger *logger);
/* It leaves out of the interval what a log does not store. */
bool logger_add(struct logger *logger, struct profile *interval, struct error *error);
/* Call it after each logger_add(), even one that failed: a smaller limit may be what makes room. */
bool logger_trim(struct logger *logger, struct error *error);

#endif
