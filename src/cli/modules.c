/* kticks modules. */
#include "cli/what.h"
#include "output/pages.h"
#include "profile/attribute.h"

/* Ranges need no ticks. Maps that were named are listed alone, since they may be any machine's. */
static bool list_without_ticks(struct run *run, struct subject *subject)
{
	struct search search = search_for(run, &(struct needs){ .all_symbols = true });
	bool named = has_option(run, OPTION(MAP));
	struct reading now = { .kind = READING_FILE, .path = "-" };
	bool ok = (named && !has_option(run, OPTION(ROOT))) ||
		  ((named || check_proc_is_mounted(run->root, &run->error)) &&
		   reading_describe_root(&now, READING_LIVE, run->root, &run->error));

	search.kernel_optional = true;
	ok = ok && symbols_search(&subject->symbols, &search, &now, NULL, &run->error);
	if (ok) {
		subject->profile.facts.kernel = now.kernel;
		profile_list_modules(&subject->profile, &subject->symbols);
	}
	reading_deinit(&now);
	return ok;
}

static bool has_no_ticks(struct run *run)
{
	if (run->word_count > 0 || run->options.child || has_histogram(run->root) ||
	    has_option(run, ~(OPTION(MAP) | OPTION(FORCE) | OPTION(ROOT) | OPTION(FORMAT) |
			      OPTION(OUTPUT) | OPTION(TOP) | OPTION(MODULE))))
		return false;
	return has_option(run, OPTION(MAP)) || !sampler_is_usable(run, &run->error);
}

int command_modules(struct run *run)
{
	const struct needs needs = { 0 };
	struct subject subject = { 0 };
	struct document document;
	bool ok = has_no_ticks(run) ? list_without_ticks(run, &subject)
				    : load_what(run, run->words, run->word_count, &needs, &subject);

	if (ok) {
		document_init(&document, run);
		page_modules(&document, &subject.profile);
		ok = emit(run, &document);
	}
	subject_deinit(&subject);
	return finish(run, ok);
}
