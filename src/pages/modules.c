#include <stdlib.h>
#include <string.h>

#include "analysis/notes.h"
#include "base/memory.h"
#include "pages/heading.h"
#include "pages/pages.h"
#include "symbols/naming.h"

struct cells {
	struct value module, start, end, symbols, ticks, percent;
};

#define AT(member) offsetof(struct cells, member)

static const struct column columns[] = {
	{ "module", "MODULE", UNIT_TEXT, .offset = AT(module), .words = "Module" },
	{ "start", "START", UNIT_ADDRESS, .offset = AT(start), .words = "Start address",
	  .lateness = 1 },
	{ "end", "END", UNIT_ADDRESS, .offset = AT(end), .words = "End address", .lateness = 1 },
	{ "symbols", "SYMBOLS", UNIT_PATH, .offset = AT(symbols), .words = "Symbols from",
	  .lateness = 1 },
	{ "ticks", "TICKS", UNIT_COUNT, .offset = AT(ticks), .words = "Ticks" },
	{ "percent", NULL, UNIT_PERCENT, .offset = AT(percent), .words = "Share" },
	{ 0 },
};

struct module_row {
	struct module_range range;
	uint64_t ticks;
	bool counted; /* false where the source cannot see into it */
};

struct module_rows {
	struct module_row *rows;
	size_t count;
};

static struct module_row *add_row(struct module_rows *list, struct module_range range, bool counted)
{
	list->rows = grow(list->rows, list->count, sizeof *list->rows);
	list->rows[list->count] = (struct module_row){ .range = range, .counted = counted };
	return &list->rows[list->count++];
}

/* The rows start with the profile's own ranges. BPF programs have several to one name. */
static struct module_row *row_for(struct module_rows *list, const struct profile *profile,
				  const struct function *function)
{
	const char *name = module_label(function);
	const struct module_range *range = profile_find_module(profile, name);
	struct module_row *first = NULL;

	for (size_t i = range ? (size_t)(range - profile->modules) : profile->module_count;
	     i < list->count; i++) {
		struct module_row *row = &list->rows[i];

		if (strcmp(row->range.name, name) != 0)
			continue;
		if (function->size == 0 ||
		    (function->address >= row->range.start && function->address < row->range.end))
			return row;
		first = first ? first : row;
	}
	return first ? first : add_row(list, (struct module_range){ .name = name }, true);
}

static int compare_rows(const void *left, const void *right)
{
	const struct module_row *a = left, *b = right;
	int order = compare_u64(b->ticks, a->ticks);

	if (order == 0)
		order = strcmp(a->range.name, b->range.name);
	return order ? order : compare_u64(a->range.start, b->range.start);
}

static void list_modules(struct module_rows *list, const struct profile *profile,
			 const struct view *view)
{
	const struct facts *facts = &profile->facts;
	bool sees_modules = sees_into_modules(facts);
	struct view by_function = view_by(view, BY_FUNCTION);
	struct ranking functions;

	for (size_t i = 0; i < profile->module_count; i++)
		add_row(list, profile->modules[i], sees_modules);
	if (facts->etext)
		add_row(list,
			(struct module_range){ KERNEL_MODULE, profile->symbols_origin, facts->stext,
					       facts->etext },
			facts->step || sees_modules);
	rank(&functions, profile, &by_function);
	for (size_t i = 0; i < functions.count; i++)
		if (functions.rows[i].ticks > 0)
			row_for(list, profile, functions.rows[i].function)->ticks +=
				functions.rows[i].ticks;
	ranking_deinit(&functions);
	sort(list->rows, list->count, sizeof *list->rows, compare_rows);
}

static void add_cells(struct table *table, const struct profile *profile,
		      const struct module_row *row, uint64_t base)
{
	bool placed = row->range.end > row->range.start;
	struct cells cells = {
		.module = text_value(row->range.name),
		.start = address_if(placed, row->range.start, profile->facts.address_digits),
		.end = address_if(placed, row->range.end, profile->facts.address_digits),
		.symbols = text_value(row->range.origin),
	};

	if (row->counted || row->ticks > 0) {
		cells.ticks = number_value(row->ticks);
		cells.percent = share_value(row->ticks, base);
	}
	table_add_row(table, &cells);
}

void page_modules(struct document *document, const struct profile *profile)
{
	struct table *table = document_start_table(document, "rows", columns, 0);
	const char *wanted = document->view.filters[BY_MODULE];
	uint64_t base = view_base(&document->view, profile);
	struct module_rows list = { 0 };

	document->title = "Kernel modules";
	table->title = "Modules";
	name_column(table, AT(ticks), unit_of(profile->facts.kernel.mode));
	name_share(table, AT(percent), profile, &document->view);
	describe_profile(document, profile);
	add_source_notes(&document->notes, profile);
	add_view_notes(&document->notes, profile, &document->view);
	list_modules(&list, profile, &document->view);
	for (size_t i = 0;
	     i < list.count && table_rows(table) < document_limit(document, list.count, ALL_ROWS);
	     i++)
		if (!wanted || same_module_name(wanted, list.rows[i].range.name))
			add_cells(table, profile, &list.rows[i], base);
	screen_blank_line(&document->screen);
	document_end_table(document);
	free(list.rows);
}
