#include <stdlib.h>
#include <string.h>

#include "analysis/notes.h"
#include "base/memory.h"
#include "pages/heading.h"
#include "pages/pages.h"
#include "symbols/naming.h"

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

static void add_cells(struct table *table, const struct document *document,
		      const struct module_row *row, uint64_t base)
{
	const struct facts *facts = &document->profile->facts;
	bool is_placed = row->range.end > row->range.start,
	     has_ticks = row->counted || row->ticks > 0;
	struct value ticks = only_if(has_ticks, number_value(row->ticks));
	struct value share = only_if(has_ticks, share_value(row->ticks, base));

	put_cell(table, "module", "MODULE", "Module", text_value(row->range.name));
	put_cell(table, NULL, NULL, capitalised(unit_of(facts->kernel.mode)).text, ticks);
	put_cell(table, NULL, NULL, share_words(document->profile, &document->view).text, share);
	put_cell(table, "start", "START", "Start address",
		 only_if(is_placed, address_value(row->range.start, facts->address_digits)));
	put_cell(table, "end", "END", "End address",
		 only_if(is_placed, address_value(row->range.end, facts->address_digits)));
	put_cell(table, "symbols", "SYMBOLS", "Symbols from", path_value(row->range.origin));
	put_cell(table, "ticks", "TICKS", NULL, ticks);
	put_data(table, "percent", share);
	end_row(table);
}

void page_modules(struct document *document, const struct profile *profile)
{
	struct table *table = document_start_table(document, "rows", "Modules");
	const char *wanted = document->view.filters[BY_MODULE];
	uint64_t base = view_base(&document->view, profile);
	size_t most = document_limit(document, ALL_ROWS, ALL_ROWS);
	struct module_rows list = { 0 };

	document->title = "Kernel modules";
	document->shows_addresses = true;
	describe_profile(document, profile);
	add_source_notes(&document->notes, profile);
	add_view_notes(&document->notes, profile, &document->view);
	list_modules(&list, profile, &document->view);
	add_cells(table, document, &(struct module_row){ .ticks = 0 }, base);
	keep_only_headings(table);
	for (size_t i = 0; i < list.count && table->row_count < most; i++)
		if (!wanted || same_module_name(wanted, list.rows[i].range.name))
			add_cells(table, document, &list.rows[i], base);
	screen_blank_line(&document->screen);
	document_draw_table(document, table);
	free(list.rows);
}
