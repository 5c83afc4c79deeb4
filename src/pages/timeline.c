#include "analysis/notes.h"
#include "base/clock.h"
#include "pages/pages.h"

static void add_data_row(struct table *table, const struct interval *interval)
{
	if (interval_is_gap(interval)) {
		cells_blank(table, 5);
	} else {
		cell_text(table, utc_time(interval->start_ms).text);
		cell_text(table, utc_time(interval->end_ms).text);
		cell_text(table, fixed_point(interval->end_ms - interval->start_ms, 3).text);
		cell_number(table, interval->ticks);
		cell_number(table, interval->busy);
	}
	cell_text(table, event_names[interval->event]);
	cell_text(table, interval->top);
}

static void add_screen_row(struct table *table, const struct interval *interval)
{
	bool gap = interval_is_gap(interval);

	cell_text(table, gap ? NULL : local_time(interval->start_ms).text);
	cell_number_if(table, !gap, interval->busy);
	if (interval->event != EVENT_NONE)
		cell_printf(table, "(%s) %s", event_names[interval->event],
			    gap ? "see the note below" : interval->top);
	else
		cell_text(table, interval->top);
}

void page_timeline(struct document *document, const struct profile *profile,
		   const struct timeline *timeline)
{
	bool for_screen = document_is_for_screen(document);
	struct table *table = document_add_table(
		document, "rows",
		for_screen ? "START #BUSY TOP" : "start time #seconds #ticks #busy event top");

	document->title = "Kernel profile over time";
	document->profile = profile;
	describe_profile(document, profile, NULL);
	add_source_notes(&document->notes, profile);
	/* With -n, the latest intervals. */
	for (size_t i = timeline->count - document_limit(document, timeline->count, ALL_ROWS);
	     i < timeline->count; i++)
		(for_screen ? add_screen_row : add_data_row)(table, &timeline->intervals[i]);
	if (for_screen) {
		screen_blank_line(&document->screen);
		screen_table(&document->screen, table);
	}
}
