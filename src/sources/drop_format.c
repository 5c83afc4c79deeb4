#include "sources/drop_format.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "base/text.h"

/* The number after `label`, on the line of the format that has `field`. 0 if there is none. */
static uint64_t number_in(const char *format, const char *field, const char *label)
{
	const char *at = strstr(format, field);
	uint64_t number = 0;

	at = at ? strstr(at, label) : NULL;
	if (at) {
		at += strlen(label);
		scan_decimal(&at, &number);
	}
	return number;
}

static uint32_t offset_of(const char *format, const char *field)
{
	uint64_t offset = number_in(format, field, "offset:");

	return offset <= LONGEST_DROP_RECORD - sizeof offset ? (uint32_t)offset : 0;
}

uint64_t drop_format_parse(struct drop_format *format, char *text)
{
	format->location_at = offset_of(text, " location;");
	format->location_bytes = (uint32_t)number_in(text, " location;", "size:");
	format->reason_at = offset_of(text, " reason;");
	format->text = text;
	return number_in(text, "ID:", " ");
}

/* The format has each as { 2, "NOT_SPECIFIED" }. */
char *name_of_reason(const struct drop_format *format, uint32_t reason)
{
	char *lead = format_string("{ %" PRIu32 ", \"", reason);
	const char *name = strstr(format->text, lead);

	name = name ? name + strlen(lead) : NULL;
	free(lead);
	return name ? copy_bytes(name, strcspn(name, "\"")) : format_string("%" PRIu32, reason);
}
