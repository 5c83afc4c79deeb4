#include "symbols/build_id.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/input.h"

/* A note has three words (the sizes of its owner's name and its value, its type), then those two.
 */
enum { SIZE_AT = 4, TYPE_AT = 8, OWNER_AT = 12, VALUE_AT = 16, MOST_NOTE_BYTES = 4096 };

char *build_id_in(const char *notes, size_t length)
{
	const unsigned char *note = (const unsigned char *)notes;
	struct text hex = { 0 };

	for (; length >= VALUE_AT && hex.length == 0; note += 4, length -= 4) {
		/* Both numbers are below 256, so it does not matter which end holds them. */
		size_t size = note[SIZE_AT] | note[SIZE_AT + 3];

		if (memcmp(note + OWNER_AT, "GNU", 4) == 0 &&
		    note[TYPE_AT] + note[TYPE_AT + 3] == 3 && size <= length - VALUE_AT)
			for (size_t i = 0; i < size; i++)
				text_printf(&hex, "%02x", note[VALUE_AT + i]);
	}
	return hex.bytes;
}

char *read_build_id(const char *root, const char *module)
{
	char *path = format_string(module ? "%s/sys/module/%s/notes/.note.gnu.build-id"
					  : "%s/sys/kernel/notes",
				   root, module);
	struct input input;
	char *id = NULL;

	if (is_regular_file(path) && input_open_raw(&input, path, IGNORED)) {
		input_peek(&input, MOST_NOTE_BYTES);
		id = build_id_in(input.block, input.end);
		input_close(&input);
	}
	free(path);
	return id;
}
