#include <stdlib.h>

#include "analysis/notes.h"
#include "pages/heading.h"
#include "pages/pages.h"

struct cells {
	struct value start, end, duration, ticks, busy, event, top, summary;
};

#define AT(member) offsetof(struct cells, member)

static const struct column columns[] = {
	{ "start", "START", UNIT_TIME, .offset = AT(start) },
	{ "time", NULL, UNIT_TIME, .offset = AT(end) },
	{ "seconds", NULL, UNIT_MILLISECONDS, .offset = AT(duration) },
	{ "ticks", NULL, UNIT_COUNT, .offset = AT(ticks) },
	{ "busy", "BUSY", UNIT_COUNT, .offset = AT(busy) },
	{ "event", NULL, UNIT_TEXT, .offset = AT(event) },
	{ "top", NULL, UNIT_TEXT, .offset = AT(top) },
	{ NULL, "TOP", UNIT_TEXT, .offset = AT(summary) },
	{ 0 },
};

static void add_row(struct table *table, const struct interval *interval)
{
	bool gap = interval_is_gap(interval);
	char *with_event = format_string("(%s) %s", event_names[interval->event],
					 gap ? "see the note below" : interval->top);

	table_add_row(table,
		      &(struct cells){
			      .start = number_if(!gap, interval->start_ms),
			      .end = number_if(!gap, interval->end_ms),
			      .duration = number_if(!gap, interval->end_ms - interval->start_ms),
			      .ticks = number_if(!gap, interval->ticks),
			      .busy = number_if(!gap, interval->busy),
			      .event = text_value(event_names[interval->event]),
			      .top = text_value(interval->top),
			      .summary = text_value(interval->event == EVENT_NONE ? interval->top
										  : with_event),
		      });
	free(with_event);
}

static void note_own_intervals(struct tally *notes, const struct timeline *timeline)
{
	size_t count = 0;

	for (size_t i = 0; i < timeline->count; i++)
		count += timeline->intervals[i].is_led_by_reading;
	if (count > 0)
		tally_printf(notes,
			     "In %zu of %zu intervals the hottest ticks, in smp_call_function or "
			     "the like, are most likely kticks' own, from reading /proc/profile.",
			     count, timeline->count);
}

void page_timeline(struct document *document, const struct profile *profile,
		   const struct timeline *timeline)
{
	struct table *table = document_start_table(document, "rows", columns, 0);

	document->title = "Kernel profile over time";
	document->profile = profile;
	describe_profile(document, profile);
	add_source_notes(&document->notes, profile);
	note_own_intervals(&document->notes, timeline);
	add_view_notes(&document->notes, profile, &document->view);
	/* With -n, the latest intervals. */
	for (size_t i = timeline->count - document_limit(document, timeline->count, ALL_ROWS);
	     i < timeline->count; i++)
		add_row(table, &timeline->intervals[i]);
	screen_blank_line(&document->screen);
	document_end_table(document);
}
