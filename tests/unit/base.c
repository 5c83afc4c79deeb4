#include "support.h"

#include <signal.h>
#include <stdlib.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/crc32.h"
#include "base/escape.h"
#include "base/lines.h"
#include "base/parse.h"
#include "symbols/naming.h"

static void crc_has_the_standard_check_value(void **state)
{
	assert_int_equal(crc32_add(crc32_add(0, "1234", 4), "56789", 5), 0xcbf43926);
}

static void numbers_stop_at_overflow(void **state)
{
	uint64_t value;

	assert_true(parse_decimal("18446744073709551615", &value) && value == UINT64_MAX);
	assert_false(parse_decimal("18446744073709551616", &value));
	assert_true(parse_hex("0XFFFFffffFFFFffff", &value) && value == UINT64_MAX);
	assert_false(parse_hex("10000000000000000", &value));
	assert_true(parse_duration("1.5h", &value) && value == 5400000);
	assert_true(parse_duration(".25", &value) && value == 250);
	assert_false(parse_duration("5ms", &value));
	assert_true(parse_size("1.5K", &value) && value == 1536);
}

static void hex_digits_are_those_of_strtoul(void **state)
{
	for (int byte = 0; byte < 256; byte++) {
		char text[] = { (char)byte, '\0' }, *end;
		unsigned long value = strtoul(text, &end, 16);

		assert_int_equal(hex_digit(text[0]), end == text ? -1 : (int)value);
	}
}

static void ratios_round_and_do_not_overflow(void **state)
{
	assert_string_equal(percent_digits(2, 3, 2).text, "66.67");
	assert_string_equal(percent_digits(UINT64_MAX / 4, UINT64_MAX / 2, 2).text, "50.00");
	assert_string_equal(percent_digits(1, 0, 1).text, "0.0");
	assert_string_equal(short_number(9999).text, "9999");
	assert_string_equal(short_number(99960).text, "100k");
	assert_string_equal(short_number(999960).text, "1.0M");
	assert_string_equal(short_number(UINT64_MAX).text, "18.4E");
}

static void only_sound_utf8_is_printable(void **state)
{
	assert_int_equal(printable_length("\xf0\x9f\x98\x80"), 4);
	assert_int_equal(printable_length("\xe0\x80\xaf"), 0); /* overlong */
	assert_int_equal(printable_length("\xed\xa0\x80"), 0); /* a surrogate */
	assert_int_equal(printable_length("\xe2\x82"), 0);     /* cut off */
	assert_int_equal(printable_length("\xe2\x80\xa8"), 0); /* a line separator */
}

static void dates_follow_the_calendar(void **state)
{
	uint64_t wall;

	assert_true(parse_time("2000-03-01T00:00:01.5Z", 0, &wall));
	assert_true(wall == (UINT64_C(11017) * 86400 + 1) * 1000 + 500);
	assert_string_equal(utc_time(wall).text, "2000-03-01T00:00:01.500Z");
	assert_false(parse_time("2100-02-29", 0, &wall));
	assert_false(parse_time("10", 0, &wall));
}

static void names_are_told_from_their_decorations(void **state)
{
	assert_int_equal(bare_name("f.constprop.0.isra.0").length, 1);
	assert_int_equal(bare_name(".text.lock.8390").length, 15);
	assert_int_equal(bare_name("_ZN4core$LT$a").length, 13);
	assert_int_equal(bare_name("f.face").length, 6);
	assert_int_equal(bare_name("").length, 0);
	assert_int_equal(length_without_version("f_Rsmp2gig_0123abcd"), 1);
	assert_int_equal(length_without_version("f_Register"), 10);
	assert_true(compare_aliases("__do_softirq", "__softirqentry_text_start") < 0);
	assert_true(compare_aliases("___f", "_stext") < 0);
	assert_true(compare_aliases("z", "_a") < 0);
}

static void utf16_lines_survive_block_boundaries(void **state)
{
	struct text plain = { 0 }, wide = { 0 };
	struct error error = { 0 };
	struct input input;
	const char *line;
	uint64_t expected = 0, number;

	for (int i = 0; i < 90000; i++)
		text_printf(&plain, "%d\r\n", i);
	text_add(&wide, "\xff\xfe");
	for (size_t i = 0; i + 2 < plain.length; i++)
		text_add_bytes(&wide, (char[]){ plain.bytes[i], 0 }, 2);
	assert_true(input_open(&input, scratch_file(0, &wide), &error));
	while ((line = input_line(&input)))
		assert_true(parse_decimal(line, &number) && number == expected++);
	assert_true(input_close(&input) && expected == 90000);
	text_deinit(&plain);
	text_deinit(&wide);
}

/* With no pause between the steps, as on a machine too busy to run the witness. */
static void a_witness_misses_no_signal(void **state)
{
	void (*before)(int) = signal(SIGINT, SIG_IGN);

	for (int round = 0; round < 100; round++) {
		pid_t witness = witness_start();
		bool is_sent = round % 2;

		assert_true(witness > 0);
		if (is_sent)
			kill(witness, SIGINT);
		assert_int_equal(witness_dismiss(&witness), is_sent);
	}
	signal(SIGINT, before);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(crc_has_the_standard_check_value),
		cmocka_unit_test(numbers_stop_at_overflow),
		cmocka_unit_test(hex_digits_are_those_of_strtoul),
		cmocka_unit_test(ratios_round_and_do_not_overflow),
		cmocka_unit_test(only_sound_utf8_is_printable),
		cmocka_unit_test(dates_follow_the_calendar),
		cmocka_unit_test(names_are_told_from_their_decorations),
		cmocka_unit_test(utf16_lines_survive_block_boundaries),
		cmocka_unit_test(a_witness_misses_no_signal),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
