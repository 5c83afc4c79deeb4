/* Text and colours, as every part of the page writes them. */
#ifndef KTICKS_FORMATS_HTML_PARTS_H
#define KTICKS_FORMATS_HTML_PARTS_H

#include "base/ratio.h"
#include "base/text.h"

/* For text that is already printable. */
void add_markup_text(struct text *out, const char *text);
/* For a name as it came, between two pieces of markup. */
void add_element(struct text *out, const char *open, const char *name, const char *close);

/* As #rrggbb. It depends on the name alone, so it is the same on every page. */
struct short_text colour_of(const char *subsystem);
void add_legend_entry(struct text *out, const char *colour, const char *name);

#endif
