#include "analysis/nameless.h"

#include "analysis/rank.h"
#include "base/parse.h"
#include "base/ratio.h"

enum { HOT_PLACES = 3, PARTS_LISTED = 4 };

struct hot_place {
	uint64_t offset, ticks;
};

/* `hottest` is in order, and those with no ticks are unused. */
static void offer(struct hot_place *hottest, struct hot_place place)
{
	for (size_t i = 0; i < HOT_PLACES; i++) {
		struct hot_place held = hottest[i];

		if (place.ticks > held.ticks) {
			hottest[i] = place;
			place = held;
		}
	}
}

/* Returns the address that the offsets count from. */
static uint64_t find_hot_places(struct hot_place *hottest, const struct profile *profile,
				const struct view *view, const struct function *function)
{
	const struct module_range *range = profile_find_module(profile, function->module);
	uint64_t start = range ? range->start : profile->facts.stext;
	struct hot_place place = { 0 };

	for (size_t i = 0; i < profile->spot_count; i++) {
		const struct spot *spot = &profile->spots[i];

		if (&profile->functions[spot->function] != function || spot->lost_offset ||
		    !view_shows(view, profile, spot))
			continue;
		if (spot->offset - start != place.offset) {
			offer(hottest, place);
			place = (struct hot_place){ .offset = spot->offset - start };
		}
		place.ticks += spot->count;
	}
	offer(hottest, place);
	return start;
}

char *hot_places_of(const struct profile *profile, const struct view *view,
		    const struct function *function, uint64_t base, bool for_people)
{
	struct text text = { 0 };
	struct hot_place hottest[HOT_PLACES] = { { 0 } };
	bool are_offsets;

	if (!function || profile->nameless_count == 0 || !equal(function->name, UNKNOWN_FUNCTION))
		return NULL;
	are_offsets = find_hot_places(hottest, profile, view, function) || profile->facts.step;
	for (size_t i = 0; i < HOT_PLACES && hottest[i].ticks; i++) {
		unsigned percent = percent_of(hottest[i].ticks, base);

		if (for_people && i == 0)
			text_printf(&text, "[%s]", function->module);
		if (!for_people)
			text_printf(&text, "%s0x%" PRIx64 ":%" PRIu64, i ? " " : "",
				    hottest[i].offset, hottest[i].ticks);
		else if (i == 0 || percent > 0)
			text_printf(&text, " %s0x%" PRIx64 " (%u%%)", are_offsets ? "+" : "",
				    hottest[i].offset, percent);
	}
	return text.bytes;
}

static void list_part(struct text *list, const struct profile *profile, const char *module,
		      size_t index)
{
	const struct module_range *range = profile_find_module(profile, module);

	if (index < PARTS_LISTED)
		text_printf(list, "%s%s%s", index ? ", " : "", module,
			    range && range->origin[0] ? " (stripped)" : "");
	else if (index == PARTS_LISTED)
		text_add(list, " and others");
}

void note_nameless_ticks(struct tally *notes, const struct profile *profile)
{
	struct text list = { 0 };
	struct ranking ranking;
	uint64_t ticks = 0;

	if (profile->nameless_count == 0)
		return;
	rank(&ranking, profile, &(struct view){ .by = BY_FUNCTION });
	for (size_t i = 0, listed = 0; i < ranking.count; i++) {
		const struct function *function = ranking.rows[i].function;
		bool is_unplaced = equal(function->module, UNKNOWN_MODULE);

		if (function->ticks == 0 || !equal(function->name, UNKNOWN_FUNCTION))
			continue;
		if (is_unplaced)
			tally_intern(
				notes,
				"The kernel hides where its modules are, so they cannot be told "
				"from the image. kticks.ko shows it; see kticks-kmod(4).");
		else if (!profile_find_nameless_part(profile, function->module))
			continue;
		list_part(&list, profile, is_unplaced ? KERNEL_MODULE : function->module, listed++);
		ticks += function->ticks;
	}
	if (ticks > 0)
		tally_printf(
			notes,
			"%s%% of the ticks have no function name, for want of the symbols of %s. A "
			"snapshot keeps their addresses: read it with -m and this build's vmlinux "
			"or System.map, unstripped .ko files or kernel-debug archive.",
			percent_digits(ticks, profile->total, 1).text, list.bytes);
	ranking_deinit(&ranking);
	text_deinit(&list);
}
