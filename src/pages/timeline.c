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
/* Without counters, a screen has only the ticks to show, and room for the date. */
enum { WITH_HEALTH = 1, WITHOUT_HEALTH = 2, WITH_TICKS = 4, WITH_STALLS = 8 };

struct cells {
	struct value start, clock, end, duration, ticks, busy, event, top, summary;
	struct value cpu_busy, cpu_user, rx_packets, tx_packets, drops, finding, process, unusual,
		stall;
};

#define AT(member) offsetof(struct cells, member)

static const struct column columns[] = {
	{ "start", NULL, UNIT_TIME, .offset = AT(start), .words = "Start" },
	{ NULL, "START", UNIT_TIME, .offset = AT(start), .conditions = WITHOUT_HEALTH },
	{ NULL, "START", UNIT_TEXT, .offset = AT(clock), .conditions = WITH_HEALTH },
	{ "time", NULL, UNIT_TIME, .offset = AT(end) },
	{ "seconds", NULL, UNIT_MILLISECONDS, .offset = AT(duration) },
	{ "ticks", NULL, UNIT_COUNT, .offset = AT(ticks) },
	{ "busy", "BUSY", UNIT_COUNT, .offset = AT(busy), .conditions = WITH_TICKS,
	  .words = "Busy count", .lateness = 1 },
	{ "event", NULL, UNIT_TEXT, .offset = AT(event) },
	{ "top", NULL, UNIT_TEXT, .offset = AT(top) },
	{ "cpu_busy", "CPU%", UNIT_LOAD, .offset = AT(cpu_busy), .conditions = WITH_HEALTH,
	  .words = "Busiest CPU" },
	{ "cpu_user", "USER%", UNIT_LOAD, .offset = AT(cpu_user), .conditions = WITH_HEALTH,
	  .words = "In user space" },
	{ "rx_packets", "IN/S", UNIT_PER_SECOND, .offset = AT(rx_packets),
	  .conditions = WITH_HEALTH, .words = "Packets in per second" },
	{ "tx_packets", "OUT/S", UNIT_PER_SECOND, .offset = AT(tx_packets),
	  .conditions = WITH_HEALTH, .words = "Packets out per second" },
	{ "drops", "DROP/S", UNIT_PER_SECOND, .offset = AT(drops), .conditions = WITH_HEALTH,
	  .words = "Drops per second" },
	{ "finding", NULL, UNIT_TEXT, .offset = AT(finding) },
	{ "process", NULL, UNIT_TEXT, .offset = AT(process) },
	{ "unusual", NULL, UNIT_BOOLEAN, .offset = AT(unusual) },
	{ "stall_ms", "STALL-MS", UNIT_COUNT, .offset = AT(stall), .conditions = WITH_STALLS,
	  .words = "Longest stall, in ms" },
	{ NULL, "TOP", UNIT_TEXT, .offset = AT(summary), .words = "Alarm, process and hottest rows",
	  .lateness = 2 },
	{ 0 },
};

struct sheet {
	struct table *table;
	const struct timeline *timeline;
	bool shows_health, has_marks;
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
	table_add_row(sheet->table, &(struct cells){ .clock = text_value(date.text),
						     .summary = text_value(" "),
						     .busy = text_value(" "),
						     .cpu_busy = text_value(" "),
						     .cpu_user = text_value(" "),
						     .rx_packets = text_value(" "),
						     .tx_packets = text_value(" "),
						     .stall = text_value(" "),
						     .drops = text_value(" ") });
}

static void add_row(struct sheet *sheet, const struct interval *interval, const char *summary)
{
	const struct health *health = &interval->health;
	struct short_text time = local_time(interval->start_ms);
	bool gap = interval_is_gap(interval);

	add_date(sheet, interval);
	table_add_row(
		sheet->table,
		&(struct cells){
			.start = number_if(!gap, interval->start_ms),
			.clock = text_value(gap ? NULL : strchr(time.text, ' ') + 1),
			.end = number_if(!gap, interval->end_ms),
			.duration = number_if(!gap, interval->end_ms - interval->start_ms),
			.ticks = number_if(!gap, interval->ticks),
			.busy = number_if(!gap, interval->busy),
			.event = text_value(event_names[interval->event]),
			.top = text_value(interval->top),
			.cpu_busy = measured_value(health, MEASURE_CPU_BUSY),
			.cpu_user = measured_value(health, MEASURE_CPU_USER),
			.rx_packets = measured_value(health, MEASURE_PACKETS_IN),
			.tx_packets = measured_value(health, MEASURE_PACKETS_OUT),
			.drops = measured_value(health, MEASURE_DROPS),
			.finding = text_value(health->alarms[0].id),
			.process = text_value(health->process),
			.stall = number_if(health->stall_ms != NOT_MEASURED, health->stall_ms),
			.unusual = number_if(!gap, is_unusual(&sheet->timeline->normal, health)),
			.summary = text_value(summary),
		});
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

/* How many intervals from `first` on can be one row. The first of an unusual stretch keeps its own.
 */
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

static void add_intervals(struct document *document, const struct timeline *timeline)
{
	bool is_screen = document_is_for_screen(document),
	     is_data = document->format->medium == FOR_DATA;
	bool folds = !is_data && document->view.height == USUAL_HEIGHT &&
		     timeline->count > (is_screen ? FITS_ON_SCREEN : FITS_ON_PAGE),
	     has_folds = false;
	struct sheet sheet = { .timeline = timeline,
			       .shows_health = is_data || has_health(timeline) };
	unsigned conditions = sheet.shows_health ? WITH_HEALTH : WITHOUT_HEALTH;

	if (is_data || !sheet.shows_health || view_is_filtered(&document->view))
		conditions |= WITH_TICKS;
	if (is_data || (timeline->count > 0 &&
			mean_health(timeline->intervals, timeline->count).stall_ms + 1 > 1))
		conditions |= WITH_STALLS;
	sheet.table = document_start_table(document, "rows", columns, conditions);
	sheet.table->title = "Intervals";
	sheet.table->caption = "A * marks what differs from this log's normal. A row in brackets "
			       "is the mean of several.";
	/* With -n, the latest intervals. */
	for (size_t i = timeline->count - document_limit(document, timeline->count, ALL_ROWS);
	     i < timeline->count;) {
		size_t count = folds ? foldable(timeline, i) : 0;

		has_folds |= count >= SHORTEST_FOLD;
		if (count >= SHORTEST_FOLD)
			add_fold(&sheet, &timeline->intervals[i], count);
		else
			add_interval(&sheet, &timeline->intervals[i]);
		i += count >= SHORTEST_FOLD ? count : 1;
	}
	screen_blank_line(&document->screen);
	document_end_table(document);
	if (sheet.has_marks)
		screen_paragraph(&document->screen, "* marks what differs from this log's normal.",
				 0, 2, PLAIN);
	if (has_folds)
		screen_paragraph(&document->screen,
				 "A row in brackets is the mean of several; -n 0 shows them all.",
				 0, 2, PLAIN);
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
	document->profile = profile;
	describe_profile(document, profile);
	add_source_notes(&document->notes, profile);
	note_own_intervals(&document->notes, timeline);
	add_view_notes(&document->notes, profile, &document->view);
	add_intervals(document, timeline);
	if (document_is_for_page(document))
		add_ranked_table(document);
}
