#include "system/qdiscs.h"

#include <inttypes.h>
#include <net/if.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/parse.h"
#include "system/kernel_files.h"

enum { ROUTE_PROTOCOL = 0, NEW_QDISC = 36, GET_QDISC = 38, DUMP_REQUEST = 0x301 };
/* The oldest form of the statistics, which every kernel still gives. */
enum { ATTRIBUTE_KIND = 1, ATTRIBUTE_STATISTICS = 3 };
enum { REPLY_BYTES = 32768 };

/* nlmsghdr, and then tcmsg. */
struct message {
	uint32_t length;
	uint16_t type, flags;
	uint32_t sequence, port;
	uint32_t family_and_padding;
	int32_t interface;
	uint32_t handle, parent, info;
};

struct attribute {
	uint16_t length, type;
};

struct statistics {
	uint32_t bytes[2], packets, drops, overlimits, rates[2], queued;
};

static size_t aligned(size_t length)
{
	return (length + 3) / 4 * 4;
}

/* Copies as much of its value as there is, and as fits. */
static void copy_attribute(const struct message *message, uint16_t type, void *value, size_t room)
{
	const struct attribute *attribute;

	for (size_t at = sizeof *message; at + sizeof *attribute <= message->length;
	     at += aligned(attribute->length)) {
		attribute = (const void *)((const char *)message + at);
		if (attribute->length < sizeof *attribute ||
		    at + attribute->length > message->length)
			return;
		if (attribute->type == type)
			memcpy(value, attribute + 1,
			       (size_t)min_u64(attribute->length - sizeof *attribute, room));
	}
}

static void add_qdisc(struct grid *grid, const struct message *message, int link)
{
	struct ifreq interface = { .ifr_ifindex = message->interface };
	struct statistics statistics = { 0 };
	struct grid_row row = { 0 };
	char kind[IFNAMSIZ] = "", *label;

	copy_attribute(message, ATTRIBUTE_KIND, kind, sizeof kind - 1);
	copy_attribute(message, ATTRIBUTE_STATISTICS, &statistics, sizeof statistics);
	if (equal(kind, "noqueue") || ioctl(link, SIOCGIFNAME, &interface) != 0)
		return;
	label = format_string("%s/%" PRIx32, interface.ifr_name, message->parent);
	row.description = format_string("%s %" PRIu32, kind, statistics.queued);
	grid_row_append(&row, statistics.packets);
	grid_row_append(&row, statistics.drops);
	grid_row_append(&row, statistics.overlimits);
	grid_add_row(grid, label, row, 1);
	free(label);
}

bool qdiscs_parse(struct grid *grid, int link, const char *reply, size_t length)
{
	const struct message *message;

	for (size_t at = 0; at < length; at += aligned(message->length)) {
		message = (const void *)(reply + at);
		if (at + sizeof *message > length || message->type != NEW_QDISC ||
		    message->length < sizeof *message || message->length > length - at)
			return false;
		add_qdisc(grid, message, link);
	}
	return true;
}

void gather_qdiscs(struct grid *grid, const char *root, const struct counters *before)
{
	static const struct message request = { .length = sizeof request,
						.type = GET_QDISC,
						.flags = DUMP_REQUEST };
	int link = is_live_root(root) ? socket(AF_NETLINK, SOCK_RAW, ROUTE_PROTOCOL) : -1;
	ssize_t length;
	char *reply;

	(void)before;
	if (link < 0)
		return;
	reply = allocate(REPLY_BYTES, 1);
	if (write_all(link, &request, sizeof request))
		grid_add_number(grid, PRESENCE_ROW, 0, NULL);
	while (grid->labels.count > 0 && (length = read_some(link, reply, REPLY_BYTES)) > 0 &&
	       qdiscs_parse(grid, link, reply, (size_t)length))
		continue;
	free(reply);
	close(link);
}
