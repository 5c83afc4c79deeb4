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

/* In quotes. It has no <, so it is safe inside a page too. */
void add_json_string(struct text *out, const char *string);

#endif
