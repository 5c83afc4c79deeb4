/* The parts of the HTML page. */
#ifndef KTICKS_FORMATS_HTML_H
#define KTICKS_FORMATS_HTML_H

#include "document/document.h"

extern const char html_style[], html_script[];

/* For text that is already printable. */
void add_markup_text(struct text *out, const char *text);
/* For a name as it came. */
void add_html(struct text *out, const char *name);

/* Subsystems in the order in which they get colours, which is by their ticks. */
struct palette {
	struct tally subsystems;
};

void choose_colours(struct palette *palette, const struct document *document);
/* A class of html_style. */
struct digits palette_class(const struct palette *palette, const char *subsystem);

void add_flame_graph(struct text *out, const struct document *document,
		     const struct palette *palette);
void add_timeline_graph(struct text *out, const struct timeline *timeline,
			const struct palette *palette);

#endif
