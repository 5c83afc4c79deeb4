/* What the page and its graphs share: escaping, and the colours of subsystems. */
#include "formats/html.h"

#include <stdio.h>
#include <string.h>

#include "base/crc32.h"
#include "base/escape.h"
#include "base/parse.h"

static void add_text(struct text *out, const char *text, bool is_name)
{
	struct text safe = { 0 };

	text_escape(&safe, text, is_name ? "\\" : "");
	for (const char *at = text_string(&safe); *at; at++) {
		if (strchr("<>&\"'", *at))
			text_printf(out, "&#%d;", *at);
		else
			text_add_char(out, *at);
	}
	text_deinit(&safe);
}

void add_html(struct text *out, const char *markup, ...)
{
	va_list texts;

	va_start(texts, markup);
	for (; *markup; markup++) {
		if (starts_with(markup, "%s") || starts_with(markup, "%p"))
			add_text(out, va_arg(texts, const char *), *++markup == 's');
		else
			text_add_char(out, *markup);
	}
	va_end(texts);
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
	add_html(out, "<span><i style=\"background:%s\"></i>%s</span>", colour, name);
}
