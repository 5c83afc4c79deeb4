#include "base/crc32.h"

static void fill_table(uint32_t *table)
{
	for (uint32_t byte = 0; byte < 256; byte++) {
		uint32_t remainder = byte;

		for (int bit = 0; bit < 8; bit++)
			remainder = remainder >> 1 ^ (remainder & 1 ? 0xedb88320U : 0);
		table[byte] = remainder;
	}
}

uint32_t crc32_add(uint32_t crc, const void *bytes, size_t length)
{
	static uint32_t table[256];
	const unsigned char *next = bytes;

	if (table[1] == 0)
		fill_table(table);
	crc = ~crc;
	while (length-- > 0)
		crc = crc >> 8 ^ table[(crc ^ *next++) & 0xff];
	return ~crc;
}
