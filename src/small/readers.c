/*
 * In the place of symbols/map_elf.c, symbols/listing.c, base/tar.c, listings/listing.c,
 * snapshot/encodings.c, cli/load_log.c and profile/late_names.c: what only a full build reads.
 */
#include "base/tar.h"
#include "cli/load.h"
#include "listings/listing.h"
#include "snapshot/encodings.h"
#include "snapshot/snapshot.h"
#include "symbols/loader.h"

void parse_elf(struct loader *loader)
{
	input_fail(loader->input, "is an ELF file, which the small build cannot read; use "
				  "System.map, or a full build");
}

void adopt_module_listing(struct loader *loader)
{
	(void)loader;
}

bool tar_is_next(struct input *input)
{
	(void)input;
	return false;
}

void tar_visit(struct input *input, const struct tar_visitor *visitor)
{
	(void)input, (void)visitor;
}

void snapshot_or_listing_parse(struct profile *profile, struct input *input)
{
	snapshot_parse(profile, input);
}

const char *advice_for_encoded_line(const char *line)
{
	(void)line;
	return NULL;
}

bool name_stored(struct run *run, struct profile *profile)
{
	return profile->nameless_count == 0 || !has_option(run, OPTION(MAP)) ||
	       lacks(run, "naming of snapshots");
}

void late_names_deinit(struct late_names *names)
{
	(void)names;
}

bool load_log(struct run *run, const char *folder, struct loaded *loaded)
{
	(void)folder, (void)loaded;
	return lacks(run, "a reader for logs");
}
