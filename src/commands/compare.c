/* kticks compare. */
#include "base/clock.h"
#include "base/files.h"
#include "base/parse.h"
#include "cli/load.h"
#include "commands/commands.h"
#include "pages/pages.h"
#include "profile/sum.h"

static bool check_limits(struct run *run)
{
	for (size_t i = 0; i < run->options.limit_count; i++)
		if (!equal(run->options.limits[i].metric, "share"))
			return misuse(run,
				      "compare has no metric '%s'; use --fail-above share=POINTS",
				      run->options.limits[i].metric);
	return true;
}

static const char *operand_of(const struct run *run, size_t side)
{
	return run->words[side % run->word_count];
}

static bool have_sources(const struct loaded *sides)
{
	return sides[0].profile.facts.source && sides[1].profile.facts.source;
}

static bool check_comparable(struct run *run, const struct loaded *sides)
{
	if (!have_sources(sides))
		return run->options.limit_count == 0 ||
		       fail(&run->error,
			    "%s: has only counters, so no share can be held against a limit; "
			    "'kticks check' on that machine says how to get ticks",
			    operand_of(run, sides[0].profile.facts.source ? 1 : 0));
	for (size_t side = 0; side < 2; side++)
		if (sides[side].profile.total == 0)
			return fail(&run->error, "%s: has no ticks to compare; measure for longer",
				    operand_of(run, side));
	return same_meaning(&sides[0].profile.facts, &sides[1].profile.facts) ||
	       fail(&run->error, "%s counts %s, but %s counts %s; compare profiles of one mode",
		    run->words[0], unit_of(sides[0].profile.facts.kernel.mode), operand_of(run, 1),
		    unit_of(sides[1].profile.facts.kernel.mode));
}

static bool passes_limit(const struct run *run, const struct comparison *comparison)
{
	for (size_t i = 0; i < comparison->count; i++) {
		const struct change *change = &comparison->changes[i];

		for (size_t j = 0;
		     j < run->options.limit_count &&
		     (change->significant || !comparison->knows_noise) && change->change > 0;
		     j++) {
			/* The change is in millionths, and the limit in thousandths of a point. */
			if ((uint64_t)change->change >
			    scale(run->options.limits[j].thousandths, 10, 1)) {
				say("%s rose by %s points, which is above the limit", change->label,
				    percent_digits((uint64_t)change->change, 1000000, 2).text);
				return true;
			}
		}
	}
	return false;
}

/* One log, named once or twice, stands for its span and the rest. */
static bool is_span_against_rest(const struct run *run)
{
	return has_option(run, OPTION(SINCE) | OPTION(UNTIL)) &&
	       (run->word_count == 1 || is_same_folder(run->words[0], run->words[1]));
}

static bool check_operands(struct run *run)
{
	return run->word_count == 2 || is_span_against_rest(run) ||
	       misuse(run, "compare needs A B, or one log with --since or --until");
}

bool command_compare(struct run *run)
{
	struct loaded sides[2] = { 0 };
	struct comparison comparison = { 0 };
	struct document document;
	bool ok = check_operands(run) && check_limits(run) && check_span_options(run);

	for (size_t side = 0; ok && side < 2; side++) {
		struct what what = what_of_operand(operand_of(run, side));

		what.takes_rest = side == 0 && is_span_against_rest(run);
		ok = load_what(run, &what, detail_to_show(run), &sides[side]);
	}
	ok = ok && check_comparable(run, sides);
	if (ok) {
		document_init(&document, run);
		if (have_sources(sides))
			compare_profiles(&comparison, &sides[0].profile, &sides[1].profile,
					 &document.view);
		page_comparison(&document, &sides[0].profile, &sides[1].profile, &comparison);
		if (is_span_against_rest(run))
			tally_printf(&document.heading, "B is %s to %s, and A the rest of the log.",
				     local_time(sides[1].profile.start.wall_ms).text,
				     local_time(sides[1].profile.end.wall_ms).text);
		ok = emit(run, &document);
		/* More idle time is no regression. */
		comparison_deinit(&comparison);
		compare_busy_parts(&comparison, &sides[0].profile, &sides[1].profile,
				   &run->options.view);
		run->status = passes_limit(run, &comparison) ? EXIT_LIMIT : EXIT_DONE;
	}
	comparison_deinit(&comparison);
	loaded_deinit(&sides[0]);
	loaded_deinit(&sides[1]);
	return ok;
}
