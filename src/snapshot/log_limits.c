#include "snapshot/log_limits.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "snapshot/log_reader.h"

/* As parts of the limit: what the newest snapshots, those kept for an alarm, and the coarse packs
 * may have. The fine packs get the rest. */
enum { NEWEST_PART = 10, KEPT_PART = 10, COARSE_PART = 7 };
/* The same for one batch of snapshots, and for one pack. Each batch writes its pack anew. */
enum { BATCH_PART = 20, PACK_PART = 32, SMALL_PACK_BYTES = 65536 };
/* With room for fewer snapshots than this, a pack would be deleted as soon as it was made. */
enum { FEWEST_TO_PACK = 4 };
/* Somewhat more than make bench finds, so that the estimate errs on the short side. */
enum { USUAL_SINGLE_BYTES = 32768, USUAL_FINE_BYTES = 1700, USUAL_COARSE_BYTES = 50 };

enum shelf { NEWEST, KEPT, FINE, COARSE, SHELVES };

/* What the folder holds. */
struct stock {
	struct log_listing listing;
	uint64_t bytes, newest_bytes;
	uint64_t unpacked; /* the number after the last that is in a pack */
	struct {
		uint64_t bytes;
		const struct log_file *oldest, *latest; /* NULL if it is empty */
	} shelves[SHELVES];
	const struct log_file *replaced; /* any one, or NULL */
	size_t batch;                    /* how many of the oldest NEWEST make one */
};

/* False for a folder, which is none of ours whatever its name. */
static bool find_size(const char *folder, struct log_file file, uint64_t *bytes)
{
	char *path = log_file_path(folder, file);
	struct stat status;
	bool is_file = lstat(path, &status) == 0 && !S_ISDIR(status.st_mode);

	*bytes = is_file ? (uint64_t)status.st_size : 0;
	free(path);
	return is_file;
}

static void shelve(struct stock *stock, const struct log_file *file, uint64_t bytes,
		   uint64_t batch_bytes)
{
	enum shelf shelf = file->kind == LOG_COARSE        ? COARSE
			   : file->kind == LOG_FINE        ? FINE
			   : file->first < stock->unpacked ? KEPT
							   : NEWEST;

	stock->replaced = file->is_replaced ? file : stock->replaced;
	stock->batch += shelf == NEWEST && stock->shelves[NEWEST].bytes < batch_bytes;
	stock->bytes += stock->newest_bytes = bytes;
	stock->shelves[shelf].bytes += bytes;
	stock->shelves[shelf].latest = file;
	if (!stock->shelves[shelf].oldest)
		stock->shelves[shelf].oldest = file;
}

static bool take_stock(struct stock *stock, const struct log_limits *limits, struct error *error)
{
	struct log_listing *listing = &stock->listing;
	bool ok = log_list(listing, limits->folder, error);
	size_t count = listing->count;
	uint64_t batch_bytes = limits->max_bytes / BATCH_PART, bytes;

	for (size_t i = 0; i < count; i++)
		if (listing->files[i].kind != LOG_SINGLE)
			stock->unpacked = max_u64(stock->unpacked, listing->files[i].last + 1);
	listing->count = 0;
	for (size_t i = 0; i < count; i++) {
		listing->files[listing->count] = listing->files[i];
		if (find_size(limits->folder, listing->files[i], &bytes))
			shelve(stock, &listing->files[listing->count++], bytes, batch_bytes);
	}
	if (stock->shelves[NEWEST].oldest) {
		size_t older =
			(size_t)(stock->shelves[NEWEST].latest - stock->shelves[NEWEST].oldest);

		/* A log that has grown far past its limit is packed in larger batches. */
		stock->batch = stock->bytes / 2 > limits->max_bytes
				       ? older / 2 + older % 2
				       : (size_t)min_u64(stock->batch, older);
	}
	return ok;
}

/* A pack takes the snapshots that were kept beside it along. */
static bool delete_oldest(const struct stock *stock, const struct log_limits *limits, size_t count,
			  struct error *error)
{
	const struct log_file *files = stock->listing.files;
	bool ok = true;

	for (uint64_t last = files[count - 1].last;
	     count + 1 < stock->listing.count && files[count].first <= last;)
		count++;
	for (size_t i = 0; ok && i < count; i++)
		ok = log_delete(limits->folder, files[i], error);
	return ok;
}

static bool is_over(const struct stock *stock, const struct log_limits *limits, enum shelf shelf,
		    uint64_t part)
{
	return stock->shelves[shelf].bytes > limits->max_bytes / part;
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

/* One step, which leaves the log smaller or with less to pack. */
static bool make_room(const struct stock *stock, const struct log_limits *limits,
		      struct error *error)
{
	const uint64_t most = limits->max_bytes;
	struct packing packing = { limits->folder, limits->judge, open_pack(stock, FINE),
				   max_u64(most / PACK_PART, min_u64(most / 8, SMALL_PACK_BYTES)) };

	if (most / FEWEST_TO_PACK < stock->newest_bytes)
		return delete_oldest(stock, limits,
				     stock->bytes / 2 > most ? (stock->listing.count + 7) / 8 : 1,
				     error);
	if (stock->batch > 0 && is_over(stock, limits, NEWEST, NEWEST_PART))
		return log_pack_singles(&packing, stock->shelves[NEWEST].oldest, stock->batch,
					error);
	if (is_over(stock, limits, KEPT, KEPT_PART))
		return log_delete(limits->folder, *stock->shelves[KEPT].oldest, error);
	if (IS_FULL_BUILD && stock->shelves[FINE].oldest &&
	    !is_over(stock, limits, COARSE, COARSE_PART)) {
		packing.open = open_pack(stock, COARSE);
		return log_coarsen(&packing, *stock->shelves[FINE].oldest, error);
	}
	return delete_oldest(stock, limits, 1, error);
}

/* By the uptime where it can be, so that setting the clock deletes nothing. A damaged file is as
 * old as the next. */
static size_t count_too_old(const struct log_listing *listing, const struct log_limits *limits)
{
	struct log_entry old = { 0 }, newest = { 0 };
	struct error ignored = { 0 };
	struct log_reader reader;
	size_t count = 0;

	if (log_reader_open(&reader, limits->folder, &ignored) &&
	    log_read_whole(&reader, UINT64_MAX, BACKWARDS, &newest))
		while (count + 1 < listing->count &&
		       log_read_whole(&reader, listing->files[count].last, FORWARDS, &old) &&
		       old.last < newest.first &&
		       time_between(&old.profile, &newest.profile) +
				       newest.profile.facts.duration_ms >=
			       limits->max_age_ms)
			count++;
	log_entry_deinit(&old);
	log_entry_deinit(&newest);
	log_reader_close(&reader);
	error_deinit(&ignored);
	return count;
}

/* Sets *is_done if there was nothing to do. */
static bool take_step(const struct stock *stock, const struct log_limits *limits, bool *is_done,
		      struct error *error)
{
	size_t count = stock->listing.count, surplus = 0;

	if (stock->replaced)
		return log_delete(limits->folder, *stock->replaced, error);
	if (limits->keep && count > limits->keep)
		surplus = count - (size_t)limits->keep;
	else if (IS_FULL_BUILD && limits->max_age_ms)
		surplus = count_too_old(&stock->listing, limits);
	if (surplus > 0)
		return delete_oldest(stock, limits, surplus, error);
	*is_done = count <= 1 || !limits->max_bytes || stock->bytes <= limits->max_bytes;
	/* A full disk leaves no room to pack in. Only a limit that was cut by half is a reason to
	 * make some. */
	return *is_done || make_room(stock, limits, error) ||
	       (stock->bytes / 2 > limits->max_bytes && delete_oldest(stock, limits, 1, error));
}

bool log_enforce(const struct log_limits *limits, struct error *error)
{
	bool ok = true, is_done = !limits->keep && !limits->max_bytes && !limits->max_age_ms;

	while (ok && !is_done) {
		struct stock stock = { 0 };

		ok = take_stock(&stock, limits, error) &&
		     take_step(&stock, limits, &is_done, error);
		free(stock.listing.files);
	}
	return ok;
}

struct log_reach log_estimate_reach(uint64_t max_bytes)
{
	uint64_t coarse_bytes = IS_FULL_BUILD ? max_bytes / COARSE_PART : 0;
	uint64_t apart = (max_bytes - max_bytes / NEWEST_PART - coarse_bytes) / USUAL_FINE_BYTES;
	uint64_t singles = max_u64(max_bytes / USUAL_SINGLE_BYTES, 1);

	if (singles < FEWEST_TO_PACK)
		return (struct log_reach){ singles, singles };
	return (struct log_reach){ apart, apart + coarse_bytes / USUAL_COARSE_BYTES };
}
