/* The notes about a view. */
#include <stdlib.h>

#include "analysis/notes.h"
#include "analysis/roles.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "base/suggest.h"
#include "sources/sources.h"
#include "symbols/naming.h"

enum { MANY_NAMELESS_PERCENT = 5, LABELS_LISTED = 4 };

/* The ticks that lack some labels. */
struct gaps {
	uint64_t unlabelled;      /* every source that has labels has the CPU */
	uint64_t without_process; /* of the rest */
	uint64_t busy_without_context;
};

static struct gaps find_gaps(const struct profile *profile)
{
	struct gaps gaps = { 0 };

	for (size_t i = 0; i < profile->spot_count; i++) {
		const struct spot *spot = &profile->spots[i];
		const char *const *labels = profile_labels(profile, spot)->values;

		if (!labels[LABEL_CPU])
			gaps.unlabelled += spot->count;
		else if (!labels[LABEL_PROCESS])
			gaps.without_process += spot->count;
		if (!labels[LABEL_CONTEXT] &&
		    !function_is_idle(&profile->functions[spot->function]))
			gaps.busy_without_context += spot->count;
	}
	return gaps;
}

static void note_context(struct tally *notes, const struct profile *profile, enum dimension_id id,
			 const struct gaps *gaps)
{
	unsigned percent = percent_of(gaps->busy_without_context, busy_ticks(profile));

	if (percent > 0)
		tally_printf(
			notes, "The context of %u%% of the busy ticks is not known%s.%s", percent,
			id == BY_PROCESS ? ", so softirq work there counts for the process that it "
					   "interrupted (swapper is the idle task)"
					 : "",
			source_can(profile->facts.source, NEEDS_MODULE)
				? ""
				: " It takes call chains: record with --callers, on a kernel that "
				  "can unwind its stack.");
}

static void note_missing_labels(struct tally *notes, const struct profile *profile,
				enum dimension_id id)
{
	const struct dimension *dimension = &dimensions[id];
	const char *giver = first_source_that_can(GIVES_LABEL(dimension->label))->name;
	const struct source *source = profile->facts.source;
	struct gaps gaps = find_gaps(profile);
	bool is_inferred = dimension->label == LABEL_CONTEXT;

	if (source && source != &mixed_source &&
	    !source_can(source, GIVES_LABEL(dimension->label))) {
		tally_printf(notes, "%s does not record the %s; --source %s does.", source->title,
			     dimension->name, giver);
		return;
	}
	if (source_can(source, IS_LISTING))
		return;
	if (gaps.unlabelled > 0 && !is_inferred)
		tally_printf(notes,
			     "%s%% of the ticks were recorded without their %s, by /proc/profile "
			     "or by kticks 0.1.0; --source %s records it.",
			     percent_digits(gaps.unlabelled, profile->total, 1).text,
			     dimension->name, giver);
	if (id == BY_PROCESS &&
	    percent_of(gaps.without_process, profile->total) >= MANY_NAMELESS_PERCENT)
		tally_printf(notes,
			     "%u%% of the ticks are from processes that had ended, or that are "
			     "outside this container.",
			     percent_of(gaps.without_process, profile->total));
	if (dimension->needs_context && (is_inferred || gaps.unlabelled < profile->total))
		note_context(notes, profile, id, &gaps);
}

/* A module may be loaded and have no ticks, which is no slip of the user's. */
static bool note_quiet_module(struct tally *notes, const struct profile *profile,
			      struct suggestions *near)
{
	for (size_t i = 0; i < profile->module_count; i++) {
		if (same_module_name(near->typed, profile->modules[i].name)) {
			tally_printf(notes,
				     sees_into_modules(&profile->facts)
					     ? "Module %s has no ticks here."
					     : "/proc/profile cannot see inside %s.",
				     near->typed);
			return true;
		}
		suggestions_offer(near, profile->modules[i].name);
	}
	return false;
}

static void add_alternatives(struct text *note, const struct ranking *ranking,
			     struct suggestions *near)
{
	size_t listed = 0;
	char *phrase;

	/* No suggestions for a number: each CPU's is one typing slip from every other's. */
	for (size_t i = 0; i < ranking->count && !is_digit(near->typed[0]); i++)
		suggestions_offer(near, ranking->rows[i].label);
	phrase = suggestions_phrase(near, "");
	text_add(note, phrase);
	for (size_t i = 0; !*phrase && i < ranking->count && listed < LABELS_LISTED; i++)
		if (!equal(ranking->rows[i].label, UNKNOWN_LABEL))
			text_printf(note, "%s%s", listed++ ? ", " : "; most ticks are in ",
				    ranking->rows[i].label);
	text_add(note, *phrase ? "" : ".");
	free(phrase);
}

/* Says so, and returns false, if the filter alone matches no tick. */
static bool check_filter(struct tally *notes, const struct profile *profile, enum dimension_id id,
			 const char *wanted)
{
	struct suggestions near = { .typed = wanted };
	struct text note = { 0 };
	struct ranking ranking;
	bool found = false;

	rank(&ranking, profile, &(struct view){ .by = id });
	for (size_t i = 0; i < ranking.count && !found; i++)
		found = dimensions[id].matches(wanted, ranking.rows[i].label);
	if (!found && !(id == BY_MODULE && note_quiet_module(notes, profile, &near))) {
		if (id == BY_MODULE && !equal(wanted, KERNEL_MODULE))
			text_printf(&note, "No module is called %s", wanted);
		else
			text_printf(&note, "No ticks match --%s %s", dimensions[id].name, wanted);
		add_alternatives(&note, &ranking, &near);
		tally_intern(notes, note.bytes);
	}
	text_deinit(&note);
	ranking_deinit(&ranking);
	return found;
}

void add_view_notes(struct tally *notes, const struct profile *profile, const struct view *view)
{
	bool each_matches = true;

	for (enum dimension_id id = 0; id < DIMENSION_COUNT; id++) {
		if (view->filters[id])
			each_matches &= check_filter(notes, profile, id, view->filters[id]);
		if (view_uses(view, id) && dimensions[id].of_labels)
			note_missing_labels(notes, profile, id);
	}
	if (each_matches && profile->total > 0 && view_ticks(view, profile) == 0)
		tally_intern(notes, view_base(view, profile) == 0
					    ? "Every tick is idle, so --busy leaves none."
					    : "No ticks match all of the filters at once.");
}
