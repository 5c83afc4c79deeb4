#include "pages/incidents.h"

#include "base/clock.h"

void screen_incidents(struct screen *screen, const struct incidents *incidents, size_t most,
		      bool are_brief)
{
	size_t first = incidents->count - (size_t)min_u64(most, incidents->count);
	struct text line = { 0 };

	if (first > 0) {
		text_printf(&line, "[%zu earlier; -n 0 shows all]", first);
		screen_paragraph(screen, line.bytes, 0, 3, PLAIN);
	}
	for (size_t i = first; i < incidents->count; i++) {
		const struct finding *incident = &incidents->list[i];

		text_truncate(&line, 0);
		text_printf(&line, "%zu. ", i + 1);
		text_add(&line, local_span(incident->start_ms, incident->end_ms).text);
		text_printf(&line, are_brief ? ": %s." : ": %s: %s.", incident->title.bytes,
			    incident->evidence.bytes);
		screen_paragraph(screen, line.bytes, 0, 3, ALARM);
		screen_command(screen, incident->advice.bytes, 3);
	}
	text_deinit(&line);
}

void screen_against_normal(struct document *document)
{
	struct health_names names = { 0 };
	struct health health = health_from(document->findings, document->profile, &names);
	struct text facts = { 0 }, line = { 0 };

	describe_against_normal(&facts, &document->timeline->normal, &health, true);
	text_printf(&line, "In this span, %s.", text_string(&facts));
	if (facts.length > 0)
		screen_paragraph(&document->screen, line.bytes, 0, 2, PLAIN);
	text_deinit(&line);
	text_deinit(&facts);
	health_names_deinit(&names);
}
