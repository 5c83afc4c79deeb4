/* kticks report, and kticks delta. */
#include "cli/load.h"
#include "commands/commands.h"
#include "pages/pages.h"

struct history {
	struct timeline timeline;
	const struct view *view;
};

static bool add_interval(void *context, struct profile *profile, const char *path,
			 struct error *error)
{
	struct history *history = context;

	(void)path;
	(void)error;
	timeline_add(&history->timeline, profile, history->view);
	return true;
}

static void add_gap(void *context, const char *problem)
{
	struct history *history = context;

	timeline_add_gap(&history->timeline, problem);
}

int command_report(struct run *run)
{
	bool shows_timeline = IS_FULL_BUILD && has_option(run, OPTION(TIMELINE)), ok;
	struct history history = { .view = &run->options.view };
	struct log_visitor observer = { .context = &history,
					.interval = add_interval,
					.gap = add_gap };
	struct loaded loaded = { .observer = shows_timeline || (IS_FULL_BUILD &&
								run->format->draws_timeline)
						     ? &observer
						     : NULL };
	struct document document;

	ok = load_operands(run, detail_to_show(run), &loaded);
	if (ok) {
		if (IS_FULL_BUILD)
			timeline_rescale(&history.timeline, loaded.profile.facts.period_ns);
		document_init(&document, run);
		document.timeline = history.timeline.count > 0 ? &history.timeline : NULL;
		if (shows_timeline)
			page_timeline(&document, &loaded.profile, &history.timeline);
		else
			page_ranking(&document, &loaded.profile, NULL);
		ok = emit(run, &document);
	}
	if (IS_FULL_BUILD)
		timeline_deinit(&history.timeline);
	loaded_deinit(&loaded);
	return finish(run, ok);
}
