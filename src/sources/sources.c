#include "sources/sources.h"

#include "base/parse.h"
#include "sources/histogram.h"
#include "sources/kmod.h"

extern const struct source sampler_source, drops_source;

const struct source *const sources[] = { &histogram_source, &sampler_source, &kmod_source,
					 &drops_source, NULL };

const struct source mixed_source = { .name = "mixed", .title = "several sources" };

const struct source listing_source = { .name = "listing",
				       .title = "a listing",
				       .meaning = "samples, as another profiler listed them",
				       .abilities = IS_LISTING | GIVES_LABEL(LABEL_CPU) |
						    GIVES_LABEL(LABEL_PROCESS) |
						    GIVES_LABEL(LABEL_CONTEXT) };

const struct source *find_source(const char *name)
{
	for (size_t i = 0; name && sources[i]; i++)
		if (equal(sources[i]->name, name))
			return sources[i];
	if (name && equal(name, listing_source.name))
		return &listing_source;
	return name && equal(name, mixed_source.name) ? &mixed_source : NULL;
}

const struct source *first_source_that_can(unsigned abilities)
{
	size_t i = 0;

	while (sources[i] && !source_can(sources[i], abilities))
		i++;
	return sources[i];
}

static const struct source *first_usable(const char *root, unsigned abilities, struct error *error)
{
	const struct source *const *source;
	struct error reason = { 0 };

	error_deinit(error);
	for (source = sources; *source; source++) {
		if (!source_can(*source, abilities) ||
		    (source_can(*source, COUNTS_DROPS) && !(abilities & GIVES_LABEL(LABEL_REASON))))
			continue;
		if ((*source)->probe(root, &reason))
			break;
		if (error->message.length == 0)
			error_set(error, "%s", text_string(&reason.message));
		else
			error_add_line(error, "Also, %s", text_string(&reason.message));
	}
	error_deinit(&reason);
	return *source;
}

const struct source *choose_source(const char *root, unsigned needed, unsigned wished,
				   struct error *error)
{
	const struct source *source = first_usable(root, needed | wished, error);

	return source || !wished ? source : first_usable(root, needed, error);
}
