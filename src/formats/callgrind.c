/* For KCachegrind and callgrind_annotate. A module stands in for the object and the file. */
#include <stdlib.h>

#include "analysis/rank.h"
#include "base/escape.h"
#include "formats/formats.h"
#include "formats/stacks.h"

/* A name that starts with '(' would be read as a reference to an earlier one. */
static void add_line(struct text *out, const char *lead, const char *key, const char *name)
{
	text_printf(out, "%s%s=", lead, key);
	text_escape(out, name, name[0] == '(' ? "\\ (" : "\\ ");
	text_add_char(out, '\n');
}

static void add_function(struct text *out, const struct function *function, bool is_callee)
{
	const char *lead = is_callee ? "c" : "";

	add_line(out, lead, "ob", module_label(function));
	add_line(out, lead, is_callee ? "fi" : "fl", module_label(function));
	add_line(out, lead, "fn", function->name);
}

/* Keys are a caller and a callee. A sample counts once for each, however deep it recurses. */
static void count_calls(struct tally *calls, const struct profile *profile, const struct spot *spot)
{
	const uint32_t *callers;
	size_t depth = profile_callers(profile, spot, &callers);

	for (size_t i = 0; i < depth; i++) {
		uint32_t pair[] = { callers[i], i ? callers[i - 1] : spot->function };
		bool repeated = false;

		for (size_t j = 0; j < i; j++)
			repeated |= callers[j] == pair[0] &&
				    (j ? callers[j - 1] : spot->function) == pair[1];
		if (!repeated)
			tally_add(calls, pair, sizeof pair, spot->count);
	}
}

void write_callgrind(struct text *out, const struct document *document)
{
	const struct profile *profile = document->profile;
	struct view view = view_by(&document->view, BY_FUNCTION);
	bool *chosen = choose_spots(profile, &view);
	struct tally calls = { 0 };
	struct ranking ranking;

	rank(&ranking, profile, &view);
	text_add(out, "# callgrind format\nversion: 1\ncreator: kticks\ncmd: ");
	text_escape_name(out, document->summary);
	text_printf(out,
		    "\npositions: line\nevent: Ticks : %s\nevents: Ticks\nsummary: %" PRIu64 "\n\n",
		    meaning_of_counts(&profile->facts), ranking.ticks);
	for (size_t i = 0;
	     i < document_limit(document, ranking.count, ALL_ROWS) && ranking.rows[i].ticks > 0;
	     i++) {
		add_function(out, ranking.rows[i].function, false);
		text_printf(out, "0 %" PRIu64 "\n", ranking.rows[i].ticks);
	}
	for (size_t i = 0; i < profile->spot_count; i++)
		if (chosen[i])
			count_calls(&calls, profile, &profile->spots[i]);
	for (size_t i = 0; i < calls.count; i++) {
		const uint32_t *pair = calls.entries[i].key;

		add_function(out, &profile->functions[pair[0]], false);
		add_function(out, &profile->functions[pair[1]], true);
		text_printf(out, "calls=%" PRIu64 " 0\n0 %" PRIu64 "\n", calls.entries[i].count,
			    calls.entries[i].count);
	}
	free(chosen);
	tally_deinit(&calls);
	ranking_deinit(&ranking);
}
