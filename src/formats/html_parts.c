/* What the page and its graphs share: escaping, and the colours of subsystems. */
#include "formats/html_parts.h"

#include <stdio.h>
#include <string.h>

#include "base/crc32.h"
#include "base/escape.h"
#include "base/parse.h"

void add_markup_text(struct text *out, const char *text)
{
	for (; *text; text++) {
		if (strchr("<>&\"'", *text))
			text_printf(out, "&#%d;", *text);
		else
			text_add_char(out, *text);
	}
}

static void add_html(struct text *out, const char *name)
{
	struct text safe = { 0 };

	text_escape_name(&safe, name);
	add_markup_text(out, text_string(&safe));
	text_deinit(&safe);
}

void add_element(struct text *out, const char *open, const char *name, const char *close)
{
	text_add(out, open);
	add_html(out, name);
	text_add(out, close);
}

/* All are light enough for dark text. Those that meet on a router differ most. */
static uint32_t rgb_of(const char *subsystem)
{
	static const struct {
		const char *subsystem;
		uint32_t rgb;
	} known[] = {
		{ "idle", 0xd3d9df },      { "other", 0xa3adb9 },     { "", 0xc3cbd4 },
		{ "netfilter", 0xf08a8a }, { "netcore", 0x7db4f0 },   { "routing", 0x86cf8f },
		{ "driver", 0xf5a962 },    { "skb", 0xbfa0ea },       { "qdisc", 0xe6cf62 },
		{ "bridge", 0x5fcfc8 },    { "transport", 0xf0a3d0 }, { "memory", 0xcba684 },
		{ "copy", 0xb5d94f },      { "locks", 0xf6c9a8 },     { "interrupts", 0x9aa0f5 },
		{ "irqs-off", 0xc9ccfa },  { "scheduler", 0xa6e3f2 }, { "timers", 0xb9e8c9 },
		{ "crypto", 0xe08fef },    { "ipsec", 0xff7fb0 },     { "wireless", 0x4fc3f0 },
		{ "tunnel", 0x5cc79a },    { "packet", 0xf7e9a0 },    { "filesystem", 0xaab56b },
		{ "storage", 0xd9b23c },   { "console", 0xff9666 },   { "rcu", 0x8fb8b4 },
		{ "dma", 0xd4a0ac },       { "iommu", 0xebc7f0 },     { "unaligned", 0xfac4c4 },
	};
	uint32_t hash = crc32_add(0, subsystem, strlen(subsystem));

	for (size_t i = 0; i < COUNT_OF(known); i++)
		if (equal(subsystem, known[i].subsystem))
			return known[i].rgb;
	return 0x808080 | (hash & 0x7f7f7f);
}

struct short_text colour_of(const char *subsystem)
{
	struct short_text colour;

	snprintf(colour.text, sizeof colour.text, "#%06" PRIx32, rgb_of(subsystem));
	return colour;
}

void add_legend_entry(struct text *out, const char *colour, const char *name)
{
	text_printf(out, "<span><i style=\"background:%s\"></i>", colour);
	add_element(out, "", name, "</span>");
}
