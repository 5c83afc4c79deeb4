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

static bool check_comparable(struct run *run, const struct profile *a, const struct profile *b)
{
	if (!a->facts.source || !b->facts.source)
		return run->options.limit_count == 0 ||
		       fail(&run->error,
			    "%s: has only counters, so no share can be held against a limit; "
			    "'kticks check' on that machine says how to get ticks",
			    operand_of(run, a->facts.source ? 1 : 0));
	if (a->total == 0 || b->total == 0)
		return fail(&run->error, "%s: has no ticks to compare; measure for longer",
			    operand_of(run, a->total ? 1 : 0));
	return same_meaning(&a->facts, &b->facts) ||
	       fail(&run->error, "%s counts %s, but %s counts %s; compare profiles of one mode",
		    operand_of(run, 0), unit_of(a->facts.kernel.mode), operand_of(run, 1),
		    unit_of(b->facts.kernel.mode));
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

static bool show(struct run *run, const struct profile *a, const struct profile *b)
{
	struct comparison comparison = { 0 };
	struct document document = start_document(run);
	bool ok;

	if (a->facts.source && b->facts.source)
		compare_profiles(&comparison, a, b, &document.view);
	page_comparison(&document, a, b, &comparison);
	if (is_span_against_rest(run))
		tally_printf(&document.heading, "B is %s to %s, and A the rest of the log.",
			     local_time(b->start.wall_ms).text, local_time(b->end.wall_ms).text);
	ok = emit(run, &document);
	comparison_deinit(&comparison);
	/* More idle time is no regression. */
	compare_busy_parts(&comparison, a, b, &run->options.view);
	run->status = passes_limit(run, &comparison) ? EXIT_LIMIT : EXIT_DONE;
	comparison_deinit(&comparison);
	return ok;
}

bool command_compare(struct run *run)
{
	struct loaded sides[] = { { detail_to_show(run), .takes_rest = is_span_against_rest(run) },
				  { .detail = detail_to_show(run) } };
	const struct profile *a = &sides[0].profile, *b = &sides[1].profile;
	bool ok;

	if (run->word_count == 1 && !is_span_against_rest(run))
		return misuse(run, "compare needs A B, or one log with --since or --until");
	ok = check_limits(run) && check_span_options(run, run->words, run->word_count) &&
	     load_stored(run, NULL, operand_of(run, 0), &sides[0]) &&
	     load_stored(run, NULL, operand_of(run, 1), &sides[1]) && check_comparable(run, a, b) &&
	     show(run, a, b);
	loaded_deinit(&sides[0]);
	loaded_deinit(&sides[1]);
	return ok;
}
