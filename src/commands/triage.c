/* kticks triage. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "cli/display.h"
#include "cli/load.h"
#include "cli/terminal.h"
#include "commands/commands.h"
#include "pages/pages.h"
#include "triage/metrics.h"

static bool check_usage(struct run *run)
{
	for (size_t i = 0; i < run->options.limit_count; i++) {
		if (!is_metric(run->options.limits[i].metric)) {
			char *known = list_metrics();

			(void)misuse(run, "triage has no metric '%s'; use %s",
				     run->options.limits[i].metric, known);
			free(known);
			return false;
		}
	}
	if (has_option(run, OPTION(INTERVAL) | OPTION(COUNT)) &&
	    (run->word_count > 0 || run->options.child ||
	     has_option(run, OPTION(DURATION) | OPTION(SINCE) | OPTION(UNTIL) | OPTION(TIMELINE))))
		return misuse(run, "-i and -c repeat on the running kernel, and cannot be mixed "
				   "with another WHAT");
	return true;
}

/* A limit that cannot be measured is a failure: a script must not take it for "all is well". */
static bool check_limits(struct run *run, const struct traffic *traffic)
{
	for (size_t i = 0; i < run->options.limit_count; i++) {
		const struct limit *limit = &run->options.limits[i];
		uint64_t value;

		if (!measure_metric(traffic, limit->metric, &value))
			return fail(
				&run->error, "the counter files do not give '%s'; %s",
				limit->metric,
				strchr(limit->metric, ':')
					? "names are those in /proc/interrupts and /proc/net/dev"
				: equal(limit->metric, "stall")
					? "it takes a live window, or a snapshot or log of one"
					: "its file is missing, or shows no time passing");
		if (value > limit->thousandths) {
			terminal_leave();
			say("%s is %s, which is above the limit", limit->metric,
			    fixed_point(scale(value, 1, 100), 1).text);
			run->status = EXIT_LIMIT;
		}
	}
	return true;
}

static void fill_page(struct document *document, const struct run *run,
		      const struct profile *profile, const struct findings *findings)
{
	if (document->timeline && has_option(run, OPTION(TIMELINE)))
		page_timeline(document, profile, document->timeline);
	else
		page_triage(document, profile, findings);
	if (has_option(run, OPTION(NET_PROFILE)) &&
	    findings->traffic.net_profile->labels.count == 0)
		tally_intern(&document->notes, "There is no /proc/net/profile; it needs "
					       "CONFIG_NET_PROFILE in Linux 2.2 or 2.4.");
}

/* `timeline` is NULL but for a log. */
static bool triage(struct run *run, const struct profile *profile, struct timeline *timeline,
		   bool is_periodic)
{
	struct incidents incidents = { 0 };
	struct findings findings;
	struct document document = start_document(run);
	bool ok;

	diagnose(&findings, profile);
	document.is_periodic = is_periodic;
	document.timeline = timeline;
	if (timeline) {
		find_incidents(&incidents, timeline, run->words[0]);
		document.incidents = &incidents;
		document.is_span = has_option(run, OPTION(SINCE) | OPTION(UNTIL));
	}
	fill_page(&document, run, profile, &findings);
	ok = emit(run, &document);
	/* The status matters with no reader too. What Ctrl-C leaves of an interval is too short to
	 * judge. */
	if ((ok || run->error.number == EPIPE) && !(is_periodic && stop_signal()))
		ok = check_limits(run, &findings.traffic) && ok;
	incidents_deinit(&incidents);
	findings_deinit(&findings);
	return ok;
}

static enum verdict verdict_after(const struct run *run, bool ok)
{
	if (!ok)
		return GIVE_UP;
	return run->status == EXIT_LIMIT ? ALL_DONE : GO_ON;
}

static enum verdict triage_interval(struct run *run, void *context, struct profile *profile)
{
	(void)context;
	return verdict_after(run, triage(run, profile, NULL, true));
}

static size_t compose(struct display *display, struct document *document)
{
	fill_page(document, display->run, &display->shown, &display->findings);
	return document->heading.count;
}

static enum verdict judge(struct run *run, const struct findings *findings)
{
	return verdict_after(run, check_limits(run, &findings->traffic));
}

static bool triage_series(struct run *run)
{
	struct series series = { .take = triage_interval };
	struct display display = { run, .hint = "p pauses, d sets the interval, s saves",
				   .help = "", .compose = compose, .judge = judge };

	return suits_display(run) ? display_series(&display)
				  : measure_series(run, DETAIL_SUBSYSTEMS, &series);
}

bool command_triage(struct run *run)
{
	struct timeline timeline = { 0 };
	struct loaded loaded = { DETAIL_SUBSYSTEMS, .timeline = &timeline };
	bool ok;

	if (!check_usage(run))
		return false;
	if (has_option(run, OPTION(INTERVAL) | OPTION(COUNT)))
		return triage_series(run);
	ok = load_operands(run, &loaded) &&
	     triage(run, &loaded.profile, timeline.count ? &timeline : NULL, false);
	timeline_deinit(&timeline);
	loaded_deinit(&loaded);
	return ok;
}
