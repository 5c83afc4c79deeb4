/* A command's result, ready for any format. A page fills one in, and a format writes it out. */
#ifndef KTICKS_DOCUMENT_DOCUMENT_H
#define KTICKS_DOCUMENT_DOCUMENT_H

#include "document/screen.h"
#include "history/incidents.h"
#include "triage/findings.h"

struct exporter;
struct document;

struct format {
	const char *name, *extension;
	void (*write)(struct text *out, const struct document *document);
	/* Every file of a series starts alike, up to one of these characters. May be NULL. */
	const char *signature_end;
	enum medium medium; /* beside data, notes go to standard error */
	bool needs_profile; /* it shows a profile, not tables, so only some commands have it */
	bool needs_offsets;
	bool needs_counters; /* all that triage reads */
	bool is_binary;
	bool is_public;         /* it is for a forum, whatever terminal it passes through */
	bool shows_running_sum; /* in a series, because it cannot be appended to */
	bool is_whole_file;     /* so a periodic command replaces the file instead of appending */
};

struct document {
	/* The caller sets these. */
	const struct format *format;
	struct screen screen; /* its style; its text is the body of the table format */
	struct view view;

	bool is_periodic;          /* one of a series, each with its time */
	bool continues;            /* not the first of that series */
	struct exporter *exporter; /* Prometheus counters that go on growing; may be NULL */

	const char *title;
	/* For a page: the line of the heading that says which ticks are kept, or NULL; the one that
	 * names the host and the time; and the span of all its times. */
	const char *filter, *origin;
	uint64_t earliest_ms, latest_ms;
	bool shows_addresses, names_hosts;
	struct tally heading, notes;
	const char *summary;   /* the line of the heading that says what was measured */
	struct table facts;    /* one row, for data */
	struct table **tables; /* the first is the main one, and all that TSV shows */
	size_t table_count;
	const struct table *ranking; /* the one of them that ranks the profile, or NULL */

	/* Borrowed, and NULL where the page has none. */
	const struct profile *profile, *earlier; /* B and A, or two intervals of a series */
	struct timeline *timeline;               /* a page adds to its catalogue */
	const struct findings *findings;
	const struct incidents *incidents;
	bool shows_findings, shows_incidents; /* as triage's answer */
	bool is_span;                         /* it shows a part of a log that the user chose */
};

void document_deinit(struct document *document);
/* The table is the document's. The title is for a page. */
struct table *document_start_table(struct document *document, const char *name, const char *title);

/* On a screen, this draws the table at the end of the text. */
void document_draw_table(struct document *document, const struct table *table);

static inline size_t incident_count(const struct document *document)
{
	return document->incidents ? document->incidents->count : 0;
}

static inline bool document_is_for_screen(const struct document *document)
{
	return document->format->medium == FOR_SCREEN;
}

static inline bool document_is_for_page(const struct document *document)
{
	return document->format->medium == FOR_PAGE;
}

/* How many of `count` rows to show. `screen_default` applies to the table format without -n. */
size_t document_limit(const struct document *document, size_t count, size_t screen_default);

void write_screen(struct text *out, const struct document *document);

#endif
