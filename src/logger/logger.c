/*
 * Packing must write before it may delete. So the logger holds some room in its lock file, and
 * gives that up when another program has filled the rest of the disk.
 */
#include "logger/logger.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/files.h"
#include "base/outfile.h"
#include "base/parse.h"
#include "log/files.h"
#include "profile/thin.h"
#include "snapshot/snapshot.h"

/* A pack and a few snapshots. A small log has small packs. */
enum { MOST_FOR_PACKING = 262144, PACKING_PART = 6 };
enum { RESERVE_PART = 10, LARGEST_RESERVE = 64 << 20 };
/* Of interrupt lines, qdiscs, processes and sockets, in each snapshot. */
#define MOST_COUNTER_ROWS 48
/* A disk that has been full for this long is no longer a spike that will pass. */
#define LONGEST_SPIKE_MS 600000

static void unlock(struct logger *logger)
{
	if (logger->lock >= 0)
		close(logger->lock);
	logger->lock = -1;
}

/* The kernel releases this lock however the logger ends, so it cannot go stale. */
static bool take_lock(struct logger *logger, struct error *error)
{
	struct flock whole_file = { .l_type = F_WRLCK, .l_whence = SEEK_SET };
	char *path = path_under(logger->limits.folder, LOG_LOCK_NAME);
	bool ok;

	logger->lock = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	ok = logger->lock >= 0 && fcntl(logger->lock, F_SETLK, &whole_file) == 0;
	if (!ok && logger->lock >= 0 && (errno == EAGAIN || errno == EACCES))
		error_set(error,
			  "%s: another kticks log is already using this folder; stop it, or "
			  "choose another folder",
			  logger->limits.folder);
	else if (!ok)
		error_set_errno(error, path, "lock");
	free(path);
	return ok;
}

/* Removes what a killed logger left, and finds where to go on. */
static bool note_or_remove(void *context, const char *name)
{
	struct logger *logger = context;
	struct log_file file;
	const char *rest = log_parse_name(name + (name[0] == '.'), &file);

	if (rest && name[0] != '.' && *rest == '\0') {
		logger->next_number = max_u64(logger->next_number, file.last + 1);
	} else if (rest && name[0] == '.' && matches_any(".*" OUTFILE_TEMPORARY_SUFFIX, rest)) {
		char *path = path_under(logger->limits.folder, name);

		unlink(path);
		free(path);
	}
	return true;
}

bool logger_open(struct logger *logger, struct error *error)
{
	const char *folder = logger->limits.folder;

	logger->lock = -1;
	logger->next_number = 1;
	if (!check_way_to(folder, error))
		return false;
	if (mkdir(folder, 0700) != 0 && errno != EEXIST)
		return fail_errno(error, folder, "create");
	if (take_lock(logger, error) && visit_folder(folder, note_or_remove, logger, error))
		return true;
	unlock(logger);
	return false;
}

/* After a failure the folder is as it was. */
static bool append(struct logger *logger, const struct profile *profile, struct error *error)
{
	const char *folder = logger->limits.folder;
	char *lock = path_under(folder, LOG_LOCK_NAME);
	bool ok = is_open_as(logger->lock, lock) && !log_has_single(folder, logger->next_number);

	free(lock);
	/* The folder may have been removed, moved or restored since the last interval. */
	if (!ok) {
		unlock(logger);
		ok = logger_open(logger, error);
	}
	ok = ok && snapshot_save(log_path(folder, log_single(logger->next_number)).text, profile,
				 ADDRESS_STEPS, error);
	logger->next_number += ok;
	return ok;
}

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

void logger_close(struct logger *logger)
{
	unlock(logger);
	tally_deinit(&logger->limits.judge->earlier);
}

uint64_t logger_reserve(const struct logger *logger)
{
	if (logger->limits.keep || logger->limits.max_bytes)
		return 0;
	return min_u64(disk_of(logger).size / RESERVE_PART, LARGEST_RESERVE);
}

static uint64_t held_room(const struct logger *logger)
{
	off_t end = lseek(logger->lock, 0, SEEK_END);

	return end < 0 ? 0 : (uint64_t)end;
}

/* Holds that much, or as much of it as the disk has. */
static void hold_room(const struct logger *logger, uint64_t bytes)
{
	uint64_t held = held_room(logger);
	uint32_t noise[256], word = 1;

	if (held > bytes && ftruncate(logger->lock, (off_t)bytes) == 0)
		return;
	/* A router's flash compresses what it stores, so zeros would hold nothing. */
	for (; held + sizeof noise <= bytes; held += sizeof noise) {
		for (size_t i = 0; i < COUNT_OF(noise); i++)
			noise[i] = word = word * 1664525 + 1013904223;
		if (write(logger->lock, noise, sizeof noise) < (ssize_t)sizeof noise)
			return;
	}
}

/* After a failure. Returns whether there is now room for another try. */
static bool give_up_room(struct logger *logger, const struct error *error)
{
	uint64_t held = held_room(logger);

	if (error->number != ENOSPC && error->number != EDQUOT)
		return false;
	logger->is_short = true;
	hold_room(logger, 0);
	return held > 0;
}

static void measure_space(struct logger *logger)
{
	const uint64_t max_bytes = logger->limits.max_bytes;
	struct disk disk = disk_of(logger);

	logger->packing_room =
		min_u64(min_u64(max_bytes ? max_bytes : disk.size, disk.size) / PACKING_PART,
			MOST_FOR_PACKING);
	logger->held_room = min_u64(held_room(logger), logger->packing_room);
	logger->is_short = disk.free < logger_reserve(logger) + logger->packing_room;
	/* A log that has only begun may grow into half of the room that it holds. */
	logger->least_bytes =
		max_u64(logger->is_short ? logger->least_bytes : 0, logger->packing_room / 2);
}

bool logger_add(struct logger *logger, struct profile *interval, struct error *error)
{
	bool ok;

	measure_space(logger);
	profile_thin(interval, (struct budget){ .counter_rows = MOST_COUNTER_ROWS });
	ok = append(logger, interval, error) ||
	     (give_up_room(logger, error) && append(logger, interval, error));
	logger->is_stuck = !ok && interval->facts.duration_ms >= LONGEST_SPIKE_MS;
	return ok;
}

bool logger_trim(struct logger *logger, struct error *error)
{
	uint64_t max_bytes = logger->limits.max_bytes, room = logger->packing_room;
	bool ok;

	/* Without the lock, the files are another logger's. */
	if (logger->lock < 0)
		return true;
	ok = log_enforce(logger, error) ||
	     (give_up_room(logger, error) && log_enforce(logger, error));
	/* It is taken only from what the limit or the disk leaves, so that it costs no history. */
	if (logger->is_short)
		room = logger->held_room;
	else if (max_bytes)
		room = min_u64(room, less(max_bytes, logger->bytes));
	hold_room(logger, room);
	return ok;
}
