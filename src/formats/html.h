/* The parts of the HTML page. */
#ifndef KTICKS_FORMATS_HTML_H
#define KTICKS_FORMATS_HTML_H

#include "formats/formats.h"
#include "history/periods.h"

/* The width of the timeline, in the units of its viewBox. */
#define AXIS_UNITS 1000000

/* The samples that a page carries, for its graphs and its script. */
struct exhibit {
	struct catalogue *catalogue;
	struct portions whole;
	struct periods periods; /* none without a timeline */
};

/* The build makes these from src/web, in the form that src/web/embed describes. */
extern const unsigned char html_style[], html_script[];

/*
 * Adds markup in which each %s stands for a name as it came, and each %p for text that is already
 * printable. Both are escaped. No other % means anything.
 */
void add_html(struct text *out, const char *markup, ...);

/* As #rrggbb. It depends on the name alone, so it is the same on every page. */
struct short_text colour_of(const char *subsystem);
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

static inline uint64_t left_of(const struct periods *periods, const struct period *period)
{
	return scale(period->place_ms, AXIS_UNITS, periods->length_ms);
}

static inline uint64_t right_of(const struct periods *periods, const struct period *period)
{
	return scale(period->place_ms + period->end_ms - period->start_ms, AXIS_UNITS,
		     periods->length_ms);
}

#endif
