/* The sections of the page, each of which has a file of its own. */
#ifndef KTICKS_FORMATS_HTML_SECTIONS_H
#define KTICKS_FORMATS_HTML_SECTIONS_H

#include "document/document.h"
#include "formats/html_parts.h"
#include "history/periods.h"

/* The width of the timeline, in the units of its viewBox. */
#define AXIS_UNITS 1000000

/* The samples that a page carries, for its graphs and its script. */
struct exhibit {
	struct catalogue *catalogue;
	struct portions whole;
	struct periods periods; /* none without a timeline */
};

/* `number` keeps the ids of tables with one name apart. */
void add_html_table(struct text *out, const struct table *table, size_t number);
void add_flame_graph(struct text *out, const struct document *document);
void add_timeline_graph(struct text *out, const struct document *document,
			const struct exhibit *exhibit);
/* Adds data-span, if any periods are in that time. */
void add_span_attribute(struct text *out, const struct periods *periods,
			const struct finding *incident);
void add_sample_data(struct text *out, const struct document *document,
		     const struct exhibit *exhibit);

static inline uint64_t axis_units(const struct periods *periods, uint64_t place_ms)
{
	return scale(place_ms, AXIS_UNITS, periods->length_ms);
}

static inline uint64_t left_of(const struct periods *periods, const struct period *period)
{
	return axis_units(periods, period->place_ms);
}

static inline uint64_t right_of(const struct periods *periods, const struct period *period)
{
	return axis_units(periods, period->place_ms + period->end_ms - period->start_ms);
}

#endif
