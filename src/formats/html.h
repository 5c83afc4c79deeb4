/* The parts of the HTML page. */
#ifndef KTICKS_FORMATS_HTML_H
#define KTICKS_FORMATS_HTML_H

#include "document/document.h"
#include "history/periods.h"

/* The build makes these from src/web. */
extern const unsigned char html_style[], html_script[];

/* The width of the timeline, in the units of its viewBox. */
#define AXIS_UNITS 1000000

/* The samples that a page carries, for its graphs and its script. */
struct exhibit {
	struct catalogue *catalogue;
	struct portions whole;
	struct periods periods; /* none without a timeline */
};

/* For text that is already printable. */
void add_markup_text(struct text *out, const char *text);
/* For a name as it came. */
void add_html(struct text *out, const char *name);
/* The same, between two pieces of markup. */
void add_element(struct text *out, const char *open, const char *name, const char *close);

/* As #rrggbb. It depends on the name alone, so it is the same on every page. */
struct digits colour_of(const char *subsystem);
void add_legend_entry(struct text *out, const char *colour, const char *name);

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
