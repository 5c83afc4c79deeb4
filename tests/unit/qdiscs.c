/* The walk over qdiscs and their classes, against a stand-in for the kernel. */
#include "support.h"

#include <net/if.h>
#include <stdio.h>

#include "system/qdiscs.h"

enum { GET_QDISC = 38, GET_CLASS = 42, GET_FILTER = 46, MOST_REQUESTS = 10 };

/* What the kernel answers to one type of request. A list ends with a NULL kind. */
struct reply {
	const char *kind;
	uint32_t request, handle, parent, packets;
};

static const struct reply *replies;
static unsigned requests;

/* A tcmsg, TCA_KIND and TCA_STATS. A tenth of the packets were dropped. */
static void give_qdisc(netlink_reader *read, void *context, const struct reply *reply)
{
	struct {
		uint32_t place[5];
		uint16_t kind_header[2];
		char kind[8];
		uint16_t statistics_header[2];
		uint32_t statistics[10];
	} message = { { 0, 1, reply->handle, reply->parent },
		      { 12, 1 },
		      "",
		      { 44, 3 },
		      { [2] = reply->packets, reply->packets / 10 } };

	snprintf(message.kind, sizeof message.kind, "%s", reply->kind);
	read(context, (struct bytes){ (const unsigned char *)&message, sizeof message });
}

/* TCA_OPTIONS, TCA_U32_POLICE and TCA_POLICE_TBF as in Linux 2.4, at 125,000 bytes a second. */
static void give_policer(netlink_reader *read, void *context)
{
	const struct {
		uint32_t place[5];
		uint16_t headers[3][2];
		uint32_t policer[11];
	} message = { { 0 }, { { 56, 2 }, { 52, 6 }, { 48, 1 } }, { [7] = 125000 } };

	read(context, (struct bytes){ (const unsigned char *)&message, sizeof message });
}

/* The linker puts these in the place of the real ones. */
char *__wrap_if_indextoname(unsigned index, char *name)
{
	snprintf(name, IF_NAMESIZE, "wan%u", index);
	return name;
}

void __wrap_netlink_ask(const struct netlink_request *request, netlink_reader *read, void *context)
{
	assert_true(++requests < MOST_REQUESTS);
	for (const struct reply *reply = replies; reply->kind; reply++)
		if (reply->request == request->type)
			give_qdisc(read, context, reply);
	if (request->type == GET_FILTER)
		give_policer(read, context);
}

static struct grid gather_from(const struct reply *kernel)
{
	struct grid grid = { 0 };

	replies = kernel;
	requests = 0;
	gather_qdiscs(&grid, "", NULL);
	return grid;
}

static void assert_row(const struct grid *grid, const char *label, uint64_t drops,
		       const char *description)
{
	const struct grid_row *row = grid_find(grid, label);

	assert_non_null(row);
	assert_int_equal(grid_row_value(row, QDISC_DROPS), drops);
	assert_string_equal(row->description, description);
}

/* The kernel lists the root of hfsc among its classes, under the qdisc's own handle. */
static void hfsc_is_asked_for_its_classes_once(void **state)
{
	struct grid grid =
		gather_from((const struct reply[]){ { "hfsc", GET_QDISC, 0x10000, UINT32_MAX, 90 },
						    { "hfsc", GET_CLASS, 0x10000, UINT32_MAX, 0 },
						    { "hfsc", GET_CLASS, 0x10001, 0x10000, 80 },
						    { NULL } });

	assert_int_equal(requests, 2);
	assert_row(&grid, "wan1/ffffffff", 9, "hfsc 0 0 0 1");
	assert_row(&grid, "wan1/1:1", 8, "hfsc 0 0 0 1");
	grid_deinit(&grid);
}

static void a_root_and_an_ingress_need_no_parent(void **state)
{
	struct grid grid =
		gather_from((const struct reply[]){ { "ingress", GET_QDISC, 0xffff0000, 0, 500 },
						    { "prio", GET_QDISC, 0x10000, 0, 90 },
						    { "sfq", GET_QDISC, 0x20000, 0x10001, 80 },
						    { NULL } });

	assert_row(&grid, "wan1/fffffff1", 50, "ingress 0 0 125000 ffff");
	assert_row(&grid, "wan1/ffffffff", 9, "prio 0 0 0 1");
	assert_row(&grid, "wan1/10001", 8, "sfq 0 0 0 2");
	grid_deinit(&grid);
}

/* Linux 2.4 lists the newest first, so a root follows the child that sent as much. */
static void the_root_is_the_busiest_where_none_has_a_parent(void **state)
{
	struct grid grid =
		gather_from((const struct reply[]){ { "sfq", GET_QDISC, 0x30000, 0, 90 },
						    { "prio", GET_QDISC, 0x10000, 0, 90 },
						    { "pfifo", GET_QDISC, 0x20000, 0, 0 },
						    { NULL } });

	assert_row(&grid, "wan1/ffffffff", 9, "prio 0 0 0 1");
	grid_deinit(&grid);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(hfsc_is_asked_for_its_classes_once),
		cmocka_unit_test(a_root_and_an_ingress_need_no_parent),
		cmocka_unit_test(the_root_is_the_busiest_where_none_has_a_parent),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
