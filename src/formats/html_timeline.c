/* A log's ticks, CPU load, packets and incidents, in lanes over one axis of time. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "formats/html.h"

enum { LANE_UNITS = 200, AXIS_LABELS = 5 };
enum { TICKS_PIXELS = 120, LINES_PIXELS = 56, MARKS_PIXELS = 14 };

/* A subsystem that never has this part of the lane's height is drawn with the rest. */
#define SMALLEST_BAND 50
#define COLOUR_OF_REST "#8a94a0"

/* Ends an open <path>. `values` has one for each period, or NOT_MEASURED. */
static void add_steps(struct text *out, const struct periods *periods, const uint64_t *values,
		      uint64_t top, bool is_area)
{
	uint64_t height = 0;
	bool is_open = false;

	text_add(out, " d=\"");
	for (size_t i = 0; i < periods->count; i++) {
		const struct period *period = &periods->list[i];
		uint64_t own = LANE_UNITS - scale(values[i], LANE_UNITS, top);
		bool is_last = i + 1 == periods->count || values[i + 1] == NOT_MEASURED ||
			       left_of(periods, period + 1) > right_of(periods, period);

		if (values[i] == NOT_MEASURED)
			continue;
		if (!is_open)
			text_printf(out, "M%" PRIu64 " %" PRIu64, left_of(periods, period),
				    height = is_area ? LANE_UNITS : own);
		if (own != height)
			text_printf(out, "H%" PRIu64 "V%" PRIu64, left_of(periods, period),
				    height = own);
		if (is_last)
			text_printf(out, "H%" PRIu64, right_of(periods, period));
		if (is_last && is_area)
			text_printf(out, "V%dZ", LANE_UNITS);
		is_open = !is_last;
	}
	text_add(out, "\"/>\n");
}

static void open_lane(struct text *out, int pixels)
{
	text_printf(out, "</p><svg height=%d viewBox=\"0 0 %d %d\" preserveAspectRatio=none>\n",
		    pixels, AXIS_UNITS, LANE_UNITS);
}

/* What was logged has a background, so that a gap differs from a stretch with nothing to show. */
static void add_background(struct text *out, const struct periods *periods)
{
	uint64_t *full = allocate(periods->count, sizeof *full);

	for (size_t i = 0; i < periods->count; i++)
		full[i] = 1;
	text_add(out, "<path class=logged");
	add_steps(out, periods, full, 1, true);
	free(full);
}

static uint64_t highest(const uint64_t *values, size_t count)
{
	uint64_t top = 0;

	for (size_t i = 0; i < count; i++)
		top = values[i] == NOT_MEASURED ? top : max_u64(top, values[i]);
	return top;
}

/* Busy ticks per second, in hundredths. */
struct bands {
	struct tally subsystems;
	uint64_t **rates; /* for each of those, in each period */
	uint64_t *totals;
};

static void add_to_band(struct bands *bands, const struct exhibit *exhibit, size_t index,
			struct portion portion)
{
	const struct listed_function *function =
		catalogue_function_of(exhibit->catalogue, portion.kind);
	uint64_t rate = scale(portion.ticks, UINT64_C(1000) * RATE_SCALE,
			      exhibit->periods.list[index].measured_ms);
	size_t known = bands->subsystems.count, band;

	if (function->is_idle || !function->is_shown ||
	    !catalogue_kind(exhibit->catalogue, portion.kind)->is_taken)
		return;
	band = tally_add_string(&bands->subsystems,
				tally_string(&exhibit->catalogue->strings, function->subsystem),
				portion.ticks);
	if (band == known) {
		bands->rates = grow(bands->rates, known, sizeof *bands->rates);
		bands->rates[band] = allocate(exhibit->periods.count, sizeof **bands->rates);
	}
	bands->rates[band][index] += rate;
	bands->totals[index] += rate;
}

/* Each band is drawn from the floor, behind those that are below it. */
static void stack_bands(struct text *areas, struct text *legend, const struct bands *bands,
			const struct periods *periods, uint64_t top)
{
	struct tally_entry *order = tally_sorted(&bands->subsystems);
	uint64_t *below = allocate(periods->count, sizeof *below);
	bool has_rest = false;

	sort(order, bands->subsystems.count, sizeof *order, compare_tally_counts);
	for (size_t i = 0; i < bands->subsystems.count; i++) {
		const uint64_t *rates =
			bands->rates[tally_find_string(&bands->subsystems, order[i].key)];
		struct text behind = { 0 };

		if (highest(rates, periods->count) < top / SMALLEST_BAND) {
			has_rest = true;
			continue;
		}
		for (size_t j = 0; j < periods->count; j++)
			below[j] += rates[j];
		add_html(&behind, "<path fill=\"%s\"", colour_of(order[i].key).text);
		add_steps(&behind, periods, below, top, true);
		text_add(&behind, text_string(areas));
		text_deinit(areas);
		*areas = behind;
		add_legend_entry(legend, colour_of(order[i].key).text, order[i].key);
	}
	if (has_rest)
		add_legend_entry(legend, COLOUR_OF_REST, "the rest");
	free(below);
	free(order);
}

static void add_tick_lane(struct text *out, const struct exhibit *exhibit, const char *unit)
{
	const struct periods *periods = &exhibit->periods;
	struct bands bands = { .totals = allocate(periods->count, sizeof *bands.totals) };
	struct text areas = { 0 };
	uint64_t top;

	for (size_t i = 0; i < periods->count; i++)
		for (size_t j = 0; j < periods->list[i].portions.count; j++)
			add_to_band(&bands, exhibit, i, periods->list[i].portions.list[j]);
	top = highest(bands.totals, periods->count);
	text_printf(out, "<p class=legend><b>Busy %s per second, 0 to %s</b>", unit,
		    short_number(scale(top, 1, RATE_SCALE)).text);
	stack_bands(&areas, out, &bands, periods, top);
	open_lane(out, TICKS_PIXELS);
	add_background(out, periods);
	text_add(out, "<path fill=\"" COLOUR_OF_REST "\"");
	add_steps(out, periods, bands.totals, top, true);
	text_printf(out, "%s</svg>\n", text_string(&areas));
	for (size_t i = 0; i < bands.subsystems.count; i++)
		free(bands.rates[i]);
	free(bands.rates);
	free(bands.totals);
	tally_deinit(&bands.subsystems);
	text_deinit(&areas);
}

static const struct lane {
	const char *title;
	enum measure first;
	const char *lines[2]; /* of that measure and the next; the second may be NULL */
	const char *colours[2];
} lanes[] = {
	{ "The busiest CPU",
	  MEASURE_CPU_BUSY,
	  { "busy", "in user space" },
	  { "#2f81f7", "#d9822b" } },
	{ "Packets per second", MEASURE_PACKETS_IN, { "in", "out" }, { "#2da44e", "#a371f7" } },
	{ "Drops per second", MEASURE_DROPS, { "lost or unexplained" }, { "#e5534b" } },
};

static uint64_t *values_of(const struct periods *periods, size_t measure)
{
	uint64_t *values = allocate(periods->count, sizeof *values);

	for (size_t i = 0; i < periods->count; i++)
		values[i] = periods->list[i].health.values[measure];
	return values;
}

static bool is_measured(const struct periods *periods, enum measure measure)
{
	for (size_t i = 0; i < periods->count; i++)
		if (periods->list[i].health.values[measure] != NOT_MEASURED)
			return true;
	return false;
}

static void add_line_lane(struct text *out, const struct periods *periods, const struct lane *lane)
{
	size_t count = lane->lines[1] ? 2 : 1;
	bool is_load = lane->first == MEASURE_CPU_BUSY;
	uint64_t *values[2] = { NULL, NULL }, top = RATE_SCALE;

	for (size_t i = 0; i < count; i++) {
		values[i] = values_of(periods, lane->first + i);
		top = is_load ? WHOLE : max_u64(top, highest(values[i], periods->count));
	}
	text_printf(out, "<p class=legend><b>%s, 0 to %s</b>", lane->title,
		    is_load ? "100%" : short_number(scale(top, 1, RATE_SCALE)).text);
	for (size_t i = 0; i < count; i++)
		add_legend_entry(out, lane->colours[i], lane->lines[i]);
	open_lane(out, LINES_PIXELS);
	add_background(out, periods);
	for (size_t i = 0; i < count; i++) {
		text_printf(out, "<path class=line fill=none stroke=\"%s\"", lane->colours[i]);
		add_steps(out, periods, values[i], top, false);
	}
	text_add(out, "</svg>\n");
	free(values[0]);
	free(values[1]);
}

void add_span_attribute(struct text *out, const struct periods *periods,
			const struct finding *incident)
{
	size_t span[2];

	if (find_periods_of(periods, incident->start_ms, incident->end_ms, span))
		text_printf(out, " data-span=\"%zu-%zu\"", span[0], span[1]);
}

/* An incident that has no periods lies between two. */
static void add_mark(struct text *out, const struct periods *periods,
		     const struct finding *incident)
{
	const struct period *list = periods->list;
	uint64_t left = 0, right = AXIS_UNITS;
	size_t span[2], next = 0;

	if (find_periods_of(periods, incident->start_ms, incident->end_ms, span)) {
		left = left_of(periods, &list[span[0]]);
		right = right_of(periods, &list[span[1]]);
	} else {
		for (size_t i = 0; i < periods->count; i++)
			if (list[i].end_ms <= incident->start_ms &&
			    (!next || list[i].end_ms > list[next - 1].end_ms))
				next = i + 1;
		left = next ? right_of(periods, &list[next - 1]) : left;
		right = next < periods->count ? left_of(periods, &list[next]) : right;
	}
	text_printf(out, "<rect class=mark x=%" PRIu64 " width=%" PRIu64 " height=%d", left,
		    max_u64(right - left, 1), LANE_UNITS);
	add_span_attribute(out, periods, incident);
	add_html(out, "><title>%s: %s</title></rect>\n",
		 local_span(incident->start_ms, incident->end_ms).text,
		 text_string(&incident->title));
}

static void add_axis(struct text *out, const struct periods *periods)
{
	const struct period *period = periods->list;

	text_add(out, "<p class=axis>");
	for (uint64_t label = 0; label < AXIS_LABELS; label++) {
		uint64_t place_ms = scale(periods->length_ms, label, AXIS_LABELS - 1);

		while (period + 1 < periods->list + periods->count &&
		       period[1].place_ms <= place_ms)
			period++;
		text_printf(out, "<span>%s</span>",
			    local_time(period->start_ms + place_ms - period->place_ms).text);
	}
	text_add(out, "</p>\n");
}

void add_timeline_graph(struct text *out, const struct document *document,
			const struct exhibit *exhibit)
{
	const struct periods *periods = &exhibit->periods;
	size_t incidents = incident_count(document);

	text_add(out, "<div id=timeline><h2>Busy ticks over time</h2>\n<div class=lanes role=group "
		      "aria-label=Timeline>\n");
	if (incidents > 0) {
		text_add(out, "<p class=legend><b>Incidents</b>");
		open_lane(out, MARKS_PIXELS);
		for (size_t i = 0; i < incidents; i++)
			add_mark(out, periods, &document->incidents->list[i]);
		text_add(out, "</svg>\n");
	}
	add_tick_lane(out, exhibit, unit_of(document->profile->facts.kernel.mode));
	for (size_t i = 0; i < COUNT_OF(lanes); i++)
		if (is_measured(periods, lanes[i].first))
			add_line_lane(out, periods, &lanes[i]);
	text_add(out, "</div>\n");
	add_axis(out, periods);
	if (periods->has_joined)
		text_add(out, "<p class=hint>Some bars are the mean of several intervals. For each "
			      "on its own, make a page with --since and --until.</p>\n");
	if (periods->has_clock_jump)
		text_add(out, "<p class=note>The clock went back, or leapt by months. The bars "
			      "keep their order, so the gap there is not to scale.</p>\n");
	text_add(out, "</div>\n");
}
