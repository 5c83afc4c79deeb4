#include "pages/triage_tables.h"

#include <stdlib.h>

#include "analysis/roles.h"
#include "base/memory.h"
#include "pages/triage_rows.h"

/* The label's heading says how many rows are left out, which saves a line. */
static void count_left_out(struct table *table, size_t count)
{
	char *heading = format_string("%s(+%zu)", table_title(table, 0), count);

	if (count > 0)
		table_set_heading(table, AT(label), heading);
	free(heading);
}

static void add_rows(struct document *document, const struct triage_table *kind,
		     const struct material *material, size_t count, size_t most)
{
	bool selects = document->format->medium != FOR_DATA && kind->weigh;
	struct weighted *rows = allocate(count, sizeof *rows);
	size_t active = 0, shown;

	for (size_t row = 0; row < count; row++) {
		rows[active] = (struct weighted){ row, selects ? kind->weigh(material, row) : 1 };
		active += rows[active].weight > 0;
	}
	sort(rows, active, sizeof *rows, compare_weights);
	shown = selects && document_is_for_screen(document) ? document_limit(document, active, most)
							    : active;
	if (shown > 0 || !document_is_for_screen(document)) {
		struct table *table = document_start_table(document, kind->name, kind->columns, 0);

		table->title = kind->title;
		table->caption = kind->caption;
		count_left_out(table, active - shown);
		for (size_t i = 0; i < shown; i++)
			kind->add_row(table, material, rows[i].index);
		document_end_table(document);
	}
	free(rows);
}

void material_init(struct material *material, const struct document *document)
{
	*material = (struct material){ .findings = document->findings,
				       .traffic = &document->findings->traffic,
				       .busy_ticks = busy_ticks(document->profile) };
	rank(&material->subsystems, document->profile, &(struct view){ .by = BY_SUBSYSTEM });
	rank(&material->functions, document->profile, &(struct view){ .by = BY_FUNCTION });
}

void material_deinit(struct material *material)
{
	ranking_deinit(&material->subsystems);
	ranking_deinit(&material->functions);
}

void add_triage_table(struct document *document, struct material *material,
		      const struct triage_table *kind, size_t most)
{
	material->grid = &document->profile->counters.grids[kind->counter];
	if (document_is_for_screen(document) && document->view.height == USUAL_HEIGHT &&
	    kind->has_news && !kind->has_news(material))
		return;
	add_rows(document, kind, material,
		 kind->count ? kind->count(material) : material->grid->labels.count, most);
}
