/*
 * Packing must write before it may delete. So the logger holds some room in its lock file, and
 * gives that up when another program has filled the rest of the disk.
 */
#include "logger/logger.h"

#include <errno.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "profile/thin.h"

/* A pack and a few snapshots. A small log has small packs. */
enum { MOST_FOR_PACKING = 262144, PACKING_PART = 6 };
enum { RESERVE_PART = 10, LARGEST_RESERVE = 64 << 20 };
/* Of interrupt lines, qdiscs, processes and sockets, in each snapshot. */
#define MOST_COUNTER_ROWS 48
/* A disk that has been full for this long is no longer a spike that will pass. */
#define LONGEST_SPIKE_MS 600000

struct disk {
	uint64_t size, free; /* both 0 for a ramfs, which is never short */
};

static struct disk disk_of(const struct logger *logger)
{
	struct statfs status = { 0 };

	statfs(logger->limits.folder, &status);
	return (struct disk){ status.f_blocks * (uint64_t)status.f_bsize,
			      status.f_bavail * (uint64_t)status.f_bsize };
}

bool logger_open(struct logger *logger, struct error *error)
{
	logger->writer.folder = logger->limits.folder;
	return log_open(&logger->writer, error);
}

void logger_close(struct logger *logger)
{
	log_close(&logger->writer);
	tally_deinit(&logger->limits.judge->earlier);
}

uint64_t logger_reserve(const struct logger *logger)
{
	return logger->limits.keep || logger->limits.max_bytes
		       ? 0
		       : min_u64(disk_of(logger).size / RESERVE_PART, LARGEST_RESERVE);
}

static uint64_t held_room(const struct logger *logger)
{
	off_t end = lseek(logger->writer.lock, 0, SEEK_END);

	return end < 0 ? 0 : (uint64_t)end;
}

/* Holds that much, or as much of it as the disk has. */
static void hold_room(const struct logger *logger, uint64_t bytes)
{
	uint64_t held = held_room(logger);
	uint32_t noise[256], word = 1;

	if (held > bytes && ftruncate(logger->writer.lock, (off_t)bytes) == 0)
		return;
	/* A router's flash compresses what it stores, so zeros would hold nothing. */
	for (; held + sizeof noise <= bytes; held += sizeof noise) {
		for (size_t i = 0; i < COUNT_OF(noise); i++)
			noise[i] = word = word * 1664525 + 1013904223;
		if (write(logger->writer.lock, noise, sizeof noise) < (ssize_t)sizeof noise)
			return;
	}
}

/* After a failure. Returns whether there is now room for another try. */
static bool give_up_room(struct logger *logger, const struct error *error)
{
	uint64_t held = held_room(logger);

	if (error->number != ENOSPC && error->number != EDQUOT)
		return false;
	logger->space.is_short = true;
	hold_room(logger, 0);
	return held > 0;
}

static void measure_space(struct logger *logger)
{
	const uint64_t max_bytes = logger->limits.max_bytes;
	struct log_space *space = &logger->space;
	struct disk disk = disk_of(logger);

	logger->packing_room =
		min_u64(min_u64(max_bytes ? max_bytes : disk.size, disk.size) / PACKING_PART,
			MOST_FOR_PACKING);
	space->held_room = min_u64(held_room(logger), logger->packing_room);
	space->is_short = disk.free < logger_reserve(logger) + logger->packing_room;
	/* A log that has only begun may grow into half of the room that it holds. */
	space->least_bytes =
		max_u64(space->is_short ? space->least_bytes : 0, logger->packing_room / 2);
}

bool logger_add(struct logger *logger, struct profile *interval, struct error *error)
{
	bool ok;

	measure_space(logger);
	profile_thin(interval, (struct budget){ .counter_rows = MOST_COUNTER_ROWS });
	ok = log_append(&logger->writer, interval, error) ||
	     (give_up_room(logger, error) && log_append(&logger->writer, interval, error));
	logger->space.is_stuck = !ok && interval->facts.duration_ms >= LONGEST_SPIKE_MS;
	return ok;
}

bool logger_trim(struct logger *logger, struct error *error)
{
	const struct log_limits *limits = &logger->limits;
	struct log_space *space = &logger->space;
	uint64_t room = logger->packing_room;
	bool ok;

	/* Without the lock, the files are another logger's. */
	if (logger->writer.lock < 0)
		return true;
	ok = log_enforce(limits, space, error) ||
	     (give_up_room(logger, error) && log_enforce(limits, space, error));
	/* It is taken only from what the limit or the disk leaves, so that it costs no history. */
	if (space->is_short)
		room = space->held_room;
	else if (limits->max_bytes)
		room = min_u64(room, less(limits->max_bytes, space->bytes));
	hold_room(logger, room);
	return ok;
}
