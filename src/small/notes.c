/* In the place of analysis/notes.c: each reason to doubt a table, without its cause or its cure. */
#include "analysis/notes.h"
#include "analysis/missing_time.h"
#include "analysis/roles.h"
#include "base/parse.h"

static void note_share(struct tally *notes, uint64_t part, uint64_t whole, const char *what)
{
	if (percent_of(part, whole) > 0)
		tally_printf(notes, "%u%% of the %s.", percent_of(part, whole), what);
}

void add_notes(struct tally *notes, const struct profile *profile, const struct view *view)
{
	uint64_t outside = 0, nameless = 0, shared = 0;

	for (size_t i = 0; i < profile->function_count; i++) {
		const struct function *function = &profile->functions[i];

		outside += function_is_outside(function) ? function->ticks : 0;
		nameless += equal(function->name, UNKNOWN_FUNCTION) ? function->ticks : 0;
		shared += function_is_idle(function) ? 0 : function->shared;
	}
	if (profile->total < FEW_TICKS)
		tally_intern(notes, "There are too few ticks to trust the order.");
	warnings_put_in_words(notes, &profile->warnings, "");
	note_missing_time(notes, profile);
	if (view_needs(view) && !source_can(profile->facts.source, view_needs(view)))
		tally_intern(notes, "This source does not record what was asked for.");
	if (profile->facts.outside_ticks == OUTSIDE_DROPPED)
		tally_intern(notes, "This kernel drops the ticks in modules.");
	note_share(notes, outside, profile->total, "ticks fell outside the kernel image");
	note_share(notes, nameless, profile->total, "ticks have no function name");
	note_share(notes, shared, busy_ticks(profile), "busy ticks may be a neighbour's");
	if (notes->count > 0)
		tally_intern(notes, "A full build says more about a snapshot.");
}
