#include <stdlib.h>
#include <string.h>

#include "analysis/notes.h"
#include "base/clock.h"
#include "base/parse.h"
#include "pages/heading.h"
#include "pages/pages.h"
#include "pages/ranking.h"

/* A timeline of more rows is folded, wherever so many in a row are alike. */
enum { FITS_ON_SCREEN = 24, FITS_ON_PAGE = 200, SHORTEST_FOLD = 4 };

struct sheet {
	struct table *table;
	const struct timeline *timeline;
	bool shows_health, shows_ticks, shows_stalls, has_marks, has_folds;
	struct short_text date; /* of the last row */
};

/* A row of its own for each day leaves the others more room. */
static void add_date(struct sheet *sheet, const struct interval *interval)
{
	struct short_text date = local_time(interval->start_ms);

	date.text[strcspn(date.text, " ")] = '\0';
	if (sheet->table->medium != FOR_SCREEN || !sheet->shows_health ||
	    interval_is_gap(interval) || equal(date.text, sheet->date.text))
		return;
	sheet->date = date;
	for (size_t column = 0; column < sheet->table->column_count; column++)
		put_cell(sheet->table, NULL, "", NULL, text_value(column ? " " : date.text));
	end_row(sheet->table);
}

static void put_health(struct table *table, const struct health *health)
{
	static const char *const titles[][3] = {
		[MEASURE_CPU_BUSY] = { "cpu_busy", "CPU%", "Busiest CPU" },
		[MEASURE_CPU_USER] = { "cpu_user", "USER%", "In user space" },
		[MEASURE_PACKETS_IN] = { "rx_packets", "IN/S", "Packets in per second" },
		[MEASURE_PACKETS_OUT] = { "tx_packets", "OUT/S", "Packets out per second" },
		[MEASURE_DROPS] = { "drops", "DROP/S", "Drops per second" },
	};

	for (enum measure i = 0; i < COUNT_OF(titles); i++)
		put_cell(table, titles[i][0], titles[i][1], titles[i][2],
			 measured_value(health, i));
}

static void add_row(struct sheet *sheet, const struct interval *interval, const char *summary)
{
	struct table *table = sheet->table;
	const struct health *health = &interval->health;
	bool is_whole = !interval_is_gap(interval);
	bool unusual = is_whole && is_unusual(&sheet->timeline->normal, health);
	struct value start = only_if(is_whole, value_in(UNIT_TIME, interval->start_ms));
	struct value busy = only_if(is_whole, number_value(interval->busy));
	struct short_text time = local_time(interval->start_ms);

	put_cell(table, "start", NULL, "Start", start);
	/* Without counters, a screen has only the ticks to show, and room for the date. */
	start.text = sheet->shows_health ? strchr(time.text, ' ') + 1 : NULL;
	put_cell(table, NULL, "START", NULL, start);
	put_data(table, "time", only_if(is_whole, value_in(UNIT_TIME, interval->end_ms)));
	put_data(table, "seconds",
		 only_if(is_whole,
			 value_in(UNIT_MILLISECONDS, interval->end_ms - interval->start_ms)));
	put_data(table, "ticks", only_if(is_whole, number_value(interval->ticks)));
	if (sheet->shows_ticks)
		put_cell(table, "busy", "BUSY", NULL, busy);
	put_data(table, "event", text_value(event_names[interval->event]));
	put_data(table, "top", text_value(interval->top));
	if (sheet->shows_health)
		put_health(table, health);
	put_data(table, "finding", text_value(health->alarms[0].id));
	put_data(table, "process", text_value(health->process));
	put_data(table, "unusual", only_if(is_whole, value_in(UNIT_BOOLEAN, unusual)));
	if (sheet->shows_stalls)
		put_cell(table, "stall_ms", "STALL-MS", "Longest stall, in ms",
			 only_if(health->stall_ms != NOT_MEASURED, number_value(health->stall_ms)));
	if (sheet->shows_ticks)
		put_cell(table, NULL, NULL, "Busy count", busy);
	put_cell(table, NULL, "TOP", "Alarm, process and hottest rows", text_value(summary));
	end_row(table);
}

static void add_interval(struct sheet *sheet, const struct interval *interval)
{
	const struct health *health = &interval->health;
	const struct alarm *alarm = new_alarm(&sheet->timeline->normal, health);
	struct text summary = { 0 };

	if (is_unusual(&sheet->timeline->normal, health)) {
		text_add(&summary, "* ");
		sheet->has_marks = true;
	}
	if (interval->event != EVENT_NONE)
		text_printf(&summary, "(%s) ", event_names[interval->event]);
	if (health->alarms[0].id)
		text_printf(&summary, "%s: ", (alarm ? alarm : health->alarms)->id);
	if (health->process)
		text_printf(&summary, "%s; ", health->process);
	text_add(&summary, interval_is_gap(interval) ? "see the note below" : interval->top);
	add_row(sheet, interval, summary.bytes);
	text_deinit(&summary);
}

/* The row has the mean of each measure. */
static void add_fold(struct sheet *sheet, const struct interval *intervals, size_t count)
{
	struct interval mean = intervals[0];
	uint64_t duration_ms = 0;
	bool unusual = is_unusual(&sheet->timeline->normal, &mean.health);
	char *summary;

	mean.busy = 0;
	for (size_t i = 0; i < count; i++) {
		duration_ms += intervals[i].end_ms - intervals[i].start_ms;
		mean.busy += intervals[i].busy;
	}
	mean.busy = scale(mean.busy, 1, count);
	mean.health = mean_health(intervals, count);
	summary = format_string("%s[%s %s]", unusual ? "* " : "",
				unusual                    ? "the same for"
				: mean.health.alarms[0].id ? "as usual for"
							   : "calm for",
				rough_duration(duration_ms).text);
	add_row(sheet, &mean, summary);
	sheet->has_folds = true;
	free(summary);
}

static bool are_alike(const struct normal *normal, const struct health *a, const struct health *b)
{
	const struct alarm *first = new_alarm(normal, a), *second = new_alarm(normal, b);

	for (size_t flow = FIRST_FLOW; flow < normal->measure_count; flow++)
		if (has_fallen(normal, a, flow) != has_fallen(normal, b, flow))
			return false;
	return is_unusual(normal, a) == is_unusual(normal, b) &&
	       (first ? first->id : NULL) == (second ? second->id : NULL) &&
	       (!first || !second || first->subject == second->subject);
}

/* How many intervals from `first` on can be one row. An unusual stretch's first keeps its own. */
static size_t foldable(const struct timeline *timeline, size_t first)
{
	const struct interval *intervals = timeline->intervals;
	const struct normal *normal = &timeline->normal;
	size_t end = first;

	if (is_unusual(normal, &intervals[first].health) &&
	    (first == 0 ||
	     !are_alike(normal, &intervals[first - 1].health, &intervals[first].health)))
		return 0;
	while (end < timeline->count && intervals[end].event == EVENT_NONE &&
	       are_alike(normal, &intervals[first].health, &intervals[end].health))
		end++;
	return end - first;
}

static bool has_health(const struct timeline *timeline)
{
	for (size_t i = 0; i < timeline->count; i++)
		if (timeline->intervals[i].health.values[MEASURE_CPU_BUSY] != NOT_MEASURED ||
		    timeline->intervals[i].health.values[MEASURE_PACKETS_IN] != NOT_MEASURED)
			return true;
	return false;
}

static void start_table(struct sheet *sheet, struct document *document)
{
	const struct timeline *timeline = sheet->timeline;
	bool is_data = document->format->medium == FOR_DATA;
	/* A snapshot on standard input has no intervals. */
	uint64_t stall_ms =
		timeline->count ? mean_health(timeline->intervals, timeline->count).stall_ms : 0;

	sheet->shows_health = is_data || has_health(timeline);
	sheet->shows_ticks = is_data || !sheet->shows_health || view_is_filtered(&document->view);
	sheet->shows_stalls = is_data || (stall_ms > 0 && stall_ms != NOT_MEASURED);
	sheet->table = document_start_table(document, "rows", "Intervals");
	sheet->table->caption = "A * marks what differs from this log's normal. A row in brackets "
				"is the mean of several.";
	add_row(sheet, &(struct interval){ .event = EVENT_GAP, .health = no_health() }, NULL);
	keep_only_headings(sheet->table);
}

static void add_intervals(struct document *document, const struct timeline *timeline)
{
	struct screen *screen = &document->screen;
	struct sheet sheet = { .timeline = timeline };
	bool folds = document->format->medium != FOR_DATA &&
		     document->view.height == USUAL_HEIGHT &&
		     timeline->count >
			     (document_is_for_screen(document) ? FITS_ON_SCREEN : FITS_ON_PAGE);

	start_table(&sheet, document);
	/* With -n, the latest intervals. */
	for (size_t i = timeline->count - document_limit(document, timeline->count, ALL_ROWS);
	     i < timeline->count;) {
		size_t count = folds ? foldable(timeline, i) : 0;

		add_date(&sheet, &timeline->intervals[i]);
		if (count >= SHORTEST_FOLD)
			add_fold(&sheet, &timeline->intervals[i], count);
		else
			add_interval(&sheet, &timeline->intervals[i]);
		i += count >= SHORTEST_FOLD ? count : 1;
	}
	screen_blank_line(screen);
	document_draw_table(document, sheet.table);
	if (sheet.has_marks)
		screen_paragraph(screen, 0, 2, PLAIN,
				 "* marks what differs from this log's normal.");
	if (sheet.has_folds)
		screen_paragraph(screen, 0, 2, PLAIN,
				 "A row in brackets is the mean of several; -n 0 shows them all.");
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
	document->title = "Kernel profile over time";
	describe_profile(document, profile);
	add_source_notes(&document->notes, profile);
	note_own_intervals(&document->notes, timeline);
	add_view_notes(&document->notes, profile, &document->view);
	add_intervals(document, timeline);
	if (document_is_for_page(document))
		add_ranked_table(document);
}
