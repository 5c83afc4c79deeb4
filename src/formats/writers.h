/* One writer for each row of the format table. */
#ifndef KTICKS_FORMATS_WRITERS_H
#define KTICKS_FORMATS_WRITERS_H

#include "document/document.h"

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
