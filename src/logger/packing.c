#include "logger/packing.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "log/reader.h"
#include "profile/sum.h"
#include "profile/thin.h"
#include "snapshot/snapshot.h"

/* An hour, at the usual interval. It is also the longest coarse step. */
#define MOST_ENTRIES 60

bool log_delete(const char *folder, struct log_file file, struct error *error)
{
	char *path = log_file_path(folder, file);
	bool ok = unlink(path) == 0 || errno == ENOENT || fail_errno(error, path, "delete");

	free(path);
	return ok;
}

static bool is_full(const struct packing *packing, const struct pack *pack)
{
	return pack->count >= MOST_ENTRIES || pack->body.length >= packing->most_bytes;
}

/* If the open pack is full or damaged, it is left as it is and a new one starts. */
static void resume(const struct packing *packing, struct pack *pack)
{
	struct error ignored = { 0 };

	if (packing->open.kind != LOG_SINGLE &&
	    log_load_pack(pack, packing->folder, packing->open, &ignored) && is_full(packing, pack))
		pack_deinit(pack);
	error_deinit(&ignored);
}

static void add_thinned(struct pack *pack, uint64_t first, uint64_t last, struct profile *profile)
{
	struct text records = { 0 };

	profile_thin(profile);
	snapshot_format_records(&records, profile);
	pack_add(pack, first, last, records.bytes);
	text_deinit(&records);
}

/* It takes the place of the pack that it was resumed from. */
static bool put_in_place(struct packing *packing, const struct pack *pack, enum log_kind kind,
			 struct error *error)
{
	struct log_file file = { pack->entries[0].first, pack->entries[pack->count - 1].last, kind,
				 false };
	char *path = log_file_path(packing->folder, file);
	bool ok = pack_save(path, pack, error) && log_pack_reads_back(packing->folder, file, error);

	if (ok && packing->open.kind != LOG_SINGLE && packing->open.first == file.first)
		ok = log_delete(packing->folder, packing->open, error);
	packing->open = file;
	free(path);
	return ok;
}

enum fate { IS_DAMAGED, IS_PACKED, IS_PACKED_AND_KEPT };

static enum fate pack_single(const struct packing *packing, struct pack *pack,
			     struct log_file single, struct error *error)
{
	char *path = log_file_path(packing->folder, single);
	struct profile profile = { 0 };
	enum fate fate = IS_DAMAGED;

	if (log_load_single(&profile, path, error)) {
		fate = IS_FULL_BUILD && packing->judge->judge(packing->judge->context, &profile)
			       ? IS_PACKED_AND_KEPT
			       : IS_PACKED;
		add_thinned(pack, single.first, single.last, &profile);
	}
	profile_deinit(&profile);
	free(path);
	return fate;
}

/* Another try may read it. */
static bool is_passing(const struct error *error)
{
	return error->number == EIO || error->number == EMFILE || error->number == ENFILE ||
	       error->number == ENOMEM;
}

/* Returns how many of them the pack had room for, or 0 after a failure. */
static size_t fill_pack(struct packing *packing, const struct log_file *singles, size_t count,
			struct error *error)
{
	enum fate fates[MOST_ENTRIES];
	struct pack pack = { 0 };
	size_t done = 0, before;
	bool ok = true;

	resume(packing, &pack);
	before = pack.count;
	while (ok && done < count && done < MOST_ENTRIES && !is_full(packing, &pack)) {
		fates[done] = pack_single(packing, &pack, singles[done], error);
		ok = fates[done++] != IS_DAMAGED || !is_passing(error);
	}
	/* A damaged one stays among those that were packed, for its turn to be deleted. With none
	 * after it, that is now. */
	if (ok && pack.count == before)
		ok = log_delete(packing->folder, singles[0], error);
	else if (ok)
		ok = put_in_place(packing, &pack, LOG_FINE, error);
	for (size_t i = 0; ok && i < done; i++)
		ok = fates[i] != IS_PACKED || log_delete(packing->folder, singles[i], error);
	pack_deinit(&pack);
	return ok ? done : 0;
}

bool log_pack_singles(struct packing *packing, const struct log_file *singles, size_t count,
		      struct error *error)
{
	size_t done = 1;

	for (; count > 0 && done > 0; singles += done, count -= done)
		done = fill_pack(packing, singles, count, error);
	return count == 0;
}

/* Intervals that are being added up. */
struct step {
	struct sum sum;
	struct profile opening; /* its first interval */
	uint64_t first, last;
};

/* Readers take a snapshot only in the place of an entry that is that interval alone. */
static bool has_snapshot(const struct packing *packing, uint64_t number)
{
	char *path = log_file_path(packing->folder, log_single(number));
	bool exists = path_exists(path);

	free(path);
	return exists;
}

static bool continues(const struct packing *packing, const struct step *step,
		      const struct profile *next, uint64_t number)
{
	const struct profile *whole = &step->sum.whole;

	return number == step->last + 1 && !has_snapshot(packing, step->last) &&
	       !has_snapshot(packing, number) && same_boot(whole, next) &&
	       whole->end.uptime_ms == next->start.uptime_ms &&
	       whole->end.wall_ms + CLOCK_SLACK_MS > interval_start_ms(next) &&
	       whole->end.wall_ms < interval_start_ms(next) + CLOCK_SLACK_MS &&
	       same_meaning(&whole->facts, &next->facts) &&
	       whole->facts.source == next->facts.source &&
	       packing->judge->are_alike(&step->opening, next);
}

static bool end_step(struct step *step, struct pack *pack, struct error *error)
{
	struct profile whole = { 0 };
	bool ok = sum_finish(&step->sum, &whole, error);

	if (ok)
		add_thinned(pack, step->first, step->last, &whole);
	profile_deinit(&whole);
	sum_deinit(&step->sum);
	return ok;
}

static bool add_to_step(const struct packing *packing, struct step *step, struct pack *coarse,
			const struct pack_entry *entry, const char *path, struct error *error)
{
	struct profile next = { 0 };
	bool ok = log_unpack(&next, entry, path, error) &&
		  (step->sum.parts == 0 || continues(packing, step, &next, entry->first) ||
		   end_step(step, coarse, error)) &&
		  sum_add(&step->sum, &next, path, error);

	step->last = entry->last;
	if (step->sum.parts == 1) {
		profile_deinit(&step->opening);
		step->opening = next;
		step->first = entry->first;
	} else {
		profile_deinit(&next);
	}
	return ok;
}

/* A damaged one has nothing left to keep. */
bool log_coarsen(struct packing *packing, struct log_file fine, struct error *error)
{
	struct pack from = { .keeps_records = true }, to = { 0 };
	char *path = log_file_path(packing->folder, fine);
	struct step step = { 0 };
	bool ok = log_load_pack(&from, packing->folder, fine, error);

	resume(packing, &to);
	for (size_t i = 0; ok && i < from.count; i++)
		ok = add_to_step(packing, &step, &to, &from.entries[i], path, error);
	if (ok)
		ok = end_step(&step, &to, error) && put_in_place(packing, &to, LOG_COARSE, error);
	else
		ok = !is_passing(error);
	ok = ok && log_delete(packing->folder, fine, error);
	sum_deinit(&step.sum);
	profile_deinit(&step.opening);
	pack_deinit(&from);
	pack_deinit(&to);
	free(path);
	return ok;
}
