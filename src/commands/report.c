/* kticks report, and kticks delta. */
#include "cli/what.h"
#include "commands/commands.h"
#include "pages/pages.h"

int command_report(struct run *run)
{
	bool shows_timeline = has_option(run, OPTION(TIMELINE)), ok;
	struct needs needs = needs_of_output(run);
	struct subject subject = { 0 };
	struct document document;

	needs.timeline = shows_timeline || run->format == &formats[FORMAT_HTML];
	ok = load_what(run, run->words, run->word_count, &needs, &subject);
	if (ok) {
		document_init(&document, run);
		document.timeline = subject.timeline.count > 0 ? &subject.timeline : NULL;
		if (shows_timeline)
			page_timeline(&document, &subject.profile, &subject.timeline);
		else
			page_ranking(&document, &subject.profile, NULL);
		ok = emit(run, &document);
	}
	subject_deinit(&subject);
	return finish(run, ok);
}
