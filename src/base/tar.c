#include "base/tar.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/parse.h"

enum { BLOCK = 512, LONGEST_EXTENSION = 65536 };

struct header {
	char name[100], unused[24], size[12], time[12], checksum[8], type, link[100], magic[6];
	char owner_and_device[82], folder[155], padding[12];
};

bool tar_is_next(struct input *input)
{
	return input_peek(input, BLOCK) &&
	       memcmp(input->block + input->start + offsetof(struct header, magic), "ustar", 5) ==
		       0;
}

static bool fail_as_damaged(struct input *input)
{
	input_fail(input, "is a tar archive that is damaged or cut off; download it again");
	return false;
}

static bool fail_to_unpack(struct input *input)
{
	input_fail(input,
		   "cannot unpack a file to /tmp (%s); unpack it elsewhere, and name that folder",
		   strerror(errno));
	return false;
}

static uint64_t octal(const char *field, size_t width)
{
	uint64_t value = 0;

	for (size_t i = 0; i < width; i++)
		if (field[i] >= '0' && field[i] <= '7')
			value = value * 8 + (uint64_t)(field[i] - '0');
	return value;
}

static bool is_sound(struct header header)
{
	uint64_t stated = octal(header.checksum, sizeof header.checksum), sum = 0;

	memset(header.checksum, ' ', sizeof header.checksum);
	for (size_t i = 0; i < sizeof header; i++)
		sum += ((const unsigned char *)&header)[i];
	return sum == stated;
}

/* False at the end of the archive, and on failure. */
static bool read_header(struct input *input, struct header *header)
{
	if (!input_peek(input, BLOCK))
		return fail_as_damaged(input);
	memcpy(header, input->block + input->start, BLOCK);
	input->start += BLOCK;
	/* The limit on size is for each file. */
	input->bytes_read = 0;
	return header->name[0] != '\0' && (is_sound(*header) || fail_as_damaged(input));
}

/* Copies to `copy`, unless that is negative. */
static bool pass_bytes(struct input *input, uint64_t count, int copy)
{
	while (count > 0) {
		size_t part;

		if (!input_peek(input, 1))
			return fail_as_damaged(input);
		part = (size_t)min_u64(count, input->end - input->start);
		if (copy >= 0 && !write_all(copy, input->block + input->start, part))
			return fail_to_unpack(input);
		input->start += part;
		count -= part;
	}
	return true;
}

/* A long name comes before its file: bare from GNU tar, or as "LENGTH path=NAME" in a line. */
static char *peek_at_long_name(struct input *input, char type, uint64_t size)
{
	char *text, *name;

	if (size > LONGEST_EXTENSION || !input_peek(input, (size_t)size))
		return NULL;
	text = copy_bytes(input->block + input->start, (size_t)size);
	if (type == 'L')
		return text;
	name = strstr(text, " path=");
	if (name)
		name = copy_bytes(name + 6, strcspn(name + 6, "\n"));
	free(text);
	return name;
}

static char *path_of(const struct input *input, const struct header *header, const char *long_name)
{
	/* GNU's form has other things where POSIX has the folder. */
	bool has_folder = header->magic[5] == '\0' && header->folder[0];

	if (long_name)
		return format_string("%s/%s", input->name, long_name);
	return format_string("%s/%.*s%s%.100s", input->name,
			     has_folder ? (int)sizeof header->folder : 0, header->folder,
			     has_folder ? "/" : "", header->name);
}

/* An ELF file is read out of order, and may be larger than memory, so it goes by way of a nameless
 * file. */
static void visit_file(struct input *input, const struct tar_visitor *visitor, const char *path,
		       uint64_t size)
{
	char spool[] = "/tmp/kticks.XXXXXX";
	int descriptor = mkstemp(spool);
	struct input file;

	if (descriptor < 0 || unlink(spool) != 0) {
		fail_to_unpack(input);
	} else if (!pass_bytes(input, size, descriptor)) {
		close(descriptor);
	} else {
		lseek(descriptor, 0, SEEK_SET);
		input->failed = !input_adopt(&file, descriptor, path, input->error) ||
				!visitor->read(visitor->context, &file);
	}
}

void tar_visit(struct input *input, const struct tar_visitor *visitor)
{
	struct header header;
	char *long_name = NULL;

	for (uint32_t count = 0; !input->failed && read_header(input, &header); count++) {
		uint64_t size = octal(header.size, sizeof header.size);
		char *path = path_of(input, &header, long_name);

		free(long_name);
		long_name = header.type == 'L' || header.type == 'x'
				    ? peek_at_long_name(input, header.type, size)
				    : NULL;
		if (count == MAX_INPUTS)
			input_fail_over_limit(input, MAX_INPUTS, "files");
		else if ((header.type == '0' || header.type == '\0') &&
			 visitor->wants(visitor->context, path))
			visit_file(input, visitor, path, size);
		else
			pass_bytes(input, size, -1);
		pass_bytes(input, (BLOCK - size % BLOCK) % BLOCK, -1);
		free(path);
	}
	free(long_name);
}
