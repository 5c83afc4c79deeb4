/* Asks the kernel through netlink. Whatever a reply lacks, or has too little of, reads as 0. */
#ifndef KTICKS_SYSTEM_NETLINK_H
#define KTICKS_SYSTEM_NETLINK_H

#include "base/common.h"

/* Borrowed. A message, a run of attributes, or the value of one. */
struct bytes {
	const unsigned char *start; /* NULL if there are none at all */
	size_t length;
};

struct bytes bytes_after(struct bytes bytes, size_t skipped);
uint32_t word_at(struct bytes bytes, size_t offset);
/* An unsigned value of any width. */
uint64_t number_of(struct bytes value);
/* Takes the first attribute off the run, and returns its type, or -1 after the last. */
int next_attribute(struct bytes *run, struct bytes *value);
struct bytes attribute_in(struct bytes run, int type);

static inline uint64_t number_in_attribute(struct bytes run, int type)
{
	return number_of(attribute_in(run, type));
}

/* Given each message of a reply, without its netlink header. */
typedef void netlink_reader(void *context, struct bytes message);

enum netlink_protocol { ROUTING = 0, GENERIC = 16 };

struct netlink_request {
	enum netlink_protocol protocol;
	uint16_t type;
	bool is_dump;
	const void *body;
	size_t length;
};

void netlink_ask(const struct netlink_request *request, netlink_reader *read, void *context);
/* One datagram of a reply. False if it holds the end. */
bool netlink_parse(struct bytes reply, netlink_reader *read, void *context);

#endif
