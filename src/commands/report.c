/* kticks report, and kticks delta. */
#include "cli/load.h"
#include "commands/commands.h"
#include "pages/pages.h"

bool command_report(struct run *run)
{
	bool shows_timeline = has_option(run, OPTION(TIMELINE)), ok;
	struct timeline timeline = { 0 };
	struct loaded loaded = { 0 };
	struct incidents incidents = { 0 };
	struct document document;

	if (shows_timeline || (run->format->medium == FOR_PAGE))
		loaded.timeline = &timeline;
	ok = load_operands(run, detail_to_show(run), &loaded);
	if (ok) {
		document_init(&document, run);
		document.timeline = timeline.count > 0 ? &timeline : NULL;
		if (document.timeline && document_is_for_page(&document)) {
			find_incidents(&incidents, &timeline, run->words[0]);
			document.incidents = &incidents;
		}
		if (shows_timeline)
			page_timeline(&document, &loaded.profile);
		else
			page_ranking(&document, &loaded.profile);
		ok = emit(run, &document);
	}
	incidents_deinit(&incidents);
	timeline_deinit(&timeline);
	loaded_deinit(&loaded);
	return ok;
}
