#include "profile/bound.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static void join_label(struct profile *profile, struct spot *spot, enum label label)
{
	struct labels labels = *profile_labels(profile, spot);

	if (!labels.values[label])
		return;
	labels.values[label] = OTHER_LABEL;
	spot->labels = profile_add_labels(profile, &labels);
	add_warning(&profile->warnings, WARNING_LABELS_JOINED, label_name(label));
}

/* Adds to `kept` the names with most ticks. False if there are few enough to keep all. */
static bool choose_processes(struct tally *kept, const struct profile *profile)
{
	struct tally ticks = { 0 };
	bool too_many;

	for (size_t i = 0; i < profile->spot_count; i++) {
		const char *name =
			profile_labels(profile, &profile->spots[i])->values[LABEL_PROCESS];

		if (name && strcmp(name, OTHER_LABEL) != 0)
			tally_add_string(&ticks, name, profile->spots[i].count);
	}
	too_many = ticks.count > MOST_PROCESS_NAMES;
	/* This spoils the tally's index, which is not used again. */
	sort(ticks.entries, ticks.count, sizeof *ticks.entries, compare_tally_counts);
	for (size_t i = 0; too_many && i < MOST_PROCESS_NAMES; i++)
		tally_intern(kept, tally_string(&ticks, i));
	tally_deinit(&ticks);
	return too_many;
}

static bool bound_processes(struct profile *profile)
{
	struct tally kept = { 0 };

	if (profile->label_sets.values.count <= MOST_PROCESS_NAMES ||
	    !choose_processes(&kept, profile))
		return false;
	for (size_t i = 0; i < profile->spot_count; i++) {
		const char *name =
			profile_labels(profile, &profile->spots[i])->values[LABEL_PROCESS];

		if (name && tally_find_string(&kept, name) == NOT_FOUND)
			join_label(profile, &profile->spots[i], LABEL_PROCESS);
	}
	tally_deinit(&kept);
	profile_tidy(profile);
	return true;
}

static void give_up_offset(struct profile *profile, struct spot *spot)
{
	if (profile->drops_offsets)
		return;
	spot->offset = 0;
	spot->lost_offset = true;
	add_warning(&profile->warnings, WARNING_OFFSETS_LOST, NULL);
}

static void give_up_process(struct profile *profile, struct spot *spot)
{
	join_label(profile, spot, LABEL_PROCESS);
}

static void give_up_cpu(struct profile *profile, struct spot *spot)
{
	join_label(profile, spot, LABEL_CPU);
}

static bool has_too_many_spots(const struct profile *profile)
{
	return profile->label_sets.sets.count > 0 &&
	       profile->spot_count > MOST_LABELLED_SPOTS + 2 * profile->chains.count;
}

/* Takes ever larger counts, until the profile fits or none is left. */
static void coarsen(struct profile *profile, void (*give_up)(struct profile *, struct spot *))
{
	bool has_larger = true;

	for (uint64_t largest = 1; has_larger && has_too_many_spots(profile); largest *= 4) {
		has_larger = false;
		for (size_t i = 0; i < profile->spot_count; i++) {
			struct spot *spot = &profile->spots[i];

			if (spot->labels && spot->count <= largest)
				give_up(profile, spot);
			else if (spot->labels)
				has_larger = true;
		}
		profile_tidy(profile);
	}
}

static void drop_unused_labels(struct profile *profile)
{
	struct label_sets old = profile->label_sets;

	profile->label_sets = (struct label_sets){ .values = { 0 } };
	for (size_t i = 0; i < profile->spot_count; i++)
		profile->spots[i].labels =
			profile_add_labels(profile, label_sets_get(&old, profile->spots[i].labels));
	label_sets_deinit(&old);
	profile_tidy(profile);
}

void profile_bound(struct profile *profile)
{
	if (!bound_processes(profile) && !has_too_many_spots(profile))
		return;
	coarsen(profile, give_up_offset);
	coarsen(profile, give_up_process);
	coarsen(profile, give_up_cpu);
	drop_unused_labels(profile);
}
