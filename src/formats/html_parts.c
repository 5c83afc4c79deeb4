/* What the page and its graphs share: escaping, and the colours of subsystems. */
#include "formats/html.h"

#include <stdio.h>
#include <string.h>

#include "analysis/subsystems.h"
#include "base/escape.h"
#include "base/parse.h"

#define COLOURS 10

void add_markup_text(struct text *out, const char *text)
{
	for (; *text; text++) {
		if (strchr("<>&\"'", *text))
			text_printf(out, "&#%d;", *text);
		else
			text_add_char(out, *text);
	}
}

void add_html(struct text *out, const char *name)
{
	struct text safe = { 0 };

	text_escape_name(&safe, name);
	add_markup_text(out, text_string(&safe));
	text_deinit(&safe);
}

struct digits palette_class(const struct palette *palette, const char *subsystem)
{
	size_t colour = tally_find_string(&palette->subsystems, subsystem);
	struct digits class = { "rest" };

	if (equal(subsystem, SUBSYSTEM_IDLE))
		class = (struct digits){ "idle" };
	else if (colour < COLOURS)
		snprintf(class.text, sizeof class.text, "c%zu", colour);
	return class;
}

void choose_colours(struct palette *palette, const struct document *document)
{
	struct view view = view_by(&document->view, BY_SUBSYSTEM);
	struct ranking ranking;

	rank(&ranking, document->profile, &view);
	for (size_t i = 0; i < ranking.count && palette->subsystems.count < COLOURS; i++)
		if (!matches_any(SUBSYSTEM_IDLE " " SUBSYSTEM_OTHER, ranking.rows[i].label))
			tally_intern(&palette->subsystems, ranking.rows[i].label);
	ranking_deinit(&ranking);
}
