/* The formats that a document can be written in. */
#ifndef KTICKS_FORMATS_FORMATS_H
#define KTICKS_FORMATS_FORMATS_H

#include "document/document.h"

/* The first is the default. Ends with a NULL name. */
extern const struct format formats[];

/* Adds the names of the formats that show tables, or of all. */
void list_formats(struct text *out, bool of_profiles_too, const char *separator);

void write_tsv(struct text *out, const struct document *document);
void write_post(struct text *out, const struct document *document);
void write_json(struct text *out, const struct document *document);
void write_html(struct text *out, const struct document *document);
void write_pprof(struct text *out, const struct document *document);
void write_folded(struct text *out, const struct document *document);
void write_callgrind(struct text *out, const struct document *document);
void write_prometheus(struct text *out, const struct document *document);

/* What Prometheus is told, over the intervals of a series. A zeroed struct has none. */
struct exporter {
	struct tally series[DIMENSION_COUNT]; /* the keys are label lists */
	/* For each series: the last interval in which it had enough ticks to be admitted. */
	struct tally last_hot[DIMENSION_COUNT];
	struct tally losses,
		findings; /* every cause and id so far, so that none of them vanishes */
	uint64_t ticks, lost, packets, intervals;
};

void exporter_deinit(struct exporter *exporter);

/* In quotes. It has no <, so it is safe inside a page too. */
void add_json_string(struct text *out, const char *string);

#endif
