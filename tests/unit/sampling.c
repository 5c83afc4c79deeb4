/* The ring's records, and what becomes of the addresses in them. */
#include "support.h"

#include <string.h>

#include "profile/attribute.h"
#include "sources/ring.h"

#define RING_BYTES 256

enum { LOST = 2, THROTTLE = 5, UNTHROTTLE = 6, SAMPLE = 9, KERNEL = 1, USER = 2 };

struct writer {
	unsigned char data[RING_BYTES];
	uint32_t head;
};

static void put_bytes(struct writer *writer, const void *bytes, size_t length)
{
	for (size_t i = 0; i < length; i++)
		writer->data[writer->head++ % RING_BYTES] = ((const unsigned char *)bytes)[i];
}

static void put_record(struct writer *writer, uint32_t type, uint16_t misc, size_t count,
		       const uint64_t *words)
{
	uint16_t size = (uint16_t)(8 + 8 * count);

	put_bytes(writer, &type, 4);
	put_bytes(writer, &misc, 2);
	put_bytes(writer, &size, 2);
	put_bytes(writer, words, 8 * count);
}

static void records_are_read_from_any_position(void **state)
{
	static const uint64_t callers[] = { 0x200, 0x300 };
	struct sample sample;

	/* The positions also pass 2^32. */
	for (uint32_t tail = UINT32_MAX - RING_BYTES + 1; tail != 0; tail += 8) {
		struct writer writer = { .head = tail };
		struct ring ring = { writer.data, RING_BYTES, true, 1000, 0 };
		struct samples samples = { .width = 1 };

		put_record(&writer, SAMPLE, KERNEL, 8,
			   (uint64_t[]){ 0x100, 6, (uint64_t)-128, 0x100, 0x200, 0x300,
					 (uint64_t)-512, 0x400 });
		put_record(&writer, SAMPLE, USER, 2, (uint64_t[]){ 0x500, 0 });
		put_record(&writer, 77, KERNEL, 1, (uint64_t[]){ 0x600 });
		put_record(&writer, LOST, 0, 2, (uint64_t[]){ 1, 42 });
		put_record(&writer, THROTTLE, 0, 3, (uint64_t[]){ 5000, 1, 1 });
		put_record(&writer, UNTHROTTLE, 0, 3, (uint64_t[]){ 12000, 1, 1 });
		ring_consume(&ring, tail, writer.head, &samples);
		assert_int_equal(samples.areas->count, 1);
		sample = samples_get(&samples, samples.areas, 0);
		assert_int_equal(sample.address, 0x100);
		assert_int_equal(sample.depth, 2);
		assert_memory_equal(sample.callers, callers, sizeof callers);
		assert_int_equal(samples.lost, 42);
		assert_int_equal(samples.throttled, 7);
		samples_deinit(&samples);
	}
}

static void a_record_of_no_size_does_not_hang(void **state)
{
	struct writer writer = { .head = 64 };
	struct ring ring = { writer.data, RING_BYTES, false, 1000, 0 };
	struct samples samples = { .width = 1 };

	ring_consume(&ring, 0, writer.head, &samples);
	assert_int_equal(samples.lost, 1);
}

static void add_module(struct symbols *symbols, const char *name, uint64_t start, uint64_t end)
{
	struct symtab *table = symbols_module(symbols, name);

	symtab_add(table, start + 0x10, SYMBOL_CODE, name, strlen(name));
	symtab_offer_bounds(table, start, end, BOUNDS_LIST);
	symbols_lay_out(symbols);
}

static void assert_named(const struct symbols *symbols, const struct symbols *departed,
			 uint64_t address, const char *name, uint64_t shared)
{
	struct samples samples = { .width = 1 };
	struct profile profile = { 0 };

	samples_add(&samples, &(struct sample){ .address = address, .count = 3 });
	profile_attribute(&profile, &samples, symbols, departed);
	assert_string_equal(profile.functions[0].name, name);
	assert_int_equal(profile.functions[0].shared, shared);
	assert_int_equal(profile.total, 3);
	profile_deinit(&profile);
	samples_deinit(&samples);
}

static void addresses_find_their_owner(void **state)
{
	struct symbols symbols = { .kernel = { .start = 0xffffffff80001000,
					       .end = 0xffffffff80002000 },
				   .slide = 0x100000 };
	struct symbols departed = { 0 };

	symtab_add(&symbols.kernel, symbols.kernel.start, SYMBOL_CODE, "core", 4);
	add_module(&symbols, "present", 0x5000, 0x6000);
	add_module(&departed, "gone", 0x5800, 0x7000);
	assert_named(&symbols, &departed, 0xffffffff80101004, "core", 0);
	assert_named(&symbols, &departed, 0x80101004, "core", 0);
	assert_named(&symbols, &departed, 0x5004, UNKNOWN_FUNCTION, 0);
	assert_named(&symbols, &departed, 0x5010, "present", 0);
	assert_named(&symbols, &departed, 0x5900, "present", 3);
	assert_named(&symbols, &departed, 0x6000, "gone", 0);
	assert_named(&symbols, &departed, 0x7000, OUTSIDE_TEXT, 0);
	symbols_deinit(&symbols);
	symbols_deinit(&departed);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(records_are_read_from_any_position),
		cmocka_unit_test(a_record_of_no_size_does_not_hang),
		cmocka_unit_test(addresses_find_their_owner),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
