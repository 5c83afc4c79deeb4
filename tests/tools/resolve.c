/* resolve FOLDER ADDRESS...: names each address as the sampler would, for a mirrored folder. */
#include <stdio.h>

#include "base/parse.h"
#include "profile/attribute.h"
#include "profile/search.h"
#include "sources/sources.h"

static void print_name(const struct symbols *symbols, uint64_t address)
{
	struct samples samples = { .width = 1 };
	struct profile profile = { 0 };

	samples_add(&samples, &(struct sample){ .address = address, .count = 1 });
	profile_attribute(&profile, &samples, symbols);
	printf("%s %s\n", profile.functions[0].name, profile.functions[0].module);
	profile_deinit(&profile);
	samples_deinit(&samples);
}

int main(int count, char **arguments)
{
	struct reading reading = { .samples.source = find_source("sampler") };
	struct search search = { .root = "/nonexistent" };
	struct symbols symbols = { 0 };
	struct error error = { 0 };
	bool ok = count > 1 &&
		  reading_describe_folder(&reading, arguments[1], SCOPE_BASIC, &error) &&
		  symbols_search(&symbols, &search, &reading, NULL, &error);
	uint64_t address;

	for (int i = 2; ok && i < count; i++)
		if (parse_hex(arguments[i], &address))
			print_name(&symbols, address);
	fputs(text_string(&error.message), stderr);
	symbols_deinit(&symbols);
	reading_deinit(&reading);
	error_deinit(&error);
	return !ok;
}
