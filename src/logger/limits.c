/* Keeps a log within its limits: by packing where it can, and else by deleting the oldest. */
#include <stdlib.h>
#include <sys/stat.h>

#include "base/ratio.h"
#include "log/reader.h"
#include "logger/logger.h"
#include "logger/packing.h"
#include "profile/sum.h"

/* As parts of the limit: what the newest snapshots, those kept for an alarm, and the coarse packs
 * may have. The fine packs get the rest. */
enum { NEWEST_PART = 10, KEPT_PART = 10, COARSE_PART = 7 };
/* The same for the coarse steps of WANTED_INTERVALS, which grow longer until they fit it. */
enum { STEPS_PART = 4 };
/* The same for one batch of snapshots, and for one pack. Each batch writes its pack anew. */
enum { BATCH_PART = 14, PACK_PART = 32, SMALL_PACK_BYTES = 65536 };
/* A snapshot of one block is never too large for its part. */
enum { USUAL_BLOCK_BYTES = 4096 };
/* Somewhat more than make bench finds, so that the estimate errs on the short side. */
enum { USUAL_FINE_BYTES = 1700, USUAL_COARSE_BYTES = 50 };

enum shelf { NEWEST, KEPT, FINE, COARSE, SHELVES };

/* What the folder holds. */
struct stock {
	const struct log_limits *limits;
	struct log_listing listing;
	uint64_t bytes, newest_bytes;
	uint64_t most_bytes; /* that it may have */
	uint64_t unpacked;   /* the number after the last that is in a pack */
	struct {
		uint64_t bytes;
		size_t count;
		const struct log_file *oldest, *latest; /* NULL if it is empty */
	} shelves[SHELVES];
};

static enum shelf shelf_of(const struct stock *stock, const struct log_file *file)
{
	if (file->kind != LOG_SINGLE)
		return file->kind == LOG_COARSE ? COARSE : FINE;
	return file->first < stock->unpacked ? KEPT : NEWEST;
}

/* A file counts for what it takes on the disk, and no less than its length. A folder is none of
 * ours, whatever its name. */
static void shelve(struct stock *stock, struct log_file found)
{
	struct log_file *file = &stock->listing.files[stock->listing.count];
	enum shelf shelf = shelf_of(stock, &found);
	struct stat status;

	if (lstat(log_path(stock->limits->folder, found).text, &status) != 0 ||
	    S_ISDIR(status.st_mode))
		return;
	*file = found;
	stock->listing.count++;
	stock->newest_bytes = max_u64((uint64_t)status.st_size, (uint64_t)status.st_blocks * 512);
	stock->bytes += stock->newest_bytes;
	stock->shelves[shelf].bytes += stock->newest_bytes;
	stock->shelves[shelf].latest = file;
	if (stock->shelves[shelf].count++ == 0)
		stock->shelves[shelf].oldest = file;
}

/* What a killed logger left of replaced packs is deleted on the way. */
static bool take_stock(struct stock *stock, struct error *error)
{
	bool ok = log_list(&stock->listing, stock->limits->folder, error);
	size_t count = stock->listing.count;

	stock->listing.count = 0;
	for (size_t i = 0; ok && i < count; i++) {
		struct log_file file = stock->listing.files[i];

		if (file.kind != LOG_SINGLE)
			stock->unpacked = max_u64(stock->unpacked, file.last + 1);
		if (file.is_replaced)
			ok = log_delete(stock->limits->folder, file, error);
		else
			shelve(stock, file);
	}
	return ok;
}

/* A pack takes the snapshots that were kept beside it along. */
static bool delete_oldest(const struct stock *stock, size_t count, struct error *error)
{
	const struct log_file *files = stock->listing.files;
	bool ok = true;

	for (uint64_t last = files[count - 1].last;
	     count + 1 < stock->listing.count && files[count].first <= last;)
		count++;
	for (size_t i = 0; ok && i < count; i++)
		ok = log_delete(stock->limits->folder, files[i], error);
	return ok;
}

/*
 * How many of a shelf's oldest files to take on at once: none while it is within its part, which
 * may be 0 for no part. A log that is far past its limit loses about half of the excess in each
 * round, and so is listed only a few times.
 */
static size_t batch_of(const struct stock *stock, enum shelf shelf, uint64_t part)
{
	uint64_t bytes = stock->shelves[shelf].bytes;
	uint64_t over = less(bytes, part ? stock->most_bytes / part : 0);
	uint64_t wanted = min_u64(over, (stock->bytes - stock->most_bytes) / 2);
	size_t count = stock->shelves[shelf].count;

	if (over == 0 || (shelf == NEWEST && bytes <= USUAL_BLOCK_BYTES))
		return 0;
	if (shelf == NEWEST)
		wanted = max_u64(wanted, stock->most_bytes / BATCH_PART);
	/* The last goes only if it is too large by itself. */
	return (size_t)min_u64(scale(count, wanted, bytes) + 1, max_u64(count - 1, 1));
}

/* A pack may only grow by what follows it, so a fine one that a coarse one follows is closed. */
static const struct log_file *open_pack(const struct stock *stock, enum shelf shelf)
{
	const struct log_file *fine = stock->shelves[FINE].latest,
			      *coarse = stock->shelves[COARSE].latest;

	if (shelf == FINE)
		return fine && coarse && coarse > fine ? NULL : fine;
	return coarse && coarse < stock->shelves[FINE].oldest ? coarse : NULL;
}

/* Until the log reaches back far enough without its oldest files, all is coarsened before any is
 * deleted. */
static bool can_spare(const struct stock *stock, size_t count)
{
	const struct log_file *files = stock->listing.files;

	return files[stock->listing.count - 1].last - files[count - 1].last >= WANTED_INTERVALS;
}

/* One round, which leaves the log smaller or with less to pack. */
static bool make_room(const struct stock *stock, struct error *error)
{
	const struct log_limits *limits = stock->limits;
	const uint64_t most = stock->most_bytes;
	size_t newest = batch_of(stock, NEWEST, NEWEST_PART),
	       kept = batch_of(stock, KEPT, KEPT_PART);
	size_t coarse = batch_of(stock, COARSE, COARSE_PART), fine = batch_of(stock, FINE, 0);
	const struct log_file *open = open_pack(stock, newest ? FINE : COARSE);
	struct packing packing = { limits->folder, limits->judge, open ? *open : log_single(0),
				   max_u64(most / PACK_PART, min_u64(most / 8, SMALL_PACK_BYTES)),
				   most / STEPS_PART / WANTED_INTERVALS };
	bool ok = true;

	if (newest)
		return log_pack_singles(&packing, stock->shelves[NEWEST].oldest, newest, error);
	if (!kept && fine && !(coarse && can_spare(stock, coarse)))
		return log_coarsen(&packing, stock->shelves[FINE].oldest, fine, error);
	if (!kept)
		return delete_oldest(stock, coarse ? coarse : 1, error);
	for (const struct log_file *file = stock->shelves[KEPT].oldest; ok && kept > 0; file++) {
		if (shelf_of(stock, file) == KEPT) {
			ok = log_delete(limits->folder, *file, error);
			kept--;
		}
	}
	return ok;
}

/* Never by the clock, which a router sets long after it boots. Across boots, the time that the
 * machine was off is not known, and does not count. */
static uint64_t age_of(const struct log_entry *old, const struct log_entry *newest)
{
	const struct profile *then = &old->profile, *now = &newest->profile;
	uint64_t interval_ms = min_u64(then->facts.duration_ms / (old->last - old->first + 1),
				       now->facts.duration_ms);

	if (same_boot(then, now))
		return time_between(then, now) + now->facts.duration_ms;
	return max_u64(now->end.uptime_ms, scale(interval_ms, newest->last - old->last, 1));
}

/* How many of the oldest files are past --max-age. A damaged one is as old as the next. */
static size_t count_too_old(const struct log_listing *listing, const struct log_limits *limits)
{
	struct log_entry old = { 0 }, newest = { 0 };
	struct log_reader reader;
	size_t count = 0;

	if (log_reader_open(&reader, limits->folder, IGNORED) &&
	    log_read_whole(&reader, UINT64_MAX, BACKWARDS, &newest))
		while (count + 1 < listing->count &&
		       log_read_whole(&reader, listing->files[count].last, FORWARDS, &old) &&
		       old.last < newest.first && age_of(&old, &newest) >= limits->max_age_ms)
			count++;
	log_entry_deinit(&old);
	log_entry_deinit(&newest);
	log_reader_close(&reader);
	return count;
}

/* On a disk that is short of room, it is the size that the log had before its newest snapshot. */
static uint64_t most_bytes(const struct stock *stock, struct logger *logger)
{
	uint64_t limit = stock->limits->max_bytes;
	uint64_t most = limit ? less(limit, logger->held_room) : UINT64_MAX;

	if (!logger->is_short)
		return most;
	logger->least_bytes = max_u64(logger->least_bytes, stock->bytes - stock->newest_bytes);
	return min_u64(most, logger->least_bytes);
}

bool log_enforce(struct logger *logger, struct error *error)
{
	const struct log_limits *limits = &logger->limits;
	bool has_work = limits->keep || limits->max_bytes || limits->max_age_ms || logger->is_short;
	uint64_t most = 0;
	bool ok = true;

	while (ok && has_work) {
		struct stock stock = { .limits = limits };
		size_t surplus = 0;

		ok = take_stock(&stock, error);
		stock.most_bytes = most = most ? most : most_bytes(&stock, logger);
		logger->bytes = stock.bytes;
		if (ok && limits->keep && stock.listing.count > limits->keep)
			surplus = stock.listing.count - (size_t)limits->keep;
		else if (IS_FULL_BUILD && ok && limits->max_age_ms)
			surplus = count_too_old(&stock.listing, limits);
		has_work = surplus > 0 || (stock.listing.count > 1 && stock.bytes > most);
		if (surplus > 0)
			ok = delete_oldest(&stock, surplus, error);
		/* Having no room to pack in may pass. */
		else if (ok && has_work && !make_room(&stock, error))
			ok = logger->is_stuck && delete_oldest(&stock, 1, error);
		free(stock.listing.files);
	}
	return ok;
}

struct log_reach log_estimate_reach(const struct log_limits *limits, uint64_t interval_ms)
{
	const uint64_t most = limits->max_bytes,
		       age_ms = limits->max_age_ms ? limits->max_age_ms : UINT64_MAX;
	uint64_t apart =
		limits->keep + (most - most / NEWEST_PART - most / COARSE_PART) / USUAL_FINE_BYTES;
	uint64_t in_all = apart + most / COARSE_PART / USUAL_COARSE_BYTES;

	if (!limits->keep && !most)
		return (struct log_reach){ age_ms, age_ms };
	return (struct log_reach){ min_u64(scale(apart, interval_ms, 1), age_ms),
				   min_u64(scale(in_all, interval_ms, 1), age_ms) };
}
