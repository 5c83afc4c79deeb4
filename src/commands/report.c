/* kticks report, and kticks delta. */
#include "cli/what.h"
#include "commands/commands.h"
#include "pages/pages.h"

int command_report(struct run *run)
{
	bool shows_timeline = has_option(run, OPTION(TIMELINE)), ok;
	struct needs needs = needs_of_output(run);
	struct loaded loaded = { 0 };
	struct document document;

	needs.timeline = shows_timeline || run->format->draws_timeline;
	ok = load_what(run, run->words, run->word_count, &needs, &loaded);
	if (ok) {
		document_init(&document, run);
		document.timeline = loaded.timeline.count > 0 ? &loaded.timeline : NULL;
		if (shows_timeline)
			page_timeline(&document, &loaded.profile, &loaded.timeline);
		else
			page_ranking(&document, &loaded.profile, NULL);
		ok = emit(run, &document);
	}
	loaded_deinit(&loaded);
	return finish(run, ok);
}
