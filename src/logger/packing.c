#include "logger/packing.h"

#include <errno.h>
#include <unistd.h>

#include "analysis/charges.h"
#include "base/parse.h"
#include "log/reader.h"
#include "profile/sum.h"
#include "profile/thin.h"
#include "snapshot/snapshot.h"
#include "system/cpu_load.h"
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
	struct log_path path = log_path(folder, file);

	return unlink(path.text) == 0 || errno == ENOENT || fail_errno(error, path.text, "delete");
}

static bool is_full(const struct packing *packing, const struct pack *pack)
{
	return pack->count >= MOST_ENTRIES || pack->body.length >= packing->most_bytes;
}

static void add_thinned(struct pack *pack, uint64_t first, uint64_t last, struct profile *profile)
{
	struct text records = { 0 };

	profile_thin(profile, budget);
	profile_drop_unused_modules(profile);
	counters_keep_essentials(&profile->counters);
	add_warning(&profile->warnings, WARNING_PACKED, NULL);
	snapshot_format_records(&records, profile, ADDRESS_STEPS);
	pack_add(pack, first, last, records.bytes);
	text_deinit(&records);
}

/* It takes the place of the pack that it was resumed from. */
static bool put_in_place(struct packing *packing, const struct pack *pack, enum log_kind kind,
			 struct error *error)
{
	uint64_t first = pack->entries[0].first, last = pack->entries[pack->count - 1].last;
	struct log_file old = packing->open;

	packing->open = (struct log_file){ first, last, .kind = kind };
	if (!log_save_pack(pack, packing->folder, packing->open, error))
		return false;
	return old.kind == LOG_SINGLE || old.first != first ||
	       log_delete(packing->folder, old, error);
}

enum fate { IS_DAMAGED, IS_PACKED, IS_PACKED_AND_KEPT };

static enum fate pack_single(const struct packing *packing, struct pack *pack,
			     struct log_file single, struct error *error)
{
	struct profile profile = { 0 };
	enum fate fate = IS_DAMAGED;

	if (log_load_single(&profile, log_path(packing->folder, single).text, error)) {
		fate = judge_interval(packing->judge, &profile) ? IS_PACKED_AND_KEPT : IS_PACKED;
		classify(packing->judge->classifier, &profile, NULL, NULL);
		keep_only_charges(&profile);
		profile.facts.wants_chains = 0;
		add_thinned(pack, single.first, single.last, &profile);
	}
	profile_deinit(&profile);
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

	/* If the open pack is full or damaged, it is left as it is and a new one starts. */
	if (packing->open.kind != LOG_SINGLE &&
	    log_load_pack(&pack, packing->folder, packing->open, IGNORED) &&
	    is_full(packing, &pack))
		pack_deinit(&pack);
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

/* Lesser symptoms come and go with their cause. */
static bool adds_alarm(const struct alarms *own, const struct alarms *others)
{
	for (size_t i = 0; i < own->count; i++) {
		const struct alarm *other = alarms_find(others, &own->list[i]);

		if ((i == 0 || !equal(own->list[i].class, "symptom")) &&
		    (!other || alarm_is_far_worse(&own->list[i], other)))
			return true;
	}
	return false;
}

static uint64_t packet_rate(const struct profile *interval, const char *name, size_t column)
{
	const struct grid *interfaces = &interval->counters.grids[COUNTER_INTERFACES];
	size_t row = tally_find_string(&interfaces->labels, name);
	uint64_t packets = row == NOT_FOUND ? 0 : grid_value(interfaces, row, column);

	return scale(packets, 1000, interval->counters.duration_ms);
}

static bool adds_traffic(const struct profile *own, const struct profile *other, size_t column)
{
	const struct tally *names = &own->counters.grids[COUNTER_INTERFACES].labels;

	for (size_t row = 0; row < names->count; row++) {
		const char *name = tally_string(names, row);
		uint64_t rate = packet_rate(own, name, column);

		if (rate >= NOTABLE_PACKETS && is_way_in_or_out(name) &&
		    packet_rate(other, name, column) <= rate / STOPPED_PART)
			return true;
	}
	return false;
}

/* Whether a sum would hide none of its alarms, load or traffic. Both must be judged. */
static bool adds_nothing(const struct profile *own, const struct profile *other)
{
	return !adds_alarm(&own->alarms, &other->alarms) && !adds_traffic(own, other, RX_PACKETS) &&
	       !adds_traffic(own, other, TX_PACKETS) &&
	       busiest_cpu_load(&own->counters.grids[COUNTER_CPU_TIMES]).busy <
		       busiest_cpu_load(&other->counters.grids[COUNTER_CPU_TIMES]).busy +
			       LEAP_OF_LOAD;
}

/* Intervals that are being added up, and the coarse pack that has the steps before them. */
struct step {
	const struct packing *packing;
	struct pack pack;
	uint64_t first, last;
	struct profile whole, opening; /* the second is its first interval */
};

/* An interval whose snapshot is kept stays apart: readers take that only in the place of an entry
 * that is the interval alone. */
static bool continues(const struct step *step, const struct profile *next, uint64_t number)
{
	const struct profile *whole = &step->whole;

	return number == step->last + 1 && !log_has_single(step->packing->folder, step->last) &&
	       !log_has_single(step->packing->folder, number) && same_boot(whole, next) &&
	       whole->end.uptime_ms == next->start.uptime_ms &&
	       distance_between(whole->end.wall_ms, interval_start_ms(next)) < CLOCK_SLACK_MS &&
	       same_meaning(&whole->facts, &next->facts) &&
	       whole->facts.source == next->facts.source &&
	       whole->facts.period_ns == next->facts.period_ns &&
	       same_build(&whole->facts, &next->facts) && whole->total + next->total <= MAX_TICKS &&
	       adds_nothing(&step->opening, next) && adds_nothing(next, &step->opening);
}

static void end_step(struct step *step)
{
	profile_tidy(&step->whole);
	if (step->whole.facts.inputs > 0)
		add_thinned(&step->pack, step->first, step->last, &step->whole);
	profile_deinit(&step->whole);
}

static bool add_to_step(struct step *step, const struct pack_entry *entry, const char *path,
			struct error *error)
{
	struct judge judge = { .classifier = step->packing->judge->classifier };
	struct profile next = { 0 };
	bool ok = log_unpack(&next, entry, path, error), is_first;

	judge_interval(&judge, &next);
	tally_deinit(&judge.earlier);
	if (!continues(step, &next, entry->first))
		end_step(step);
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
static bool is_long_enough(struct step *step)
{
	uint64_t length = step->last - step->first + 1;

	profile_tidy(&step->whole);
	return length >= LONGEST_STEP ||
	       (length >= MOST_ENTRIES &&
		step->whole.spot_count * SPOT_BYTES <= length * step->packing->step_bytes);
}

/* All but its last `step_count` entries are copied as they are. */
static bool take_in(struct step *step, struct log_file file, size_t step_count, struct error *error)
{
	struct pack from = { .keeps_records = true };
	struct log_path path = log_path(step->packing->folder, file);
	bool ok = log_load_pack(&from, step->packing->folder, file, error);

	for (size_t i = 0; ok && i < from.count; i++) {
		const struct pack_entry *entry = &from.entries[i];

		if (from.count - i > step_count)
			pack_add(&step->pack, entry->first, entry->last, entry->records);
		else
			ok = add_to_step(step, entry, path.text, error);
	}
	pack_deinit(&from);
	return ok;
}

static void start_afresh(struct step *step)
{
	profile_deinit(&step->whole);
	profile_deinit(&step->opening);
	pack_deinit(&step->pack);
}

bool log_coarsen(struct packing *packing, const struct log_file *files, size_t fine_count,
		 struct error *error)
{
	const struct log_file *file = files, *damaged = NULL;
	struct step step = { .packing = packing };
	bool ok = true;

	/* The last step of the open pack goes on, unless the pack is damaged or is full. */
	if (packing->open.kind != LOG_SINGLE &&
	    (!take_in(&step, packing->open, 1, IGNORED) || is_full(packing, &step.pack) ||
	     (is_long_enough(&step) &&
	      step.opening.spot_count * SPOT_BYTES >= packing->most_bytes / 2)))
		start_afresh(&step);
	for (; ok && fine_count > 0 && !is_full(packing, &step.pack) && file->kind != LOG_COARSE;
	     file++) {
		if (file->kind == LOG_SINGLE)
			continue;
		fine_count--;
		if (is_long_enough(&step))
			end_step(&step);
		ok = take_in(&step, *file, SIZE_MAX, error);
	}
	end_step(&step);
	if (ok)
		ok = !step.pack.entries || put_in_place(packing, &step.pack, LOG_COARSE, error);
	else if (!is_passing(error))
		damaged = file - 1;
	for (; ok && files < file; files++)
		ok = files->kind != LOG_FINE || log_delete(packing->folder, *files, error);
	start_afresh(&step);
	/* A damaged one has nothing left to keep. Those before it are taken again next time. */
	return damaged ? log_delete(packing->folder, *damaged, error) : ok;
}
