#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"

static char paths[4][32];

uint32_t random_below(uint64_t *seed, uint32_t limit)
{
	*seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
	return (uint32_t)((*seed >> 32) * limit >> 32);
}

static void remove_scratch_files(void)
{
	for (size_t slot = 0; slot < COUNT_OF(paths); slot++)
		if (paths[slot][0])
			unlink(paths[slot]);
}

const char *scratch_file(size_t slot, const struct text *content)
{
	int descriptor;

	if (paths[slot][0])
		unlink(paths[slot]);
	else
		atexit(remove_scratch_files);
	snprintf(paths[slot], sizeof paths[slot], "scratch.XXXXXX");
	descriptor = mkstemp(paths[slot]);
	assert_true(descriptor >= 0 && write_all(descriptor, content->bytes, content->length));
	close(descriptor);
	return paths[slot];
}
