/* kticks modules. */
#include "cli/load.h"
#include "cli/machine.h"
#include "commands/commands.h"
#include "pages/pages.h"
#include "profile/assemble.h"
#include "sources/histogram.h"
#include "sources/sources.h"

static bool list_ranges(struct run *run, struct reading *reading, struct loaded *loaded)
{
	struct search search = search_for(run, DETAIL_SYMBOLS);

	search.kernel_optional = true;
	symbols_deinit(&loaded->symbols);
	return profile_resolve(&loaded->profile, &loaded->symbols, &search, reading, NULL,
			       &run->error);
}

/* Maps that were named may be any machine's, so this one is asked only if they need placing. */
static bool list_without_ticks(struct run *run, struct loaded *loaded)
{
	struct reading now = { .kind = READING_FILE, .path = "-" };
	bool named = has_option(run, OPTION(MAP)), ok;

	if (named && !has_option(run, OPTION(ROOT)) && list_ranges(run, &now, loaded))
		return true;
	ok = (named || check_proc_is_mounted(run->root, &run->error)) &&
	     reading_describe_live(&now, run->root, SCOPE_BASIC, &run->error) &&
	     list_ranges(run, &now, loaded);
	reading_deinit(&now);
	return ok;
}

static bool has_no_ticks(struct run *run)
{
	if (run->word_count > 0 || run->options.child || has_histogram(run->root) ||
	    has_option(run, ~(OPTION(MAP) | OPTION(FORCE) | OPTION(ROOT) | OPTION(FORMAT) |
			      OPTION(OUTPUT) | OPTION(TOP) | FILTER(BY_MODULE))))
		return false;
	return has_option(run, OPTION(MAP)) || !choose_source(run->root, 0, 0, &run->error);
}

bool command_modules(struct run *run)
{
	struct loaded loaded = { .detail = detail_to_show(run) };
	bool ok =
		has_no_ticks(run) ? list_without_ticks(run, &loaded) : load_operands(run, &loaded);

	if (ok) {
		struct document document = start_document(run);

		page_modules(&document, &loaded.profile);
		ok = emit(run, &document);
	}
	loaded_deinit(&loaded);
	return ok;
}
