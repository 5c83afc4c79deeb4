/* A log's busy ticks as stacked columns, by subsystem. */
#include "base/clock.h"
#include "formats/html.h"

#define MOST_COLUMNS 360
#define HEIGHT 1000

/* A long log has several intervals to a column. The busiest is drawn, so that no spike is lost. */
static const struct interval *busiest_in_column(const struct timeline *timeline, size_t column,
						size_t columns)
{
	size_t first = (size_t)((uint64_t)timeline->count * column / columns);
	size_t end = (size_t)((uint64_t)timeline->count * (column + 1) / columns);
	const struct interval *busiest = &timeline->intervals[first];

	for (size_t i = first + 1; i < end; i++)
		if (timeline->intervals[i].busy > busiest->busy)
			busiest = &timeline->intervals[i];
	return busiest;
}

static uint64_t ticks_of(const struct interval *interval, const struct palette *palette,
			 size_t colour)
{
	uint64_t ticks = 0;

	for (size_t i = 0; i < interval->slice_count; i++)
		if (min_u64(tally_find_string(&palette->subsystems, interval->slices[i].subsystem),
			    palette->subsystems.count) == colour)
			ticks += interval->slices[i].ticks;
	return ticks;
}

static void add_column(struct text *out, const struct interval *interval, size_t column,
		       uint64_t peak, const struct palette *palette)
{
	uint64_t below = 0;

	for (size_t colour = 0; colour <= palette->subsystems.count; colour++) {
		const char *name = colour < palette->subsystems.count
					   ? tally_string(&palette->subsystems, colour)
					   : "the rest";
		uint64_t ticks = ticks_of(interval, palette, colour);
		uint64_t bottom = scale(below, HEIGHT, peak),
			 top = scale(below + ticks, HEIGHT, peak);

		below += ticks;
		if (top == bottom)
			continue;
		text_printf(out,
			    "<rect class=\"%s\" x=\"%zu\" y=\"%" PRIu64
			    "\" width=\".92\" height=\"%" PRIu64 "\"><title>%s %s ",
			    palette_class(palette, name).text, column, HEIGHT - top, top - bottom,
			    local_time(interval->start_ms).text, event_names[interval->event]);
		add_html(out, name);
		text_printf(out, ": %" PRIu64 "</title></rect>\n", ticks);
	}
}

void add_timeline_graph(struct text *out, const struct timeline *timeline,
			const struct palette *palette)
{
	size_t columns = (size_t)min_u64(timeline->count, MOST_COLUMNS);
	uint64_t peak = 0, first = 0, last = 0;

	for (size_t i = 0; i < timeline->count; i++) {
		const struct interval *interval = &timeline->intervals[i];

		peak = max_u64(peak, interval->busy);
		if (!interval_is_gap(interval)) {
			first = last ? first : interval->start_ms;
			last = interval->end_ms;
		}
	}
	text_printf(out,
		    "<svg class=graph height=\"180\" viewBox=\"0 0 %zu %d\" "
		    "preserveAspectRatio=\"none\" "
		    "role=\"img\" aria-label=\"Timeline\">\n",
		    columns, HEIGHT);
	for (size_t column = 0; column < columns; column++)
		add_column(out, busiest_in_column(timeline, column, columns), column, peak,
			   palette);
	text_printf(out,
		    "</svg>\n<p class=axis><span>%s</span><span>peak: %" PRIu64
		    " in one interval</span>"
		    "<span>%s</span></p>\n",
		    local_time(first).text, peak, local_time(last).text);
}
