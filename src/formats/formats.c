#include "formats/formats.h"

const struct format formats[] = {
	{ "table", ".txt", .write = write_screen, .medium = FOR_SCREEN },
	{ "post", ".post", .write = write_post, .medium = FOR_SCREEN, .is_public = true },
	{ "tsv", ".tsv", .write = write_tsv, .signature_end = "\n" },
	{ "json", ".json", .write = write_json, .signature_end = ":" },
	{ "html", ".html", .write = write_html, .medium = FOR_PAGE, .is_whole_file = true },
	{ "pprof", ".pb.gz", .write = write_pprof, .needs_profile = true, .needs_offsets = true,
	  .is_binary = true, .shows_running_sum = true, .is_whole_file = true },
	{ "folded", ".folded", .write = write_folded, .needs_profile = true },
	{ "callgrind", ".callgrind", .write = write_callgrind, .needs_profile = true,
	  .shows_running_sum = true, .is_whole_file = true },
	{ "prometheus", ".prom", .write = write_prometheus, .needs_profile = true,
	  .needs_counters = true, .is_whole_file = true },
	{ 0 },
};

void list_formats(struct text *out, bool of_profiles_too, const char *separator)
{
	for (const struct format *format = formats; format->name; format++)
		if (of_profiles_too || !format->needs_profile)
			text_printf(out, "%s%s", format == formats ? "" : separator, format->name);
}
