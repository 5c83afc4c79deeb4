#include "logger/packing.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "analysis/charges.h"
#include "base/files.h"
#include "base/limits.h"
#include "log/reader.h"
#include "logger/likeness.h"
#include "profile/sum.h"
#include "profile/thin.h"
#include "snapshot/snapshot.h"
#include "system/thinning.h"

/* An hour, at the usual interval. It is also the usual coarse step, and a day the longest. */
enum { MOST_ENTRIES = 60, LONGEST_STEP = 1440 };
/* As a pack writes one, near enough. */
#define SPOT_BYTES 12

/* A day of such intervals is to fit in 4 MiB, beside all else that a log holds. */
static const struct budget budget = { .spots = 90,
				      .counter_rows = 12,
				      .always = GIVES_UP_OFFSET,
				      .in_turn = { GIVES_UP_PROCESS | GIVES_UP_CPU |
						   GIVES_UP_NAME },
				      .safe_part = PACK_SAFE_PART };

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
	if (packing->open.kind != LOG_SINGLE &&
	    log_load_pack(pack, packing->folder, packing->open, IGNORED) && is_full(packing, pack))
		pack_deinit(pack);
}

static void add_thinned(struct pack *pack, uint64_t first, uint64_t last, struct profile *profile)
{
	struct text records = { 0 };

	profile_thin(profile, budget);
	profile_drop_unused_modules(profile);
	counters_keep_essentials(&profile->counters);
	add_warning(&profile->warnings, WARNING_PACKED, NULL);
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
		fate = judge_interval(packing->judge, &profile) ? IS_PACKED_AND_KEPT : IS_PACKED;
		classify(packing->judge->classifier, &profile, NULL, NULL);
		keep_only_charges(&profile);
		profile.facts.wants_chains = 0;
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
	uint64_t first, last;
	struct profile whole, opening; /* the second is its first interval */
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
	const struct profile *whole = &step->whole;

	return number == step->last + 1 && !has_snapshot(packing, step->last) &&
	       !has_snapshot(packing, number) && same_boot(whole, next) &&
	       whole->end.uptime_ms == next->start.uptime_ms &&
	       whole->end.wall_ms + CLOCK_SLACK_MS > interval_start_ms(next) &&
	       whole->end.wall_ms < interval_start_ms(next) + CLOCK_SLACK_MS &&
	       same_meaning(&whole->facts, &next->facts) &&
	       whole->facts.source == next->facts.source &&
	       whole->facts.period_ns == next->facts.period_ns &&
	       same_build(&whole->facts, &next->facts) && whole->total + next->total <= MAX_TICKS &&
	       intervals_are_alike(&step->opening, next);
}

static void end_step(struct step *step, struct pack *pack)
{
	profile_tidy(&step->whole);
	if (step->whole.facts.inputs > 0)
		add_thinned(pack, step->first, step->last, &step->whole);
	profile_deinit(&step->whole);
}

static bool add_to_step(const struct packing *packing, struct step *step, struct pack *coarse,
			const struct pack_entry *entry, const char *path, struct error *error)
{
	struct judge judge = { .classifier = packing->judge->classifier };
	struct profile next = { 0 };
	bool ok = log_unpack(&next, entry, path, error), is_first;

	judge_interval(&judge, &next);
	tally_deinit(&judge.earlier);
	if (!continues(packing, step, &next, entry->first))
		end_step(step, coarse);
	is_first = step->whole.facts.inputs == 0;
	profile_append(&step->whole, &next);
	step->last = entry->last;
	profile_deinit(is_first ? &step->opening : &next);
	if (is_first) {
		step->opening = next;
		step->first = entry->first;
	}
	return ok;
}

/* What can be neither joined nor dropped, such as addresses, is added up over a longer time. */
static bool is_long_enough(const struct packing *packing, struct step *step)
{
	uint64_t length = step->last - step->first + 1;

	profile_tidy(&step->whole);
	return length >= LONGEST_STEP ||
	       (length >= MOST_ENTRIES &&
		step->whole.spot_count * SPOT_BYTES <= length * packing->step_bytes);
}

/* All but its last `step_count` entries are copied as they are. */
static bool take_in(const struct packing *packing, struct log_file file, size_t step_count,
		    struct step *step, struct pack *to, struct error *error)
{
	struct pack from = { .keeps_records = true };
	char *path = log_file_path(packing->folder, file);
	bool ok = log_load_pack(&from, packing->folder, file, error);

	for (size_t i = 0; ok && i < from.count; i++) {
		if (from.count - i > step_count)
			pack_add(to, from.entries[i].first, from.entries[i].last,
				 from.entries[i].records);
		else
			ok = add_to_step(packing, step, to, &from.entries[i], path, error);
	}
	pack_deinit(&from);
	free(path);
	return ok;
}

static void start_afresh(struct step *step, struct pack *pack)
{
	profile_deinit(&step->whole);
	profile_deinit(&step->opening);
	pack_deinit(pack);
}

/* The last step of the open pack goes on, unless the pack is damaged or is full. */
static void resume_step(const struct packing *packing, struct step *step, struct pack *coarse)
{
	if (packing->open.kind != LOG_SINGLE &&
	    (!take_in(packing, packing->open, 1, step, coarse, IGNORED) ||
	     is_full(packing, coarse) ||
	     (is_long_enough(packing, step) &&
	      step->opening.spot_count * SPOT_BYTES >= packing->most_bytes / 2)))
		start_afresh(step, coarse);
}

bool log_coarsen(struct packing *packing, const struct log_file *files, size_t fine_count,
		 struct error *error)
{
	const struct log_file *file = files, *damaged = NULL;
	struct step step = { 0 };
	struct pack coarse = { 0 };
	bool ok = true;

	resume_step(packing, &step, &coarse);
	for (; ok && fine_count > 0 && !is_full(packing, &coarse) && file->kind != LOG_COARSE;
	     file++) {
		if (file->kind == LOG_SINGLE)
			continue;
		fine_count--;
		if (is_long_enough(packing, &step))
			end_step(&step, &coarse);
		ok = take_in(packing, *file, SIZE_MAX, &step, &coarse, error);
	}
	end_step(&step, &coarse);
	if (ok)
		ok = !coarse.entries || put_in_place(packing, &coarse, LOG_COARSE, error);
	else if (!is_passing(error))
		damaged = file - 1;
	for (; ok && files < file; files++)
		ok = files->kind != LOG_FINE || log_delete(packing->folder, *files, error);
	start_afresh(&step, &coarse);
	/* A damaged one has nothing left to keep. Those before it are taken again next time. */
	return damaged ? log_delete(packing->folder, *damaged, error) : ok;
}
