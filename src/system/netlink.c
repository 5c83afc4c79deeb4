#include "system/netlink.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"

enum { IS_REQUEST = 1, IS_DUMP = 0x300, FIRST_OWN_TYPE = 16, TYPE_BITS = 0x3fff };
enum { REPLY_BYTES = 32768 };

struct header {
	uint32_t length;
	uint16_t type, flags;
	uint32_t sequence, port;
};

struct bytes bytes_after(struct bytes bytes, size_t skipped)
{
	return skipped <= bytes.length && bytes.start
		       ? (struct bytes){ bytes.start + skipped, bytes.length - skipped }
		       : (struct bytes){ 0 };
}

static void copy_start(void *to, size_t size, struct bytes from)
{
	memset(to, 0, size);
	if (from.length >= size)
		memcpy(to, from.start, size);
}

uint32_t word_at(struct bytes bytes, size_t offset)
{
	uint32_t word;

	copy_start(&word, sizeof word, bytes_after(bytes, offset));
	return word;
}

uint64_t number_of(struct bytes value)
{
	uint64_t wide;
	uint16_t half;

	copy_start(&wide, sizeof wide, value);
	copy_start(&half, sizeof half, value);
	return value.length >= 8   ? wide
	       : value.length >= 4 ? word_at(value, 0)
	       : value.length == 1 ? value.start[0]
				   : half;
}

/* Messages and attributes both count their header in their length, and are padded to words. */
static bool take_piece(struct bytes *run, size_t length, size_t header_bytes, struct bytes *content)
{
	if (length < header_bytes || length > run->length)
		return false;
	*content = (struct bytes){ run->start + header_bytes, length - header_bytes };
	*run = bytes_after(*run, (length + 3) / 4 * 4);
	return true;
}

int next_attribute(struct bytes *run, struct bytes *value)
{
	uint16_t length_and_type[2];

	copy_start(length_and_type, sizeof length_and_type, *run);
	return take_piece(run, length_and_type[0], sizeof length_and_type, value)
		       ? length_and_type[1] & TYPE_BITS
		       : -1;
}

struct bytes attribute_in(struct bytes run, int type)
{
	struct bytes value;

	for (int found; (found = next_attribute(&run, &value)) >= 0;)
		if (found == type)
			return value;
	return (struct bytes){ 0 };
}

bool netlink_parse(struct bytes reply, netlink_reader *read, void *context)
{
	while (reply.length > 0) {
		struct header header;
		struct bytes message;

		copy_start(&header, sizeof header, reply);
		if (header.type < FIRST_OWN_TYPE ||
		    !take_piece(&reply, header.length, sizeof header, &message))
			return false;
		read(context, message);
	}
	return true;
}

void netlink_ask(const struct netlink_request *request, netlink_reader *read, void *context)
{
	struct header header = { (uint32_t)(sizeof header + request->length), request->type,
				 .flags = request->is_dump ? IS_REQUEST | IS_DUMP : IS_REQUEST };
	int link = socket(AF_NETLINK, SOCK_RAW, (int)request->protocol);
	unsigned char *reply = allocate(REPLY_BYTES, 1);
	bool has_more;

	memcpy(reply, &header, sizeof header);
	memcpy(reply + sizeof header, request->body, request->length);
	has_more = write_all(link, reply, header.length);
	while (has_more) {
		ssize_t length = read_some(link, reply, REPLY_BYTES);

		has_more = length > 0 &&
			   netlink_parse((struct bytes){ reply, (size_t)length }, read, context) &&
			   request->is_dump;
	}
	free(reply);
	close(link);
}
