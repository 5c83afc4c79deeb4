#include "pages/ranking.h"

#include <stdlib.h>

#include "analysis/nameless.h"
#include "analysis/notes.h"
#include "base/parse.h"
#include "pages/callers.h"
#include "pages/heading.h"
#include "pages/pages.h"

enum {
	WITH_CALLS = 1,
	WITHOUT_TOTALS = 2,
	WITH_CHANGES = 4,
	WITH_PLACES = 8,
	WITH_SUBSYSTEMS = 16,
	WITH_TOTALS = 32
};

struct cells {
	struct value ticks, percent, running, address, size, shared;
	struct value function, module, subsystem, title;
	struct value total, total_percent, softirq, syscall, caller;
	struct value change, bar, places;
};

#define AT(member) offsetof(struct cells, member)

static const struct column columns[] = {
	{ "ticks", "TICKS", UNIT_COUNT, .offset = AT(ticks), .width = LEADING_WIDTH,
	  .words = "Ticks" },
	{ "percent", "%", UNIT_PERCENT, .offset = AT(percent), .words = "Share" },
	{ NULL, "CUM%", UNIT_PERCENT, .offset = AT(running), .conditions = WITHOUT_TOTALS },
	{ "function", NULL, UNIT_TEXT, .offset = AT(function) },
	{ "module", NULL, UNIT_TEXT, .offset = AT(module) },
	{ "address", NULL, UNIT_ADDRESS, .offset = AT(address) },
	{ "size", NULL, UNIT_BYTES, .offset = AT(size) },
	{ "shared", NULL, UNIT_COUNT, .offset = AT(shared) },
	{ "subsystem", NULL, UNIT_TEXT, .offset = AT(subsystem), .conditions = WITH_SUBSYSTEMS,
	  .words = "Subsystem", .lateness = 1 },
	{ "total", NULL, UNIT_COUNT, .offset = AT(total), .conditions = WITH_TOTALS },
	{ NULL, "TOTAL%", UNIT_PERCENT, .offset = AT(total_percent), .conditions = WITH_TOTALS,
	  .words = "Share with what it calls" },
	{ "softirq", NULL, UNIT_COUNT, .offset = AT(softirq), .conditions = WITH_CALLS },
	{ "syscall", NULL, UNIT_COUNT, .offset = AT(syscall), .conditions = WITH_CALLS },
	{ "caller", NULL, UNIT_TEXT, .offset = AT(caller), .conditions = WITH_CALLS,
	  .words = "Main caller" },
	{ "offsets", NULL, UNIT_TEXT, .offset = AT(places), .conditions = WITH_PLACES,
	  .words = "Hottest places" },
	{ NULL, "CHANGE", UNIT_DIFFERENCE, .offset = AT(change), .conditions = WITH_CHANGES },
	{ NULL, "FUNCTION", UNIT_TEXT, .offset = AT(title), .words = "Function", .lateness = -1 },
	{ NULL, "BAR", UNIT_BAR, .offset = AT(bar) },
	{ 0 },
};

static const struct column entry_columns[] = {
	{ "context", NULL, UNIT_TEXT, .offset = AT(title), .words = "Entered by" },
	{ "ticks", NULL, UNIT_COUNT, .offset = AT(ticks), .words = "Ticks" },
	{ "percent", NULL, UNIT_PERCENT, .offset = AT(percent), .words = "Share" },
	{ 0 },
};

struct page {
	const struct profile *profile;
	const struct view *view;
	struct ranking ranking;
	const struct call_analysis *calls; /* may be NULL */
	const struct profile *previous;    /* may be NULL */
	bool has_totals;
};

static void fill_function(struct cells *cells, const struct page *page,
			  const struct function *function)
{
	const struct profile *profile = page->profile;
	const struct inclusive *inclusive;

	cells->function = text_value(function->name);
	cells->module = text_value(function->module);
	cells->subsystem = text_value(function->subsystem);
	cells->address =
		address_if(function->size > 0, function->address, profile->facts.address_digits);
	cells->size = number_if(function->size > 0, function->size);
	if (!page->calls)
		return;
	inclusive = &page->calls->functions[function - profile->functions];
	cells->softirq = number_value(inclusive->by_entry[ENTRY_SOFTIRQ]);
	cells->syscall = number_value(inclusive->by_entry[ENTRY_SYSCALL]);
	if (inclusive->main_caller_ticks)
		cells->caller = text_value(profile->functions[inclusive->main_caller].name);
}

/* As many as it would have had in an interval of this one's length. */
static uint64_t earlier_ticks(const struct page *page, const struct ranking *earlier,
			      const struct row *row)
{
	for (size_t i = 0; i < earlier->count; i++) {
		const struct row *other = &earlier->rows[i];

		if (row->function ? compare_functions(row->function, other->function) == 0
				  : equal(row->label, other->label))
			return scale(other->ticks, page->profile->facts.duration_ms,
				     page->previous->facts.duration_ms);
	}
	return 0;
}

/* Returns the ticks of the rows before `end`. */
static uint64_t add_rows(struct table *table, const struct page *page, size_t first, size_t end)
{
	const struct ranking *ranking = &page->ranking;
	struct ranking earlier = { 0 };
	uint64_t running = 0, most = 0;

	if (page->previous)
		rank(&earlier, page->previous, page->view);
	for (size_t i = 0; i < end; i++) {
		most = max_u64(most, ranking->rows[i].ticks);
		running += i < first ? ranking->rows[i].ticks : 0;
	}
	for (size_t i = first; i < end; i++) {
		const struct row *row = &ranking->rows[i];
		char *title = row_title(row);
		char *places = hot_places_of(page->profile, page->view, row->function,
					     ranking->base, table->medium != FOR_DATA);
		struct cells cells = {
			.ticks = number_value(row->ticks),
			.percent = share_value(row->ticks, ranking->base),
			.running = share_value(running += row->ticks, ranking->base),
			.shared = number_value(row->shared),
			.total = number_value(row->total),
			.total_percent = share_value(row->total, ranking->base),
			.module = text_value(page->view->by == BY_MODULE ? title : NULL),
			.subsystem = text_value(page->view->by == BY_SUBSYSTEM ? title : NULL),
			.title = text_value(title),
			.change = signed_value((int64_t)row->ticks -
					       (int64_t)earlier_ticks(page, &earlier, row)),
			.bar = share_value(row->ticks, most),
		};

		if (row->function)
			fill_function(&cells, page, row->function);
		cells.places = text_value(places);
		if (table->medium == FOR_SCREEN && places)
			cells.title = cells.places;
		table_add_row(table, &cells);
		free(places);
		free(title);
	}
	ranking_deinit(&earlier);
	return running;
}

static void add_rest(struct table *table, const struct ranking *ranking, size_t count,
		     uint64_t ticks)
{
	char *title = format_string("[%zu more]", count);

	table_add_row(table, &(struct cells){ .ticks = number_value(ticks),
					      .percent = share_value(ticks, ranking->base),
					      .running = share_value(ranking->ticks, ranking->base),
					      .title = text_value(title) });
	free(title);
}

/* A series keeps its columns, and only the image lacks names for good. */
static unsigned conditions_of(const struct document *document, const struct page *page)
{
	bool lacks_names = document->is_periodic ? profile_find_nameless_part(page->profile,
									      KERNEL_MODULE) != NULL
						 : page->profile->nameless_count > 0;
	bool lacks_subsystems = document_is_for_page(document) && page->view->by != BY_FUNCTION;

	return (page->calls ? WITH_CALLS : 0U) | (page->has_totals ? WITH_TOTALS : WITHOUT_TOTALS) |
	       (lacks_subsystems ? 0U : WITH_SUBSYSTEMS) | (page->previous ? WITH_CHANGES : 0U) |
	       (lacks_names && page->view->by == BY_FUNCTION ? WITH_PLACES : 0U);
}

static void word_counts(struct table *table, const struct page *page)
{
	name_column(table, AT(ticks), unit_of(page->profile->facts.kernel.mode));
	name_share(table, AT(percent), page->profile, page->view);
}

static void fit_for_page(struct document *document, struct table *table, const struct page *page)
{
	document->ranking = table;
	table->name = "ranking";
	table->title = "Ranked table";
	table->sums[0] = (struct summed){ AT(ticks), page->ranking.base,
					  unit_of(page->profile->facts.kernel.mode) };
	word_counts(table, page);
	name_column(table, AT(title), dimensions[page->view->by].name);
}

static struct table *start_table(struct document *document, const struct page *page)
{
	struct table *table =
		document_start_table(document, "rows", columns, conditions_of(document, page));

	document->shows_addresses |= page->profile->nameless_count > 0;
	document_add_label_column(document, table, AT(title));
	table_set_heading(table, AT(ticks), count_heading(page->profile->facts.kernel.mode));
	if (page->has_totals)
		table_set_heading(table, AT(percent), "SELF%");
	table_set_heading(table, AT(title), dimensions[page->view->by].heading);
	if (document_is_for_page(document))
		fit_for_page(document, table, page);
	return table;
}

static void add_ranking(struct document *document, const struct page *page)
{
	const struct ranking *ranking = &page->ranking;
	size_t shown = document_limit(document, ranking->count, DEFAULT_SCREEN_ROWS);
	struct table *table = start_table(document, page);
	uint64_t rest = ranking->ticks - add_rows(table, page, 0, shown);

	table->ends_with_rest = shown < ranking->count && table->medium != FOR_DATA;
	if (table->ends_with_rest)
		add_rest(table, ranking, ranking->count - shown, rest);
	screen_blank_line(&document->screen);
	document_end_table(document);
}

void screen_excerpt(struct document *document, const struct excerpt *excerpt)
{
	struct page page = { excerpt->profile, &document->view, *excerpt->ranking,
			     .previous = excerpt->previous };
	struct table *table;

	page.has_totals = excerpt->shows_totals && dimensions[page.view->by].of_function;
	table = start_table(document, &page);
	add_rows(table, &page, excerpt->first, excerpt->first + excerpt->count);
	screen_table_with_cursor(&document->screen, table, excerpt->cursor - excerpt->first);
	document_drop_table(document);
}

static void add_calls(struct document *document, const struct page *page)
{
	struct table *table;

	if (document_is_for_screen(document)) {
		if (!document->is_periodic)
			screen_callers(document, &page->ranking, page->calls);
		return;
	}
	if (document_is_for_page(document))
		add_caller_table(document, &page->ranking);
	table = document_start_table(document, "contexts", entry_columns, 0);
	table->title = "Time under interrupts and system calls";
	word_counts(table, page);
	for (size_t entry = 0; entry < ENTRY_COUNT; entry++) {
		uint64_t ticks = page->calls->by_entry[entry];

		table_add_row(table,
			      &(struct cells){ .title = text_value(entry_names[entry]),
					       .ticks = number_value(ticks),
					       .percent = share_value(ticks, page->ranking.base) });
	}
}

void add_ranked_table(struct document *document)
{
	const struct profile *profile = document->profile;
	struct page page = { .profile = profile, .view = &document->view };
	struct call_analysis calls = { 0 };

	rank(&page.ranking, profile, page.view);
	page.has_totals = shows_calls(profile) && dimensions[page.view->by].of_function;
	if (page.has_totals && page.view->by == BY_FUNCTION) {
		analyse_calls(&calls, profile, page.view);
		page.calls = &calls;
	}
	add_ranking(document, &page);
	if (page.calls)
		add_calls(document, &page);
	call_analysis_deinit(&calls);
	ranking_deinit(&page.ranking);
}

void page_ranking(struct document *document, const struct profile *profile)
{
	document->title = "Kernel profile";
	describe_profile(document, profile);
	add_notes(&document->notes, profile, &document->view);
	add_view_notes(&document->notes, profile, &document->view);
	if (!document->format->needs_profile)
		add_ranked_table(document);
}
