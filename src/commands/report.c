/* kticks report, and kticks delta. */
#include "cli/load.h"
#include "commands/commands.h"
#include "pages/pages.h"

static bool show(struct run *run, const struct profile *profile, struct timeline *timeline)
{
	struct document document = start_document(run);
	struct incidents incidents = { 0 };
	bool ok;

	document.timeline = timeline->count > 0 ? timeline : NULL;
	if (document.timeline && document_is_for_page(&document)) {
		find_incidents(&incidents, timeline, run->words[0]);
		document.incidents = &incidents;
	}
	if (has_option(run, OPTION(TIMELINE)))
		page_timeline(&document, profile, timeline);
	else
		page_ranking(&document, profile);
	ok = emit(run, &document);
	incidents_deinit(&incidents);
	return ok;
}

bool command_report(struct run *run)
{
	bool needs_timeline = has_option(run, OPTION(TIMELINE)) || run->format->medium == FOR_PAGE;
	struct timeline timeline = { 0 };
	struct loaded loaded = { detail_to_show(run),
				 .timeline = needs_timeline ? &timeline : NULL };
	bool ok = load_operands(run, &loaded) && show(run, &loaded.profile, &timeline);

	timeline_deinit(&timeline);
	loaded_deinit(&loaded);
	return ok;
}
