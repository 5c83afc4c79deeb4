/* The walk over qdiscs and their classes, against a stand-in for the kernel. */
#include "support.h"

#include <net/if.h>
#include <stdio.h>

#include "system/qdiscs.h"

enum { GET_CLASS = 42, MOST_REQUESTS = 10 };

static unsigned requests;

/* A tcmsg, and TCA_KIND. */
static void give_hfsc(netlink_reader *read, void *context, uint32_t handle, uint32_t parent)
{
	const struct {
		uint32_t family, interface, handle, parent, info;
		uint16_t length, type;
		char kind[8];
	} message = { 0, 1, handle, parent, 0, 4 + sizeof "hfsc", 1, "hfsc" };

	read(context, (struct bytes){ (const unsigned char *)&message, sizeof message });
}

/* The linker puts these in the place of the real ones. */
char *__wrap_if_indextoname(unsigned index, char *name)
{
	snprintf(name, IF_NAMESIZE, "wan%u", index);
	return name;
}

/* The kernel lists the root of hfsc among its classes, under the qdisc's own handle. */
void __wrap_netlink_ask(const struct netlink_request *request, netlink_reader *read, void *context)
{
	assert_true(++requests < MOST_REQUESTS);
	give_hfsc(read, context, 0x10000, UINT32_MAX);
	if (request->type == GET_CLASS)
		give_hfsc(read, context, 0x10001, 0x10000);
}

static void hfsc_is_asked_for_its_classes_once(void **state)
{
	struct grid grid = { 0 };

	gather_qdiscs(&grid, "", NULL);
	assert_int_equal(requests, 2);
	assert_int_not_equal(tally_find_string(&grid.labels, "wan1/ffffffff"), NOT_FOUND);
	assert_int_not_equal(tally_find_string(&grid.labels, "wan1/1:1"), NOT_FOUND);
	grid_deinit(&grid);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(hfsc_is_asked_for_its_classes_once) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
